/* A tile takes only the rows of its strip that live cells (pruning.h) can reach:
 *
 *     +--+--+-----------------+
 *     |\ |\ |                 |      It starts above the first live cell on its left, unless there
 *     | \| \+--+              |      are some along its top, and ends a margin below the last. The
 *     +--+  |\ |              |      kernel stops at the first column in which the live cells reach
 *        |\ | \+--+           |      that row, and the next tile is cut afresh.
 *        +--+--+--+-----------+
 *
 * Tiles meet in 32 bits, and each is filled in the narrowest lanes that its own values allow. */
#include "cpu/sweep.h"

#include <math.h>
#include <string.h>

enum { LEAST_MARGIN = 48 };

/* Copies the cells at these positions. */
static void read_boundary(const boundary *line, interval wanted, boundary_cell *cells)
{
    const boundary copy = *line; /* which the stores cannot alias */
    for (int32_t position = wanted.first; position <= wanted.last; position++)
        cells[position - wanted.first] = boundary_at(&copy, position);
}

/* Adds later cells to a stored line, and marks those between as skipped. `cells` starts with the
 * one at `origin`. */
static void append_cells(boundary *line, interval added, const boundary_cell *cells, int32_t origin)
{
    if (is_empty(added))
        return;
    for (int32_t at = is_empty(line->stored) ? added.first : line->stored.last + 1;
         at < added.first; at++)
        line->cells[at - line->origin] = (boundary_cell){line->floor, line->floor};
    memcpy(line->cells + (added.first - line->origin), cells + (added.first - origin),
           line_bytes(added.last - added.first));
    line->stored = hull(line->stored, added);
}

/* Every cell is one gap away from the nearer side, which bounds it from below. A tile that is not
 * kept needs only some headroom above, since the kernel stops short of an overflow. */
static void choose_lanes(dp_tile *tile, interval sides, int32_t floor)
{
    const scoring_scheme *scheme = tile->scores->scheme;
    const int64_t depth = MIN(tile->size[ROWS], tile->size[COLUMNS]);
    const int64_t low = MAX((int64_t)sides.first - scheme->open - depth * scheme->extend, floor);
    for (tile->bytes = 1; tile->bytes < 4; tile->bytes *= 2) {
        const int64_t range = tile->scores->tiles[tile->bytes].range;
        const int64_t rise = tile->keep ? depth * scheme->highest : MAX(scheme->highest, range / 8);
        if (sides.last + rise - low <= range)
            break;
    }
    tile->offset = (int32_t)((tile->bytes < 4 ? low : score_floor(scheme)) -
                             tile->scores->tiles[tile->bytes].lowest);
}

/* Fills the tile, or as many of its columns as its lanes and its rows can hold. */
static adiag_status fill_tile(tile_strip *self, const score_goal *goal, h_grid *tile,
                              adiag_error *error)
{
    const sweep *pass = self->pass;
    const cpu_call *call = pass->dp->call;
    const scoring_scheme *scheme = call->work->scheme;
    dp_region *part = &tile->part;
    const int32_t *start = part->start;
    /* A tie may lie in an earlier column than the best so far. */
    const int64_t wanted = MAX(MAX(goal->score, self->best.score), 1);
    const int32_t to_beat = pass->best && scheme->local ? (int32_t)wanted - 1 : INT32_MAX;
    dp_tile input = {.scores = &call->scores,
                     .letters = {pass->dp->letters[ROWS] + start[ROWS],
                                 pass->dp->letters[COLUMNS] + start[COLUMNS]},
                     .size = {extent(part, ROWS), extent(part, COLUMNS)},
                     .left = part->sides[ROWS].cells,
                     .top = self->top,
                     .right = self->right + (start[ROWS] - self->part.start[ROWS]),
                     .bottom = self->bottom,
                     .keep = self->shown,
                     .watches_bottom = part->end[ROWS] < self->part.end[ROWS],
                     .goal = *goal,
                     .peak = {.score = to_beat}};
    for (int axis = ROWS; axis <= COLUMNS; axis++)
        input.goal.end[axis] -= start[axis];
    const int32_t floor = dead_score(scheme, goal, part);
    choose_lanes(&input,
                 hull(call->simd->raise_line(part->sides[ROWS].cells, input.size[ROWS], floor),
                      call->simd->raise_line(self->top, input.size[COLUMNS], floor)),
                 floor);
    const size_t vector = (size_t)call->simd->vector;
    const size_t height = DIVIDE_UP((size_t)input.size[ROWS] * (size_t)input.bytes, vector);
    const size_t vectors =
        tile_vectors(input.scores, height, input.keep ? (size_t)input.size[COLUMNS] : 1);
    TRY(growable_renew(&self->space->scratch, vectors * vector, error));
    input.scratch = self->space->scratch.data;

    const int32_t columns = call->simd->fill_tile(&input);
    part->end[COLUMNS] = start[COLUMNS] + columns;
    input.right[0] = self->top[columns];
    self->bottom[0] = input.left[input.size[ROWS]];
    if (input.peak.score > to_beat)
        offer_end(&self->best, input.peak.score, start[ROWS] + input.peak.at[ROWS],
                  start[COLUMNS] + input.peak.at[COLUMNS]);
    *tile = (h_grid){.part = *part,
                     .cells = input.scratch,
                     .vector = vector,
                     .stride = (height + 1) * vector,
                     .height = (int32_t)height,
                     .bytes = input.bytes,
                     .offset = input.offset,
                     .extend = scheme->extend};
    return ADIAG_OK;
}

/* Takes a checkpoint or end cells from the tile's last line across `axis`. */
static void use_line(tile_strip *self, const dp_region *tile, int axis, const boundary_cell *cells)
{
    const sweep *pass = self->pass;
    const scoring_scheme *scheme = pass->dp->call->work->scheme;
    const int other = !axis;
    const int32_t start = tile->start[other], depth = tile->end[axis] - pass->part.start[axis];
    if (depth < extent(&pass->part, axis)) {
        if (!pass->lines || pass->axis != axis || depth % pass->spacing)
            return;
        boundary *line = &pass->lines[depth / pass->spacing - 1];
        const interval added = {start + (start > pass->part.start[other]), tile->end[other]};
        append_cells(line,
                     overlap(added, (interval){line->origin, line->origin + pass->line_width}),
                     cells, start);
    } else if (pass->best && !scheme->local) {
        const int32_t first = ends_free(scheme, other) ? start + 1 : pass->part.end[other];
        int32_t at[2] = {tile->end[ROWS], tile->end[COLUMNS]};
        for (at[other] = first; at[other] <= tile->end[other]; at[other]++)
            offer_end(&self->best, cells[at[other] - start].h, at[ROWS], at[COLUMNS]);
    }
}

/* Once a strip has written to the shared row it leaves no hole there, which would show the strip
 * below what an earlier one wrote. */
static void hand_down(tile_strip *self, const score_goal *goal, const dp_region *tile)
{
    strip_bottom *below = &self->below;
    const interval columns = {self->part.start[COLUMNS] + 1, self->part.end[COLUMNS]};
    if (!below->line.cells)
        return;
    if (tile && tile->end[ROWS] == self->part.end[ROWS]) {
        append_cells(&below->line, columns, self->bottom, columns.first - 1);
        below->live =
            hull(below->live, live_cells(goal, &below->line, COLUMNS, tile->end[ROWS], columns));
    } else if (!is_empty(below->line.stored) && columns.last < self->pass->part.end[COLUMNS]) {
        const boundary_cell skipped = {below->line.floor, below->line.floor};
        append_cells(&below->line, (interval){columns.last, columns.last}, &skipped, columns.last);
    }
}

/* How far a strip with nothing live on its left can skip. `live` is what is so along its top. */
static int32_t last_dead_column(const tile_strip *self, interval live)
{
    const strip_bottom *above = &self->above;
    const int32_t end = self->part.end[COLUMNS];
    const bool has_written = !is_empty(self->below.line.stored);
    if (!is_empty(live))
        return live.first - 1;
    if (above->live.last <= end)
        return !has_written || above->reached == self->pass->part.end[COLUMNS] ? above->reached
                                                                               : end;
    return has_written ? end : MAX(above->live.first - 1, end);
}

/* Narrows the tile to what can be live. False if that is nothing; its end is then the last column
 * to skip. */
static bool cut_to_live(const tile_strip *self, const score_goal *goal, dp_region *tile)
{
    const int32_t top = tile->start[ROWS], start = tile->start[COLUMNS];
    const boundary left = {self->left, top, .stored = self->filled};
    const interval rows = live_cells(goal, &left, ROWS, start, self->filled);
    const interval wanted = overlap(self->above.live, (interval){start + 1, tile->end[COLUMNS]});
    interval columns = is_empty(wanted) ? EMPTY_INTERVAL
                                        : live_cells(goal, &self->above.line, COLUMNS, top, wanted);
    if (self->corner.h >= live_score(goal, top, start))
        columns = hull(columns, (interval){start, start});
    if (is_empty(rows) && columns.first > start + 1) {
        tile->end[COLUMNS] = last_dead_column(self, columns);
        return false;
    }
    /* The cells wasted in the margin then cost as much as the ends of the rows. */
    const int32_t last = MAX(rows.last, top), first = is_empty(columns) ? rows.first : top;
    const int32_t margin = MAX((int32_t)sqrt(ROW_COST / 2.0 * (last - first)), LEAST_MARGIN);
    const int32_t lanes = self->pass->dp->call->simd->vector;
    const bool enters_from_top = columns.first - start <= margin;
    if (!enters_from_top)
        tile->start[ROWS] += (rows.first - 1 - top) / lanes * lanes;
    tile->end[ROWS] = top + (int32_t)MIN(ROUND_UP((int64_t)last - top + margin, lanes),
                                         extent(&self->part, ROWS));
    tile->end[COLUMNS] = (int32_t)MIN((int64_t)(enters_from_top ? columns.last : start) + margin,
                                      tile->end[COLUMNS]);
    return true;
}

static void read_sides(tile_strip *self, dp_region *tile)
{
    const int32_t top = self->part.start[ROWS], start = tile->start[COLUMNS];
    const boundary_cell skipped = {self->below.line.floor, self->below.line.floor};
    for (int32_t row = tile->start[ROWS]; row < MIN(self->filled.first, tile->end[ROWS] + 1); row++)
        self->left[row - top] = skipped;
    for (int32_t row = MAX(self->filled.last + 1, tile->start[ROWS]); row <= tile->end[ROWS]; row++)
        self->left[row - top] = skipped;
    self->left[0] = self->corner;
    boundary_cell *left = self->left + (tile->start[ROWS] - top);
    const boundary nothing = {.corner = skipped.h, .floor = skipped.h};
    self->top[0] = left[0];
    read_boundary(tile->start[ROWS] == top ? &self->above.line : &nothing,
                  (interval){start + 1, tile->end[COLUMNS]}, self->top + 1);
    tile->sides[ROWS] =
        (boundary){.cells = left, .origin = tile->start[ROWS], .stored = positions(tile, ROWS)};
    tile->sides[COLUMNS] =
        (boundary){.cells = self->top, .origin = start, .stored = positions(tile, COLUMNS)};
}

static adiag_status do_tile(tile_strip *self, const score_goal *goal, h_grid *kept,
                            adiag_error *error)
{
    const sweep *pass = self->pass;
    const dp_region *tile = &kept->part;
    read_sides(self, &kept->part);
    TRY(fill_tile(self, goal, kept, error));
    boundary_cell *const right = self->right;
    self->right = self->left;
    self->left = right;
    self->filled = (interval){tile->start[ROWS] + 1, tile->end[ROWS]};
    use_line(self, tile, ROWS, self->bottom);
    use_line(self, tile, COLUMNS, right + (tile->start[ROWS] - self->part.start[ROWS]));
    return pass->visit && self->shown ? pass->visit(pass, kept, self->best, error) : ADIAG_OK;
}

adiag_status strip_advance(tile_strip *self, adiag_error *error)
{
    const sweep *pass = self->pass;
    const job *work = pass->dp->call->work;
    if (self->part.start[COLUMNS] == pass->part.start[COLUMNS]) {
        read_boundary(&pass->part.sides[ROWS], positions(&self->part, ROWS), self->left);
        self->corner = self->left[0];
        self->filled = (interval){self->part.start[ROWS] + 1, self->part.end[ROWS]};
    }
    score_goal goal = pass->goal;
    if (pass->best && work->prune)
        goal.score = MAX(goal.score, self->best.score);
    h_grid kept = {.part = self->part};
    const bool fills = pass->visit || cut_to_live(self, &goal, &kept.part);
    if (fills)
        TRY(do_tile(self, &goal, &kept, error));
    else
        self->filled = EMPTY_INTERVAL;
    self->part.end[COLUMNS] = self->below.reached = kept.part.end[COLUMNS];
    self->corner = boundary_at(&self->above.line, self->part.end[COLUMNS]);
    hand_down(self, &goal, fills ? &kept.part : NULL);
    const uint64_t cells = pass->counted ? cells_in(&self->part) : 0;
    if (pass->counted)
        self->space->pruned_cells += (double)(cells - (fills ? cells_in(&kept.part) : 0));
    return monitor_advance(work->monitor, cells, error);
}
