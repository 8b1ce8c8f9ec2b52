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
#include "cpu/intra_sequence.h"

#include "base/status.h"
#include "cpu/sweep.h"
#include "cpu/traceback.h"

#include <stdlib.h>

enum {
    MOST_SLABS = 64,
    /* A line costs about as much as this many cells for each of its own. */
    LINE_COST = 64,
    THINNEST_SLAB = 256
};

typedef struct tracer {
    traceback back;
    end_cell best;
    bool seeking; /* the traceback has no end to start from yet */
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

/* Whether a path through a cell could be worth `goal` so many letters further. Inside a gap the
 * goal is the gap's start, which may lie beyond the cell. */
static bool could_reach(const scoring_scheme *scheme, boundary_cell cell, int64_t one,
                        int64_t other, int64_t goal)
{
    const int64_t gain = MIN(one, other) * scheme->highest - llabs(one - other) * scheme->extend;
    return MAX(cell.h, cell.gap) + gain >= goal;
}

/* Drops the start of the region's longer side, as far as no path through it can be worth `goal` at
 * the region's last cell. A path that starts inside does no better than one from the side. */
static void narrow(const scoring_scheme *scheme, dp_region *part, int64_t goal)
{
    const int axis = extent(part, ROWS) > extent(part, COLUMNS) ? ROWS : COLUMNS, other = !axis;
    const int32_t length = extent(part, axis), width = extent(part, other), end = part->end[axis];
    for (int32_t back = 0; back <= width; back++)
        if (could_reach(scheme, boundary_at(&part->sides[other], part->end[other] - back), length,
                        back, goal))
            return;
    const boundary *side = &part->sides[axis];
    int32_t needed = width;
    for (int32_t back = width; back < length; back++) {
        if (could_reach(scheme, boundary_at(side, end - back), back, width, goal))
            needed = back;
        else if (!side->cells) /* along one gap, further is never better */
            break;
    }
    if (needed + 1 >= length)
        return;
    part->start[axis] = end - needed - 1;
    part->sides[other] =
        gap_boundary(scheme, part->start[other], boundary_at(side, part->start[axis]).h);
}

static void start_traceback(tracer *self, end_cell best)
{
    if (self->seeking)
        self->back = traceback_from(self->back.task, best);
    self->seeking = self->counted = false;
}

static adiag_status trace_grid(void *context, const h_grid *kept, end_cell best, adiag_error *error)
{
    tracer *self = context;
    start_traceback(self, best);
    return traceback_cross(&self->back, kept, error);
}

/* As many slabs as pay, if half of the spare bytes hold their lines. */
static int32_t choose_spacing(int32_t length, int32_t width, size_t spare)
{
    const size_t affordable = 2 + spare / 2 / line_bytes(width);
    const int32_t balanced = MAX((int32_t)sqrt((double)LINE_COST * width), THINNEST_SLAB);
    const int32_t useful = MIN(MAX(length / balanced, 2), MOST_SLABS);
    const int32_t slabs = (int32_t)MIN((size_t)useful, affordable);
    return ROUND_UP(DIVIDE_UP(length, slabs), WIDEST_VECTOR);
}

static adiag_status trace_region(tracer *self, dp_region part, size_t spare, adiag_error *error);

/* The slab that holds a position along the checkpoints' axis. */
static dp_region slab_at(const sweep *pass, int32_t position)
{
    const int axis = pass->axis, other = !axis;
    const size_t length = (size_t)extent(&pass->part, other) + 1;
    dp_region slab = pass->part;
    const int32_t number = (position - 1 - slab.start[axis]) / pass->spacing;
    slab.start[axis] += number * pass->spacing;
    if (number)
        slab.sides[other] = (boundary){.cells = pass->lines + (size_t)(number - 1) * length,
                                       .origin = slab.start[other]};
    return slab;
}

static adiag_status cross_slabs(tracer *self, const sweep *pass, size_t spare, adiag_error *error)
{
    while (traceback_is_inside(&self->back, &pass->part))
        TRY(trace_region(self, slab_at(pass, traceback_at(&self->back, pass->axis)), spare, error));
    return ADIAG_OK;
}

static adiag_status trace_slabs(tracer *self, const sweep *pass, size_t spare, adiag_error *error)
{
    TRY(sweep_run(pass, error));
    start_traceback(self, self->best);
    return cross_slabs(self, pass, spare, error);
}

/* Takes the traceback out of the region. `spare` is the room beyond what single_room asks for. */
static adiag_status trace_region(tracer *self, dp_region part, size_t spare, adiag_error *error)
{
    const dp_pair *task = self->back.task;
    if (!self->seeking) {
        part.end[ROWS] = self->back.cigar.i;
        part.end[COLUMNS] = self->back.cigar.j;
        narrow(task->call->work->scheme, &part, self->back.value);
    }
    sweep pass = {.task = task,
                  .part = part,
                  .counted = self->counted,
                  .best = self->seeking ? &self->best : NULL};
    if (sweep_keeps_whole(task->call, extent(&part, ROWS), extent(&part, COLUMNS))) {
        pass.visit = trace_grid;
        pass.context = self;
        return sweep_run(&pass, error);
    }
    pass.axis = extent(&part, ROWS) > extent(&part, COLUMNS) ? ROWS : COLUMNS;
    const int32_t length = extent(&part, pass.axis), width = extent(&part, !pass.axis);
    pass.spacing = choose_spacing(length, width, spare);
    const size_t lines = (size_t)((length - 1) / pass.spacing);
    if (!self->seeking) /* the last slab need not be filled twice */
        pass.part.end[pass.axis] = part.start[pass.axis] + (int32_t)lines * pass.spacing + 1;
    pass.lines = allocate(lines, line_bytes(width), error);
    if (!pass.lines)
        return ADIAG_ERROR_MEMORY;
    spare -= (lines - 1) * line_bytes(width);
    const adiag_status status = trace_slabs(self, &pass, spare, error);
    free(pass.lines);
    return status;
}

static size_t spare_budget(const dp_pair *task)
{
    const size_t needed = intra_budget(task->call, task->whole.end[ROWS], task->whole.end[COLUMNS]);
    return task->budget - MIN(needed, task->budget);
}

adiag_status intra_align(const dp_pair *task, path *result, adiag_error *error)
{
    tracer self = {.back = {.task = task},
                   .best = border_end(task->call->work->scheme, &task->whole),
                   .seeking = true,
                   .counted = true};
    if (task->call->runs) {
        TRY(trace_region(&self, task->whole, spare_budget(task), error));
        return traceback_finish(&self.back, result, error);
    }
    const sweep pass = {.task = task, .part = task->whole, .counted = true, .best = &self.best};
    TRY(sweep_run(&pass, error));
    *result = untraced_path(task->call, self.best);
    return ADIAG_OK;
}

/* Drops the first rows of a slab, as far as no local path across its checkpoint reaches `goal`. */
static void drop_top(const scoring_scheme *scheme, dp_region *slab, int64_t goal)
{
    const boundary_cell *line = slab->sides[ROWS].cells;
    const int64_t least = goal - (int64_t)extent(slab, COLUMNS) * scheme->highest;
    int32_t first = 0;
    while (first < slab->end[ROWS] && MAX(line[first].h, line[first].gap) < least)
        first++;
    if (first <= 1)
        return;
    slab->start[ROWS] = first - 1;
    slab->sides[COLUMNS] = gap_boundary(scheme, slab->start[COLUMNS], line[first - 1].h);
}

/* The part of the end's slab that holds every local path to it. */
static dp_region before_vague_end(const scoring_scheme *scheme, dp_region slab,
                                  const trace_clues *clues)
{
    const int32_t last = MIN(clues->end.at[COLUMNS], slab.end[COLUMNS]);
    /* The last row of the first column in question lets the path start earliest. */
    slab.end[COLUMNS] = clues->end.at[COLUMNS] - clues->vagueness;
    if (!slab.sides[ROWS].cells && slab.end[COLUMNS] > slab.end[ROWS])
        narrow(scheme, &slab, clues->end.score);
    slab.end[COLUMNS] = last;
    if (slab.sides[ROWS].cells)
        drop_top(scheme, &slab, clues->end.score);
    return slab;
}

adiag_status intra_trace(const dp_pair *task, const trace_clues *clues, path *result,
                         adiag_error *error)
{
    const end_cell end = clues->end;
    const sweep filled = {.part = task->whole,
                          .lines = clues->lines,
                          .axis = COLUMNS,
                          .spacing = clues->lines ? clues->spacing : INT32_MAX};
    const size_t spare = spare_budget(task);
    tracer self = {.back = traceback_from(task, end), .seeking = clues->vagueness && end.score};
    if (self.seeking) {
        const dp_region slab = slab_at(&filled, end.at[COLUMNS]);
        TRY(trace_region(&self, before_vague_end(task->call->work->scheme, slab, clues), spare,
                         error));
        if (self.back.end.score != end.score)
            return lost_path(error);
    }
    TRY(cross_slabs(&self, &filled, spare, error));
    return traceback_finish(&self.back, result, error);
}
