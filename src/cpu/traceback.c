#include "cpu/traceback.h"

#include "base/status.h"

enum { LONGEST_LEAP = 16 };

static const char GAP_OPS[2] = {'I', 'D'};

traceback traceback_from(const dp_pair *task, end_cell end)
{
    return (traceback){.task = task,
                       .end = end,
                       .cigar = {.i = end.at[ROWS], .j = end.at[COLUMNS]},
                       .value = end.score};
}

bool traceback_is_inside(const traceback *self, const dp_region *part)
{
    return self->cigar.i > part->start[ROWS] && self->cigar.j > part->start[COLUMNS] &&
           (self->value || !self->task->call->work->scheme->local);
}

/* Takes the longest gap along `axis` whose start is worth `value` when `skipped` letters back.
 * False if there is none. */
static bool take_gap(traceback *self, const h_grid *kept, int axis, int32_t skipped, int64_t value)
{
    const scoring_scheme *scheme = self->task->call->work->scheme;
    const int32_t side = kept->part.start[axis];
    int32_t at[2] = {self->cigar.i, self->cigar.j}, found = -1;
    for (at[axis] -= skipped;; at[axis]--, value += scheme->extend) {
        const int32_t start = at[axis] > side
                                  ? grid_inside(kept, at[ROWS], at[COLUMNS])
                                  : boundary_at(&kept->part.sides[!axis], at[!axis]).gap;
        if (start == value) {
            found = at[axis];
            self->value = value;
        }
        /* A longer gap would have left more than this behind. */
        if (at[axis] == side || start < value - scheme->open)
            break;
    }
    if (found < 0)
        return false;
    cigar_prepend(&self->cigar, GAP_OPS[axis], traceback_at(self, axis) - found);
    self->in_gap = found == side;
    self->gap_axis = axis;
    return true;
}

bool traceback_pass_through(traceback *self, const dp_region *part)
{
    if (!self->in_gap)
        return false;
    const int axis = self->gap_axis;
    const int32_t length = traceback_at(self, axis) - part->start[axis];
    const int64_t value = self->value + (int64_t)length * self->task->call->work->scheme->extend;
    if (boundary_at(&part->sides[!axis], traceback_at(self, !axis)).gap != value)
        return false;
    cigar_prepend(&self->cigar, GAP_OPS[axis], length);
    self->value = value;
    return true;
}

/* How many diagonal steps the tie rule takes from here. If H fell by exactly the scores of several
 * steps, it did so at each of them, so most cells need not be fetched. */
static int32_t measure_diagonal(traceback *self, const h_grid *kept)
{
    const scoring_scheme *scheme = self->task->call->work->scheme;
    const int32_t row = self->cigar.i, column = self->cigar.j;
    const uint8_t *query = self->task->letters[ROWS] + row - 1;
    const uint8_t *target = self->task->letters[COLUMNS] + column - 1;
    const int32_t most = MIN(row - kept->part.start[ROWS], column - kept->part.start[COLUMNS]);
    const int64_t stop = scheme->local ? 0 : INT64_MIN;
    int32_t steps = 0;
    for (int32_t leap = LONGEST_LEAP; leap && steps < most && self->value > stop;) {
        int64_t value = self->value;
        int32_t tried = steps;
        for (; tried < MIN(steps + leap, most) && value > stop; tried++)
            value -= scheme->table[query[-tried]][target[-tried]];
        if (grid_at(kept, row - tried, column - tried) == value) {
            steps = tried;
            self->value = value;
        } else {
            leap /= 4;
        }
    }
    return steps;
}

static void take_diagonal(traceback *self, const h_grid *kept)
{
    const scoring_scheme *scheme = self->task->call->work->scheme;
    const int32_t steps = measure_diagonal(self, kept);
    const uint8_t *query = self->task->letters[ROWS] + self->cigar.i - steps;
    const uint8_t *target = self->task->letters[COLUMNS] + self->cigar.j - steps;
    int32_t written = steps;
    for (int32_t step = steps - 1; step >= 0; step--) {
        if (column_op(scheme, query[step], target[step]) == 'X') {
            cigar_prepend(&self->cigar, '=', written - 1 - step);
            cigar_prepend(&self->cigar, 'X', 1);
            written = step;
        }
    }
    cigar_prepend(&self->cigar, '=', written);
}

adiag_status traceback_cross(traceback *self, const h_grid *kept, adiag_error *error)
{
    const scoring_scheme *scheme = self->task->call->work->scheme;
    const dp_region *part = &kept->part;
    TRY(cigar_reserve(&self->cigar, &self->task->spaces->runs,
                      most_runs(extent(part, ROWS), extent(part, COLUMNS)), error));
    if (self->in_gap && traceback_is_inside(self, part) &&
        !take_gap(self, kept, self->gap_axis, 0, self->value))
        return lost_path(error);
    while (traceback_is_inside(self, part)) {
        take_diagonal(self, kept);
        const int64_t start = self->value + scheme->open + scheme->extend;
        if (traceback_is_inside(self, part) && !take_gap(self, kept, COLUMNS, 1, start) &&
            !take_gap(self, kept, ROWS, 1, start))
            return lost_path(error);
    }
    return ADIAG_OK;
}

adiag_status traceback_finish(traceback *self, path *result, adiag_error *error)
{
    workspace *space = self->task->spaces;
    TRY(cigar_reserve(&self->cigar, &space->runs, 1, error));
    *result = (path){.score = self->end.score,
                     .query_end = self->end.at[ROWS],
                     .target_end = self->end.at[COLUMNS]};
    return cigar_finish_pooled(&self->cigar, self->task->call->work->scheme, &space->cigars, result,
                               error);
}
