/* Traceback in bounded memory. A region too large to keep is swept once, leaving checkpoint lines
 * across its longer side. The traceback then goes back through the slabs between them, and each
 * slab is first narrowed to the part that the scores prove sufficient, then treated in the same
 * way:
 *
 *     +----+----+----+
 *     |\   |    |    |
 *     | \__+----+    |      The middle slab, narrowed, when the traceback has reached *.
 *     |    |\   |    |
 *     |    | \_ |    |
 *     |    +---\*    |
 *     |    |    |\   |
 *     +----+----+----+
 */
#include "cpu/sweep.h"

#include <math.h>

enum {
    /* A line costs about as much as this many cells for each of its own. */
    LINE_COST = 64,
    THINNEST_SLAB = 192
};

typedef struct tracer {
    traceback back;
    end_cell best;
    int32_t least_score; /* of an end that is sought */
    bool seeking;        /* the traceback has no end to start from yet */
    bool counted;
} tracer;

size_t intra_budget(const cpu_call *call, int32_t rows, int32_t columns)
{
    if (!call->runs)
        return sweep_budget(call, rows, columns);
    if (sweep_keeps_whole(call, rows, columns))
        return 0;
    /* At worst one line a level: halving the longer side until it is the shorter, then both. */
    const size_t shorter = (size_t)MIN(rows, columns) + WIDEST_VECTOR;
    size_t lines = 3;
    for (size_t side = shorter; side < (size_t)MAX(rows, columns); side *= 2)
        lines++;
    const size_t row =
        rows > columns ? shorter * sizeof(boundary_cell) : sweep_budget(call, rows, columns);
    return lines * shorter * sizeof(boundary_cell) + row;
}

/* Drops the start of the region's longer side, as far as it is dead. A path that starts inside does
 * no better than one from a side. */
static void narrow(const scoring_scheme *scheme, dp_region *part, const score_goal *goal)
{
    const int axis = extent(part, ROWS) > extent(part, COLUMNS) ? ROWS : COLUMNS, other = !axis;
    if (!is_empty(live_cells(goal, &part->sides[other], other, part->start[axis],
                             positions(part, other))))
        return;
    const boundary *side = &part->sides[axis];
    const interval live = live_cells(goal, side, axis, part->start[other], positions(part, axis));
    const int32_t start = MIN(live.first, part->end[axis] - extent(part, other)) - 1;
    if (start <= part->start[axis])
        return;
    part->start[axis] = start;
    part->sides[other] = gap_boundary(scheme, part->start[other], boundary_at(side, start).h);
}

static void start_traceback(tracer *self, end_cell best)
{
    if (self->seeking)
        self->back =
            traceback_from(self->back.dp, best.score < self->least_score ? (end_cell){0} : best);
    self->seeking = self->counted = false;
}

static adiag_status trace_grid(const sweep *pass, const h_grid *kept, end_cell best,
                               adiag_error *error)
{
    tracer *self = pass->context;
    start_traceback(self, best);
    return traceback_cross(&self->back, kept, error);
}

/* As many slabs as pay, if half of the spare bytes hold their lines. Of a band's width, about a
 * quarter is live on average, and only that costs time. A band of whole rows may all be live. */
static int32_t choose_spacing(const sweep *pass, size_t spare)
{
    const int32_t length = extent(&pass->part, pass->axis), width = pass->line_width;
    const size_t affordable = 2 + spare / 2 / line_bytes(width);
    const bool spans_rows = pass->axis == ROWS && width == extent(&pass->part, COLUMNS);
    const double live = pass->goal.score > ANY_SCORE && !spans_rows ? width / 4.0 : width;
    const int32_t balanced = MAX((int32_t)sqrt(LINE_COST * live), THINNEST_SLAB);
    const int32_t useful = MIN(MAX(length / balanced, 2), MOST_SLABS);
    const int32_t slabs = (int32_t)MIN((size_t)useful, affordable);
    return ROUND_UP(DIVIDE_UP(length, slabs), WIDEST_VECTOR);
}

static adiag_status trace_region(tracer *self, dp_region part, size_t spare, adiag_error *error);

/* The slab that holds a position along the checkpoints' axis. */
static dp_region slab_at(const sweep *pass, int32_t position)
{
    const int axis = pass->axis, other = !axis;
    dp_region slab = pass->part;
    const int32_t number = (position - 1 - slab.start[axis]) / pass->spacing;
    slab.start[axis] += number * pass->spacing;
    if (number)
        slab.sides[other] = pass->lines[number - 1];
    return slab;
}

static adiag_status cross_slabs(tracer *self, const sweep *pass, size_t spare, adiag_error *error)
{
    while (traceback_is_inside(&self->back, &pass->part)) {
        const dp_region slab = slab_at(pass, traceback_at(&self->back, pass->axis));
        if (!traceback_pass_through(&self->back, &slab))
            TRY(trace_region(self, slab, spare, error));
    }
    return ADIAG_OK;
}

/* Gives each checkpoint its share of `cells`, where the live diagonals cross it. */
static void place_lines(const sweep *pass, size_t count, boundary_cell *cells)
{
    const dp_region *part = &pass->part;
    const int other = !pass->axis;
    const interval band = live_diagonals(&pass->goal, part);
    const int64_t shift = other == COLUMNS ? band.first : -(int64_t)band.last;
    for (size_t k = 0; k < count; k++) {
        const int64_t first = part->start[pass->axis] + (int64_t)(k + 1) * pass->spacing + shift;
        pass->lines[k] = (boundary){.cells = cells + k * ((size_t)pass->line_width + 1),
                                    .origin = (int32_t)MIN(MAX(first, part->start[other]),
                                                           part->end[other] - pass->line_width),
                                    .stored = EMPTY_INTERVAL,
                                    .floor = score_floor(pass->dp->call->work->scheme)};
    }
}

/* The sweep of as much of the region as the traceback may enter. */
static sweep sweep_for(tracer *self, dp_region part)
{
    const dp_pair *dp = self->back.dp;
    const scoring_scheme *scheme = dp->call->work->scheme;
    sweep pass = {.dp = dp, .part = part, .counted = self->counted};
    if (self->seeking) {
        pass.goal = goal_at_any_end(scheme, &part, self->least_score);
        pass.best = &self->best;
    } else {
        pass.part.end[ROWS] = self->back.cigar.i;
        pass.part.end[COLUMNS] = self->back.cigar.j;
        /* The cells inside a gap have paid for its opening. */
        pass.goal = goal_at_last_cell(scheme, &pass.part,
                                      self->back.value - (self->back.in_gap ? scheme->open : 0));
        narrow(scheme, &pass.part, &pass.goal);
    }
    if (!dp->call->work->prune)
        pass.goal.score = ANY_SCORE;
    return pass;
}

static adiag_status skip_cells(const dp_pair *dp, uint64_t cells, adiag_error *error)
{
    dp->spaces->pruned_cells += (double)cells;
    return monitor_advance(dp->call->work->monitor, cells, error);
}

/* Takes the traceback out of the region. `spare` is the budget beyond intra_budget. */
static adiag_status trace_region(tracer *self, dp_region part, size_t spare, adiag_error *error)
{
    sweep pass = sweep_for(self, part);
    if (pass.counted)
        TRY(skip_cells(pass.dp, cells_in(&part) - cells_in(&pass.part), error));
    part = pass.part;
    if (sweep_keeps_whole(pass.dp->call, extent(&part, ROWS), extent(&part, COLUMNS))) {
        pass.visit = trace_grid;
        pass.context = self;
        return sweep_run(&pass, error);
    }
    /* Lines across the rows cut the strips short, so a region that is about square pays for lines
     * across its columns, though they are longer than the one that the budget counts on. */
    const int32_t excess = extent(&part, ROWS) - extent(&part, COLUMNS);
    const bool pays = excess > 0 && excess < extent(&part, COLUMNS) / 2 &&
                      spare / line_bytes(extent(&part, ROWS)) > 2 * MOST_SLABS;
    spare -= pays ? line_bytes(excess) : 0;
    pass.axis = excess > 0 && !pays ? ROWS : COLUMNS;
    const int32_t length = extent(&part, pass.axis);
    pass.line_width = live_width(&pass.goal, &part, !pass.axis);
    pass.spacing = choose_spacing(&pass, spare);
    const size_t count = (size_t)((length - 1) / pass.spacing);
    boundary lines[MOST_SLABS];
    FREED_BY(list_free) GROWABLE(boundary_cell) cells = {0};
    TRY(RESERVE(cells, count * ((size_t)pass.line_width + 1), error));
    pass.lines = lines;
    place_lines(&pass, count, cells.at);
    if (!self->seeking && !pass.counted) /* the last slab need not be filled twice */
        pass.part.end[pass.axis] = part.start[pass.axis] + (int32_t)count * pass.spacing + 1;
    spare -= (count - 1) * line_bytes(pass.line_width);
    TRY(sweep_run(&pass, error));
    start_traceback(self, self->best);
    return cross_slabs(self, &pass, spare, error);
}

static size_t spare_budget(const dp_pair *dp)
{
    const size_t needed = intra_budget(dp->call, dp->whole.end[ROWS], dp->whole.end[COLUMNS]);
    return dp->budget - MIN(needed, dp->budget);
}

adiag_status intra_align(const dp_pair *dp, path *result, adiag_error *error)
{
    const scoring_scheme *scheme = dp->call->work->scheme;
    const pair_facts known = dp->known;
    const score_goal goal = goal_at_any_end(scheme, &dp->whole, known.least_score);
    tracer self = {.back = {.dp = dp},
                   .best = border_end(scheme, &dp->whole),
                   .least_score = known.least_score,
                   .seeking = !known.has_end,
                   .counted = true};
    bool fills = !is_empty(live_diagonals(&goal, &dp->whole));
    if (known.has_end) {
        self.best = (end_cell){known.least_score, {known.query_end, known.target_end}};
        self.back = traceback_from(dp, self.best);
        fills = dp->call->runs && traceback_is_inside(&self.back, &dp->whole);
    }
    if (!fills) {
        TRY(skip_cells(dp, cells_in(&dp->whole), error));
    } else if (dp->call->runs) {
        TRY(trace_region(&self, dp->whole, spare_budget(dp), error));
    } else {
        const sweep pass = sweep_for(&self, dp->whole);
        TRY(sweep_run(&pass, error));
    }
    return report_end(dp, self.best, result) ? traceback_finish(&self.back, result, error)
                                             : ADIAG_OK;
}

/* The part of a slab that holds every local path to an end of which only the block is known. */
static dp_region before_end_block(const cpu_call *call, dp_region slab, end_cell end)
{
    const scoring_scheme *scheme = call->work->scheme;
    const int32_t last = MIN(end.at[COLUMNS], slab.end[COLUMNS]);
    if (!slab.sides[ROWS].cells) {
        /* The last row of the first column in question lets the path start earliest. */
        slab.end[COLUMNS] = end.at[COLUMNS] - (call->simd->block - 1);
        const score_goal goal = goal_at_last_cell(scheme, &slab, end.score);
        if (slab.end[COLUMNS] > slab.end[ROWS])
            narrow(scheme, &slab, &goal);
        slab.end[COLUMNS] = last;
        return slab;
    }
    slab.end[COLUMNS] = last;
    const score_goal goal = goal_at_any_end(scheme, &slab, end.score);
    const interval live =
        live_cells(&goal, &slab.sides[ROWS], ROWS, slab.start[COLUMNS], positions(&slab, ROWS));
    if (live.first > 1 && !is_empty(live)) {
        slab.start[ROWS] = live.first - 1;
        slab.sides[COLUMNS] = gap_boundary(scheme, slab.start[COLUMNS],
                                           boundary_at(&slab.sides[ROWS], live.first - 1).h);
    }
    return slab;
}

adiag_status intra_trace(const dp_pair *dp, end_cell end, boundary *lines, int32_t spacing,
                         path *result, adiag_error *error)
{
    const sweep filled = {.part = dp->whole, .lines = lines, .axis = COLUMNS, .spacing = spacing};
    const size_t spare = spare_budget(dp);
    tracer self = {.back = traceback_from(dp, end),
                   .least_score = end.score,
                   .seeking = dp->call->work->scheme->local && end.score};
    if (self.seeking) {
        const dp_region slab = slab_at(&filled, end.at[COLUMNS]);
        TRY(trace_region(&self, before_end_block(dp->call, slab, end), spare, error));
        if (self.back.end.score != end.score)
            return lost_path(error);
    }
    TRY(cross_slabs(&self, &filled, spare, error));
    return traceback_finish(&self.back, result, error);
}
