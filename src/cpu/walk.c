#include "cpu/walk.h"

#include "base/status.h"
#include "core/cigar.h"

enum { LONGEST_LEAP = 16, LARGEST_SHELF = 1 << 15 /* runs */ };

static const char GAP_OPS[2] = {'I', 'D'};

walker walker_from(const problem *task, ending end)
{
    return (walker){
        .task = task, .end = end, .at = {end.at[ROWS], end.at[COLUMNS]}, .value = end.score};
}

bool walker_is_inside(const walker *self, const region *part)
{
    return self->at[ROWS] > part->start[ROWS] && self->at[COLUMNS] > part->start[COLUMNS] &&
           (self->value || !self->task->call->work->scheme->local);
}

static adiag_status make_room(const walker *self, size_t runs, adiag_error *error)
{
    return growable_reserve(&self->task->spaces->runs, self->runs + runs, sizeof(adiag_run), error);
}

static void add_run(walker *self, char op, int32_t length)
{
    adiag_run *runs = self->task->spaces->runs.data;
    if (self->runs && runs[self->runs - 1].op == op)
        runs[self->runs - 1].length += (uint32_t)length;
    else if (length)
        runs[self->runs++] = (adiag_run){(uint32_t)length, op};
}

/* Takes the longest gap along `axis` whose start is worth `value` when `skipped` letters back.
 * False if there is none. */
static bool take_gap(walker *self, const grid *kept, int axis, int32_t skipped, int64_t value)
{
    const scoring_scheme *scheme = self->task->call->work->scheme;
    const int32_t side = kept->part.start[axis];
    int32_t at[2] = {self->at[ROWS], self->at[COLUMNS]}, found = -1;
    for (at[axis] -= skipped;; at[axis]--, value += scheme->extend) {
        const int32_t start = at[axis] > side ? grid_inside(kept, at[ROWS], at[COLUMNS])
                                              : edge_at(&kept->part.sides[!axis], at[!axis]).gap;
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
    add_run(self, GAP_OPS[axis], self->at[axis] - found);
    self->at[axis] = found;
    self->in_gap = found == side;
    self->gap_axis = axis;
    return true;
}

/* How many diagonal steps the tie rule takes from here. If H fell by exactly the scores of several
 * steps, it did so at each of them, so most cells need not be fetched. */
static int32_t measure_diagonal(walker *self, const grid *kept)
{
    const scoring_scheme *scheme = self->task->call->work->scheme;
    const int32_t row = self->at[ROWS], column = self->at[COLUMNS];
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

static void take_diagonal(walker *self, const grid *kept)
{
    const scoring_scheme *scheme = self->task->call->work->scheme;
    const int32_t steps = measure_diagonal(self, kept);
    self->at[ROWS] -= steps;
    self->at[COLUMNS] -= steps;
    const uint8_t *query = self->task->letters[ROWS] + self->at[ROWS];
    const uint8_t *target = self->task->letters[COLUMNS] + self->at[COLUMNS];
    int32_t written = steps;
    for (int32_t step = steps - 1; step >= 0; step--) {
        if (column_op(scheme, query[step], target[step]) == 'X') {
            add_run(self, '=', written - 1 - step);
            add_run(self, 'X', 1);
            written = step;
        }
    }
    add_run(self, '=', written);
}

adiag_status walker_cross(walker *self, const grid *kept, adiag_error *error)
{
    const scoring_scheme *scheme = self->task->call->work->scheme;
    const region *part = &kept->part;
    TRY(make_room(self, most_runs(extent(part, ROWS), extent(part, COLUMNS)), error));
    if (self->in_gap && walker_is_inside(self, part) &&
        !take_gap(self, kept, self->gap_axis, 0, self->value))
        return lost_path(error);
    while (walker_is_inside(self, part)) {
        take_diagonal(self, kept);
        const int64_t start = self->value + scheme->open + scheme->extend;
        if (walker_is_inside(self, part) && !take_gap(self, kept, COLUMNS, 1, start) &&
            !take_gap(self, kept, ROWS, 1, start))
            return lost_path(error);
    }
    return ADIAG_OK;
}

static adiag_run *take_shelf(workspace *space, arena *store, size_t count, adiag_error *error)
{
    if (count > space->shelf_left) {
        const size_t size = count + MIN(space->shelved, LARGEST_SHELF);
        adiag_run *shelf = arena_take(store, size, sizeof *shelf, error);
        if (!shelf)
            return NULL;
        space->shelf = shelf;
        space->shelf_left = size;
    }
    space->shelf += count;
    space->shelf_left -= count;
    space->shelved += count;
    return space->shelf - count;
}

adiag_status walker_finish(walker *self, path *result, adiag_error *error)
{
    const setting *call = self->task->call;
    TRY(make_room(self, 1, error));
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        if (!starts_free(call->work->scheme, axis)) {
            add_run(self, GAP_OPS[axis], self->at[axis]);
            self->at[axis] = 0;
        }
    }
    *result = (path){0};
    if (!self->runs)
        return ADIAG_OK;
    const adiag_run *backwards = self->task->spaces->runs.data;
    adiag_run *runs = take_shelf(self->task->spaces, call->runs, self->runs, error);
    if (!runs)
        return ADIAG_ERROR_MEMORY;
    for (size_t run = 0; run < self->runs; run++)
        runs[run] = backwards[self->runs - 1 - run];
    *result = (path){.score = self->end.score,
                     .query_start = self->at[ROWS],
                     .query_end = self->end.at[ROWS],
                     .target_start = self->at[COLUMNS],
                     .target_end = self->end.at[COLUMNS],
                     .run_count = (uint32_t)self->runs,
                     .runs = runs};
    return ADIAG_OK;
}
