#include "cpu/inter_sequence.h"

#include "base/status.h"
#include "cpu/intra_sequence.h"
#include "cpu/traceback.h"

#include <string.h>

enum {
    PROBED_ROWS = 8,       /* tested at once for an end */
    POLLED_CELLS = 1 << 20 /* of a lane, between looks for a cancellation */
};

typedef struct group_run {
    lane_group lanes;
    const dp_pair *pairs;
    score_band band;
    interval live;   /* rows of the last column filled */
    int64_t allowed; /* cells of a lane that the band may still take */
    bool keeps_all;
    kept_stretch *stretches;        /* if it keeps all of a band */
    uint64_t filled[WIDEST_VECTOR]; /* cells, in a band */
    int32_t spacing;                /* of its checkpoints, or 0 */
    boundary_cell *lines;           /* lane by lane */
    size_t lane_cells;
    interval saved[MOST_SLABS];   /* the rows that each checkpoint holds */
    end_cell ends[WIDEST_VECTOR]; /* in local mode, the column is the last of the end's block */
    bool overflowed[WIDEST_VECTOR];
    int overflows;
    int32_t outgrown; /* the column after which wider lanes take over, or 0 */
} group_run;

/* What is kept of one lane, from the column after `column` on. */
static h_grid grid_of(const group_run *self, int lane, int32_t column, void *kept)
{
    const lane_group *lanes = &self->lanes;
    const size_t vector = (size_t)self->pairs->call->simd->vector;
    h_grid cells = {.part = self->pairs[lane].whole,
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

/* Whether a stretch of a lane's last row holds a score that matters. Most do not. */
static bool may_end_in_row(const group_run *self, int lane)
{
    const lane_group *lanes = &self->lanes;
    const int32_t rows = lanes->lengths[ROWS][lane];
    if (rows <= lanes->first_kept || rows > lanes->rows.last)
        return false;
    const size_t width = (size_t)(self->pairs->call->simd->vector >> (lanes->bytes - 1));
    const size_t first = (size_t)(rows - 1 - lanes->first_kept) * width + (size_t)lane,
                 step = lanes->stride * width;
    int32_t highest = INT32_MIN;
    for (size_t column = 0; column < STRETCH; column++) {
        const size_t at = first + column * step;
        const int32_t value =
            lanes->bytes == 1 ? lane_get(1, lanes->kept, at) : lane_get(2, lanes->kept, at);
        highest = MAX(highest, value);
    }
    /* The best so far may be on the top border, in the last column, which loses a tie. */
    const end_cell best = self->ends[lane];
    highest += lanes->offset;
    return highest >= self->pairs[lane].known.least_score &&
           (highest > best.score || (highest == best.score && best.at[ROWS] == 0));
}

static void watch_borders(group_run *self, int lane, int32_t column)
{
    const scoring_scheme *scheme = self->lanes.scores->scheme;
    const int32_t rows = self->lanes.lengths[ROWS][lane],
                  columns = self->lanes.lengths[COLUMNS][lane];
    if (column >= columns ||
        (columns - column > STRETCH && !(ends_free(scheme, COLUMNS) && may_end_in_row(self, lane))))
        return;
    const h_grid kept = grid_of(self, lane, column, self->lanes.kept);
    const int32_t last = MIN(column + STRETCH, columns);
    end_cell best = self->ends[lane];
    const interval held = {self->lanes.first_kept + 1, MIN(rows, self->lanes.rows.last)};
    if (ends_free(scheme, COLUMNS) && rows >= held.first && rows == held.last)
        for (int32_t at = column + 1; at <= last; at++)
            offer_end(&best, grid_inside(&kept, rows, at), rows, at);
    if (last == columns)
        for (int32_t at = MAX(ends_free(scheme, ROWS) ? 1 : rows, held.first); at <= held.last;
             at++)
            offer_end(&best, grid_inside(&kept, at, columns), at, columns);
    self->ends[lane] = best;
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
    const cpu_call *call = self->pairs->call;
    const int32_t peak = lane_get(lanes->bytes, lanes->peak, (size_t)lane);
    if (peak > lanes->scores->groups.lanes[lanes->bytes].highest && !self->overflowed[lane]) {
        self->overflowed[lane] = true;
        self->overflows++;
    }
    if (!lanes->scores->scheme->local || peak + lanes->offset <= self->ends[lane].score)
        return ADIAG_OK;
    /* The peaks only rise, so counting those below finds the block without a branch. */
    const int32_t width = call->simd->block;
    int32_t end = width;
    for (int32_t block = 0; (block + 1) * width < STRETCH; block++)
        end += width * (lane_get(lanes->bytes, lanes->peaks[block], (size_t)lane) < peak);
    self->ends[lane] = (end_cell){peak + lanes->offset, {0, column + end}};
    if (call->task != TASK_END_CELL || self->overflowed[lane] ||
        self->ends[lane].score < self->pairs[lane].known.least_score)
        return ADIAG_OK;
    const h_grid kept = grid_of(self, lane, column, lanes->kept);
    return locate(call, &kept, lanes->rows, &self->ends[lane], error);
}

/* Whether a lane could overflow 8 bits in the next stretch, with most others well on their way. */
static bool is_outgrown(const group_run *self)
{
    const lane_group *lanes = &self->lanes;
    if (lanes->bytes > 1 || self->keeps_all || self->overflows ||
        (self->spacing && self->band.live_rows))
        return false;
    const int32_t limit = lanes->scores->groups.lanes[1].highest + lanes->offset;
    int32_t highest = 0, climbing = 0;
    for (int lane = 0; lane < lanes->count; lane++) {
        const int32_t peak = lane_get(1, lanes->peak, (size_t)lane) + lanes->offset;
        highest = MAX(highest, peak);
        climbing += 3 * peak > limit;
    }
    return highest + STRETCH * lanes->scores->scheme->highest > limit &&
           2 * climbing > lanes->count;
}

/* NULL if there are no checkpoints. */
static boundary_cell *lines_of(const group_run *self, int lane)
{
    return self->lines ? self->lines + (size_t)lane * self->lane_cells : NULL;
}

static void save_checkpoint(group_run *self, int32_t column)
{
    const lane_group *lanes = &self->lanes;
    const size_t number = (size_t)(column / self->spacing - 1);
    self->saved[number] =
        (interval){lanes->rows.first > 1 ? lanes->rows.first : 0, lanes->rows.last};
    boundary_cell *lines[WIDEST_VECTOR];
    for (int lane = 0; lane < lanes->count; lane++)
        lines[lane] = lines_of(self, lane) + number * ((size_t)lanes->lengths[ROWS][lane] + 1);
    self->pairs->call->simd->read_column(lanes, lines);
}

/* The rows that are live in any lane in the last column filled. */
static interval find_live_rows(const group_run *self, int32_t column)
{
    const lane_group *lanes = &self->lanes;
    const score_goal goal = goal_at_any_end(lanes->scores->scheme, &lanes->whole, 0);
    live_test test = {.rising = goal.extend[ROWS], .falling = goal.highest + goal.extend[COLUMNS]};
    for (int lane = 0; lane < lanes->count; lane++) {
        const int64_t least = self->pairs[lane].known.least_score;
        const int64_t rows = lanes->lengths[ROWS][lane],
                      columns = lanes->lengths[COLUMNS][lane] - column;
        const int64_t above = least - goal.highest * columns + goal.extend[ROWS] * (rows - columns);
        const int64_t below = least - goal.highest * rows + goal.extend[COLUMNS] * (columns - rows);
        test.last_row[lane] = columns > 0 && !self->overflowed[lane] ? (int32_t)rows : 0;
        test.above[lane] = (int32_t)MIN(MAX(above, INT32_MIN), INT32_MAX);
        test.below[lane] = (int32_t)MIN(MAX(below, INT32_MIN), INT32_MAX);
    }
    return self->pairs->call->simd->live_rows(lanes, &test);
}

/* Sets the rows of the stretch after `column`: those that the live diagonals cross, and one more on
 * each side, at which a traceback's search for a gap stops. False if nothing is live any more. */
static bool follow_band(group_run *self, int32_t column)
{
    lane_group *lanes = &self->lanes;
    const interval band = self->band.diagonals;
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
        self->filled[lane] += (uint64_t)(MAX(rows, 0) * MAX(columns, 0));
    }
    return true;
}

/* Says which rows of the stretch the kernel is to keep, and where: `used` bytes are taken. */
static void place_stretch(group_run *self, int32_t column, uint8_t *kept, size_t *used)
{
    lane_group *lanes = &self->lanes;
    const cpu_call *call = self->pairs->call;
    const size_t vector = (size_t)call->simd->vector;
    const int32_t top = lanes->rows.first - 1;
    const bool keeps_rows =
        self->keeps_all || (call->task == TASK_END_CELL && call->work->scheme->local);
    const int32_t wanted = keeps_rows ? 0 : first_watched_row(lanes, column);
    lanes->first_kept = MIN(MAX(wanted, top), lanes->rows.last);
    lanes->stride = column_stride(lanes->rows.last - top);
    lanes->kept = kept + *used;
    if (self->stretches)
        self->stretches[column / STRETCH] = (kept_stretch){
            (ptrdiff_t)*used - top * (ptrdiff_t)vector, lanes->stride * vector, lanes->rows};
    if (self->keeps_all)
        *used += STRETCH * lanes->stride * vector;
}

static adiag_status fill(group_run *self, uint8_t *kept, adiag_error *error)
{
    lane_group *lanes = &self->lanes;
    const cpu_call *call = self->pairs->call;
    const int32_t columns = lanes->whole.end[COLUMNS];
    size_t used = 0;
    int32_t unpolled = 0;
    for (int32_t column = lanes->first_column;
         column < columns && self->overflows < lanes->count && !self->outgrown; column += STRETCH) {
        if (self->band.live_rows && !follow_band(self, column))
            break;
        place_stretch(self, column, kept, &used);
        self->allowed -= STRETCH * (int64_t)lanes->stride;
        if (self->allowed < 0) { /* the pairs are left for a later round, as if they overflowed */
            memset(self->overflowed, true, sizeof self->overflowed);
            break;
        }
        if (call->simd->fill_group(lanes, column)) {
            for (int lane = 0; lane < lanes->count; lane++)
                TRY(watch_peak(self, lane, column, error));
            if (columns - column > STRETCH && is_outgrown(self))
                self->outgrown = column + STRETCH;
        }
        lanes->rows_before = lanes->rows.last;
        if (self->band.live_rows)
            self->live = find_live_rows(self, column + STRETCH);
        if (!call->work->scheme->local && lanes->first_kept < lanes->rows.last)
            for (int lane = 0; lane < lanes->count; lane++)
                watch_borders(self, lane, column);
        if (self->spacing && (column + STRETCH) % self->spacing == 0 && columns - column > STRETCH)
            save_checkpoint(self, column + STRETCH);
        unpolled += lanes->whole.end[ROWS] * STRETCH;
        if (unpolled >= POLLED_CELLS) {
            unpolled = 0;
            TRY(monitor_advance(call->work->monitor, 0, error));
        }
    }
    return ADIAG_OK;
}

static adiag_status trace_lane(const group_run *self, int lane, void *cells, path *result,
                               adiag_error *error)
{
    const dp_pair *dp = &self->pairs[lane];
    const scoring_scheme *scheme = dp->call->work->scheme;
    end_cell end = self->ends[lane];
    if (!self->keeps_all) {
        const group_findings findings = {end, scheme->local ? dp->call->simd->block - 1 : 0,
                                         lines_of(self, lane), self->spacing,
                                         self->band.live_rows ? self->saved : NULL};
        return intra_trace(dp, &findings, result, error);
    }
    h_grid kept = grid_of(self, lane, 0, cells);
    kept.part.start[ROWS] = 0;
    kept.stretches = self->stretches;
    if (scheme->local && end.score) {
        const interval rows = self->stretches
                                  ? self->stretches[(end.at[COLUMNS] - 1) / STRETCH].rows
                                  : self->lanes.rows;
        TRY(locate(dp->call, &kept, rows, &end, error));
    }
    traceback back = traceback_from(dp, end);
    TRY(traceback_cross(&back, &kept, error));
    return traceback_finish(&back, result, error);
}

static bool is_thin(const cpu_call *call, int count, group_shape shape)
{
    return 2 * count * shape.bytes < call->simd->vector;
}

static void load_lanes(group_run *self, int count, group_shape shape)
{
    const cpu_call *call = self->pairs->call;
    const scoring_scheme *scheme = call->work->scheme;
    lane_group *lanes = &self->lanes;
    lanes->scores = &call->scores;
    lanes->bytes = shape.bytes;
    lanes->count = count;
    lanes->source = shape.source;
    lanes->whole = whole_matrix(scheme, shape.rows, shape.columns);
    lanes->offset =
        (int32_t)group_floor(scheme, shape) - call->scores.groups.lanes[shape.bytes].lowest;
    lanes->rows = (interval){1, shape.rows};
    self->band = shape.band;
    self->allowed = shape.band.live_rows && (self->keeps_all || is_thin(call, count, shape))
                        ? most_band_cells(shape)
                        : INT64_MAX;
    for (int lane = 0; lane < count; lane++) {
        const dp_pair *dp = &self->pairs[lane];
        for (int axis = ROWS; axis <= COLUMNS; axis++) {
            lanes->letters[axis][lane] = dp->letters[axis];
            lanes->lengths[axis][lane] = dp->whole.end[axis];
        }
        self->ends[lane] = border_end(scheme, &dp->whole);
    }
}

/* Fills the rest in 16 bits, half of the lanes at a time. */
static adiag_status fill_wider(group_run *self, group_shape shape, uint8_t *kept, void *state,
                               adiag_error *error)
{
    const int half = self->pairs->call->simd->vector / 2;
    shape.bytes = 2;
    for (int first = 0; first < self->lanes.count; first += half) {
        const int count = MIN(self->lanes.count - first, half);
        group_run wide = {.lanes = {.state = state,
                                    .narrow = &self->lanes,
                                    .rows_before = self->lanes.rows_before,
                                    .first_lane = first,
                                    .first_column = self->outgrown},
                          .pairs = self->pairs + first,
                          .live = self->live,
                          .spacing = self->spacing,
                          .lines = lines_of(self, first),
                          .lane_cells = self->lane_cells};
        load_lanes(&wide, count, shape);
        memcpy(wide.ends, self->ends + first, (size_t)count * sizeof(end_cell));
        TRY(fill(&wide, kept, error));
        memcpy(self->ends + first, wide.ends, (size_t)count * sizeof(end_cell));
        memcpy(self->overflowed + first, wide.overflowed, (size_t)count * sizeof(bool));
        for (int lane = 0; lane < count; lane++)
            self->filled[first + lane] += wide.filled[lane];
    }
    return ADIAG_OK;
}

adiag_status inter_align(const dp_pair *pairs, path **results, int count, group_shape shape,
                         adiag_error *error)
{
    const cpu_call *call = pairs->call;
    growable *scratch = &pairs->spaces->scratch;
    group_run self = {.pairs = pairs, .keeps_all = group_keeps_all(call, shape)};
    load_lanes(&self, count, shape);
    self.spacing = group_line_spacing(call, shape);
    if (self.spacing) {
        self.lane_cells = lane_cells(shape, self.spacing);
        TRY(growable_renew(&pairs->spaces->checkpoints.memory,
                           (size_t)count * self.lane_cells * sizeof(boundary_cell), error));
        self.lines = pairs->spaces->checkpoints.at;
    }
    if (self.keeps_all && shape.band.live_rows) {
        TRY(RESERVE(pairs->spaces->stretches, (size_t)DIVIDE_UP(shape.columns, STRETCH), error));
        self.stretches = pairs->spaces->stretches.at;
    }
    const size_t size = group_scratch_bytes(call, shape, self.keeps_all),
                 state = group_state_bytes(call, shape);
    TRY(growable_renew(scratch, size, error));
    uint8_t *memory = scratch->data, *kept = memory + state;
    self.lanes.state = memory;
    TRY(fill(&self, kept, error));
    if (self.allowed < 0 && !is_thin(call, count, shape)) { /* its lanes still beat the tiles */
        shape.band.live_rows = shape.rows;
        return group_is_possible(call, shape) ? inter_align(pairs, results, count, shape, error)
                                              : ADIAG_OK;
    }
    if (self.outgrown)
        TRY(fill_wider(&self, shape, kept, memory + size - state, error));

    uint64_t cells = 0;
    for (int lane = 0; lane < count; lane++) {
        if (self.overflowed[lane])
            continue;
        if (self.ends[lane].score < pairs[lane].known.least_score)
            *results[lane] = failed_path(&pairs[lane]);
        else if (call->runs)
            TRY(trace_lane(&self, lane, kept, results[lane], error));
        else
            report_end(call, &self.ends[lane], results[lane]);
        results[lane] = NULL;
        cells += cells_in(&pairs[lane].whole);
        if (shape.band.live_rows)
            pairs->spaces->pruned_cells +=
                (double)(cells_in(&pairs[lane].whole) - self.filled[lane]);
    }
    return monitor_advance(call->work->monitor, cells, error);
}
