/* Runs a group's kernel along the live rows, finds the end cells and starts tracebacks. */
#include "cpu/group.h"

enum {
    PROBED_ROWS = 8,       /* tested at once for an end */
    POLLED_CELLS = 1 << 20 /* of a lane, between looks for a cancellation */
};

typedef struct group_run {
    lane_group lanes;
    const cpu_call *call;
    group_member *members;
    group_shape shape;
    interval live;   /* rows of the last column filled */
    int64_t allowed; /* cells of a lane that the band may still take */
    bool keeps_all;
    uint8_t *kept;
    kept_stretch *stretches; /* if it keeps all of a band */
    int32_t spacing;         /* of its checkpoints */
    int overflows;
    int32_t outgrown; /* the column after which wider lanes take over, or 0 */
} group_run;

/* What is kept of one lane, from the column after `column` on. */
static h_grid grid_of(const group_run *self, int lane, int32_t column, void *kept)
{
    const lane_group *lanes = &self->lanes;
    const size_t vector = (size_t)self->call->simd->vector;
    h_grid cells = {.part = self->members[lane].dp.whole,
                    .cells = (uint8_t *)kept + lane * lanes->bytes,
                    .vector = vector,
                    .stride = lanes->stride * vector,
                    .bytes = lanes->bytes,
                    .offset = lanes->offset};
    cells.part.start[ROWS] = lanes->first_kept;
    cells.part.start[COLUMNS] = column;
    return cells;
}

/* The rows after this may hold an end cell in the stretch, outside local mode. */
static int32_t first_watched_row(const lane_group *lanes, int32_t column)
{
    const scoring_scheme *scheme = lanes->scores->scheme;
    int32_t first = lanes->whole.end[ROWS];
    for (int lane = 0; !scheme->local && lane < lanes->count; lane++) {
        const int32_t left = lanes->lengths[COLUMNS][lane] - column;
        if (left > 0 && left <= STRETCH && ends_free(scheme, ROWS))
            return 0;
        if (left > 0 && (left <= STRETCH || ends_free(scheme, COLUMNS)))
            first = MIN(first, lanes->lengths[ROWS][lane] - 1);
    }
    return first;
}

static void watch_borders(const group_run *self, int lane, int32_t column)
{
    const lane_group *lanes = &self->lanes;
    const scoring_scheme *scheme = lanes->scores->scheme;
    const int32_t rows = lanes->lengths[ROWS][lane], columns = lanes->lengths[COLUMNS][lane];
    const int32_t last = MIN(column + STRETCH, columns);
    const interval held = {lanes->first_kept + 1, MIN(rows, lanes->rows.last)};
    if (column >= columns || (last < columns && !ends_free(scheme, COLUMNS)))
        return;
    const h_grid kept = grid_of(self, lane, column, lanes->kept);
    end_cell best = self->members[lane].end;
    if (ends_free(scheme, COLUMNS) && rows >= held.first && rows == held.last)
        for (int32_t at = column + 1; at <= last; at++)
            offer_end(&best, grid_inside(&kept, rows, at), rows, at);
    if (last == columns)
        for (int32_t at = MAX(ends_free(scheme, ROWS) ? 1 : rows, held.first); at <= held.last;
             at++)
            offer_end(&best, grid_inside(&kept, at, columns), at, columns);
    self->members[lane].end = best;
}

/* Finds the cell of a local end, of which only the block is known. A gap leads down from it, so one
 * row shows whether the few above could hold it. */
static adiag_status locate(const cpu_call *call, const h_grid *kept, interval filled, end_cell *end,
                           adiag_error *error)
{
    const scoring_scheme *scheme = call->work->scheme;
    const int32_t rows = MIN(kept->part.end[ROWS], filled.last), last_column = end->at[COLUMNS];
    const int32_t hint = end->score - scheme->open - (PROBED_ROWS - 1) * scheme->extend;
    for (int32_t column = last_column - call->simd->block + 1; column <= last_column; column++) {
        for (int32_t first = filled.first; first <= rows; first += PROBED_ROWS) {
            const int32_t last = MIN(first + PROBED_ROWS - 1, rows);
            if (grid_inside(kept, last, column) < hint)
                continue;
            for (int32_t row = first; row <= last; row++) {
                if (grid_inside(kept, row, column) == end->score) {
                    *end = (end_cell){end->score, {row, column}};
                    return ADIAG_OK;
                }
            }
        }
    }
    return lost_path(error);
}

static adiag_status watch_peak(group_run *self, int lane, int32_t column, adiag_error *error)
{
    const lane_group *lanes = &self->lanes;
    group_member *one = &self->members[lane];
    const int32_t peak = lane_get(lanes->bytes, lanes->peak, (size_t)lane);
    if (peak > lanes->scores->groups[lanes->bytes].highest && !one->overflowed) {
        one->overflowed = true;
        self->overflows++;
    }
    if (!lanes->scores->scheme->local || peak + lanes->offset <= one->end.score)
        return ADIAG_OK;
    /* The peaks only rise, so counting those below finds the block without a branch. */
    const int32_t width = self->call->simd->block;
    int32_t end = width;
    for (int32_t block = 0; (block + 1) * width < STRETCH; block++)
        end += width * (lane_get(lanes->bytes, lanes->peaks[block], (size_t)lane) < peak);
    one->end = (end_cell){peak + lanes->offset, {0, column + end}};
    if (self->call->task != TASK_END_CELL || one->overflowed ||
        one->end.score < one->dp.known.least_score)
        return ADIAG_OK;
    const h_grid kept = grid_of(self, lane, column, lanes->kept);
    return locate(self->call, &kept, lanes->rows, &one->end, error);
}

/* Whether a lane could overflow 8 bits in the next stretch, with most others well on their way. */
static bool is_outgrown(const group_run *self)
{
    const lane_group *lanes = &self->lanes;
    if (lanes->bytes > 1 || self->keeps_all || self->overflows)
        return false;
    const int32_t limit = lanes->scores->groups[1].highest + lanes->offset;
    int32_t highest = 0, climbing = 0;
    for (int lane = 0; lane < lanes->count; lane++) {
        const int32_t peak = lane_get(1, lanes->peak, (size_t)lane) + lanes->offset;
        highest = MAX(highest, peak);
        climbing += 3 * peak > limit;
    }
    return highest + STRETCH * lanes->scores->scheme->highest > limit &&
           2 * climbing > lanes->count;
}

static void save_checkpoint(const group_run *self, int32_t column)
{
    const lane_group *lanes = &self->lanes;
    const size_t number = (size_t)(column / self->spacing - 1),
                 count = (size_t)((self->shape.columns - 1) / self->spacing);
    const interval filled = {lanes->rows.first > 1 ? lanes->rows.first : 0, lanes->rows.last};
    boundary_cell *cells[WIDEST_VECTOR];
    for (int lane = 0; lane < lanes->count; lane++) {
        const group_member *one = &self->members[lane];
        cells[lane] =
            (boundary_cell *)(one->lines + count) + number * ((size_t)self->shape.rows + 1);
        one->lines[number] = (boundary){.cells = cells[lane],
                                        .stored = overlap(filled, positions(&one->dp.whole, ROWS)),
                                        .floor = score_floor(lanes->scores->scheme)};
    }
    self->call->simd->read_column(lanes, cells);
}

/* The rows that are live in any lane in the last column filled. */
static interval find_live_rows(const group_run *self, int32_t column)
{
    const lane_group *lanes = &self->lanes;
    const score_goal goal = goal_at_any_end(lanes->scores->scheme, &lanes->whole, 0);
    live_test test = {.rising = goal.extend[ROWS], .falling = goal.highest + goal.extend[COLUMNS]};
    for (int lane = 0; lane < lanes->count; lane++) {
        const int64_t least = self->members[lane].dp.known.least_score;
        const int64_t rows = lanes->lengths[ROWS][lane],
                      columns = lanes->lengths[COLUMNS][lane] - column;
        const int64_t above = least - goal.highest * columns + goal.extend[ROWS] * (rows - columns);
        const int64_t below = least - goal.highest * rows + goal.extend[COLUMNS] * (columns - rows);
        test.last_row[lane] = columns > 0 && !self->members[lane].overflowed ? (int32_t)rows : 0;
        test.above[lane] = (int32_t)MIN(MAX(above, INT32_MIN), INT32_MAX);
        test.below[lane] = (int32_t)MIN(MAX(below, INT32_MIN), INT32_MAX);
    }
    return self->call->simd->live_rows(lanes, &test);
}

/* Sets the rows of the stretch after `column`: those that the live diagonals cross, and one more on
 * each side, at which a traceback's search for a gap stops. False if nothing is live any more. */
static bool follow_band(group_run *self, int32_t column)
{
    lane_group *lanes = &self->lanes;
    const interval band = self->shape.band.diagonals;
    const interval crossed = {(int32_t)MAX((int64_t)column - band.last, 0),
                              (int32_t)MIN((int64_t)column - band.first, lanes->whole.end[ROWS])};
    interval live = column ? overlap(self->live, crossed) : crossed;
    if (column <= band.last) /* more come from the top border */
        live = (interval){0, MAX(live.last, 0)};
    if (is_empty(live))
        return false;
    lanes->rows =
        (interval){MAX(live.first, 1), MIN(live.last + STRETCH + 1, lanes->whole.end[ROWS])};
    for (int lane = 0; lane < lanes->count; lane++) {
        const int32_t rows =
            MIN(lanes->rows.last, lanes->lengths[ROWS][lane]) - lanes->rows.first + 1;
        const int32_t columns = MIN(lanes->lengths[COLUMNS][lane] - column, STRETCH);
        self->members[lane].filled += (uint64_t)(MAX(rows, 0) * MAX(columns, 0));
    }
    return true;
}

/* Says which rows of the stretch the kernel is to keep, and where: `used` bytes are taken. */
static void place_stretch(group_run *self, int32_t column, size_t *used)
{
    lane_group *lanes = &self->lanes;
    const cpu_call *call = self->call;
    const size_t vector = (size_t)call->simd->vector;
    const int32_t top = lanes->rows.first - 1;
    const bool keeps_rows =
        self->keeps_all || (call->task == TASK_END_CELL && call->work->scheme->local);
    const int32_t wanted = keeps_rows ? 0 : first_watched_row(lanes, column);
    lanes->first_kept = MIN(MAX(wanted, top), lanes->rows.last);
    lanes->stride = column_stride(lanes->rows.last - top);
    lanes->kept = self->kept + *used;
    if (self->stretches)
        self->stretches[column / STRETCH] = (kept_stretch){
            (ptrdiff_t)*used - top * (ptrdiff_t)vector, lanes->stride * vector, lanes->rows};
    if (self->keeps_all)
        *used += STRETCH * lanes->stride * vector;
}

static adiag_status fill(group_run *self, adiag_error *error)
{
    lane_group *lanes = &self->lanes;
    const cpu_call *call = self->call;
    const int32_t columns = lanes->whole.end[COLUMNS];
    size_t used = 0;
    int32_t unpolled = 0;
    for (int32_t column = lanes->first_column;
         column < columns && self->overflows < lanes->count && !self->outgrown; column += STRETCH) {
        if (self->shape.band.live_rows && !follow_band(self, column))
            break;
        place_stretch(self, column, &used);
        self->allowed -= STRETCH * (int64_t)lanes->stride;
        if (self->allowed < 0) { /* the pairs are left for a later round, as if they overflowed */
            for (int lane = 0; lane < lanes->count; lane++)
                self->members[lane].overflowed = true;
            break;
        }
        if (call->simd->fill_group(lanes, column)) {
            for (int lane = 0; lane < lanes->count; lane++)
                TRY(watch_peak(self, lane, column, error));
            if (columns - column > STRETCH && is_outgrown(self))
                self->outgrown = column + STRETCH;
        }
        lanes->rows_before = lanes->rows.last;
        if (self->shape.band.live_rows)
            self->live = find_live_rows(self, column + STRETCH);
        if (!call->work->scheme->local && lanes->first_kept < lanes->rows.last)
            for (int lane = 0; lane < lanes->count; lane++)
                watch_borders(self, lane, column);
        if (self->spacing != NO_LINES && (column + STRETCH) % self->spacing == 0 &&
            columns - column > STRETCH)
            save_checkpoint(self, column + STRETCH);
        unpolled += lanes->whole.end[ROWS] * STRETCH;
        if (unpolled >= POLLED_CELLS) {
            unpolled = 0;
            TRY(monitor_advance(call->work->monitor, 0, error));
        }
    }
    return ADIAG_OK;
}

static adiag_status trace_lane(const group_run *self, int lane, adiag_error *error)
{
    const group_member *one = &self->members[lane];
    end_cell end = one->end;
    if (!self->keeps_all)
        return intra_trace(&one->dp, end, one->lines, self->spacing, one->result, error);
    h_grid kept = grid_of(self, lane, 0, self->kept);
    kept.part.start[ROWS] = 0;
    kept.stretches = self->stretches;
    if (self->call->work->scheme->local && end.score) {
        const interval rows = self->stretches
                                  ? self->stretches[(end.at[COLUMNS] - 1) / STRETCH].rows
                                  : self->lanes.rows;
        TRY(locate(self->call, &kept, rows, &end, error));
    }
    traceback back = traceback_from(&one->dp, end);
    TRY(traceback_cross(&back, &kept, error));
    return traceback_finish(&back, one->result, error);
}

static bool is_thin(const group_run *self)
{
    return 2 * self->lanes.count * self->shape.bytes < self->call->simd->vector;
}

static void load_lanes(group_run *self, int count)
{
    const cpu_call *call = self->call;
    const scoring_scheme *scheme = call->work->scheme;
    const group_shape shape = self->shape;
    lane_group *lanes = &self->lanes;
    lanes->scores = &call->scores;
    lanes->bytes = shape.bytes;
    lanes->count = count;
    lanes->source = shape.source;
    lanes->whole = whole_matrix(scheme, shape.rows, shape.columns);
    lanes->offset = (int32_t)group_floor(scheme, shape) - call->scores.groups[shape.bytes].lowest;
    lanes->rows = (interval){1, shape.rows};
    self->allowed = shape.band.live_rows && (self->keeps_all || is_thin(self))
                        ? most_band_cells(shape)
                        : INT64_MAX;
    for (int lane = 0; lane < count; lane++) {
        for (int axis = ROWS; axis <= COLUMNS; axis++) {
            lanes->letters[axis][lane] = self->members[lane].dp.letters[axis];
            lanes->lengths[axis][lane] = self->members[lane].dp.whole.end[axis];
        }
    }
}

/* Fills the rest in 16 bits, half of the lanes at a time. */
static adiag_status fill_wider(const group_run *self, void *state, adiag_error *error)
{
    const int half = self->call->simd->vector / 2;
    for (int first = 0; first < self->lanes.count; first += half) {
        group_run wide = *self;
        wide.members += first;
        wide.shape.bytes = 2;
        wide.outgrown = 0;
        wide.lanes.state = state;
        wide.lanes.narrow = &self->lanes;
        wide.lanes.first_lane = first;
        wide.lanes.first_column = self->outgrown;
        load_lanes(&wide, MIN(self->lanes.count - first, half));
        TRY(fill(&wide, error));
    }
    return ADIAG_OK;
}

adiag_status inter_align(group_member *members, int count, group_shape shape, adiag_error *error)
{
    const cpu_call *call = members->dp.call;
    workspace *space = members->dp.spaces;
    group_run self = {.call = call,
                      .members = members,
                      .shape = shape,
                      .keeps_all = group_keeps_all(call, shape),
                      .spacing = group_line_spacing(call, shape)};
    load_lanes(&self, count);
    const size_t lines = checkpoint_bytes(shape, self.spacing),
                 size = group_scratch_bytes(call, shape, self.keeps_all),
                 state = group_state_bytes(call, shape);
    TRY(growable_renew(&space->checkpoints, (size_t)count * lines, error));
    TRY(growable_renew(&space->scratch, size, error));
    self.lanes.state = space->scratch.data;
    self.kept = (uint8_t *)space->scratch.data + state;
    if (self.keeps_all && shape.band.live_rows) {
        TRY(RESERVE(space->stretches, (size_t)DIVIDE_UP(shape.columns, STRETCH), error));
        self.stretches = space->stretches.at;
    }
    for (int lane = 0; lane < count; lane++) {
        group_member *one = &members[lane];
        one->overflowed = false;
        one->end = border_end(call->work->scheme, &one->dp.whole);
        one->filled = 0;
        one->lines =
            lines ? (boundary *)((char *)space->checkpoints.data + (size_t)lane * lines) : NULL;
    }
    TRY(fill(&self, error));
    if (self.allowed < 0 && !is_thin(&self)) { /* its lanes still beat the tiles */
        shape.band.live_rows = shape.rows;
        return group_is_possible(call, shape) ? inter_align(members, count, shape, error)
                                              : ADIAG_OK;
    }
    if (self.outgrown)
        TRY(fill_wider(&self, (uint8_t *)space->scratch.data + size - state, error));

    uint64_t cells = 0;
    for (int lane = 0; lane < count; lane++) {
        const group_member *one = &members[lane];
        if (one->overflowed)
            continue;
        if (report_end(&one->dp, one->end, one->result))
            TRY(trace_lane(&self, lane, error));
        cells += cells_in(&one->dp.whole);
        if (shape.band.live_rows)
            space->pruned_cells += (double)(cells_in(&one->dp.whole) - one->filled);
    }
    return monitor_advance(call->work->monitor, cells, error);
}
