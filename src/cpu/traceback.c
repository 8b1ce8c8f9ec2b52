/* The vector engine's traceback. The kernels store no moves, so it rebuilds each from H: diagonal
 * if H(i-1, j-1) = H(i, j) - s(i, j), else the longest deletion with H(i, j-k) = H(i, j) + open +
 * k * extend, else the longest such insertion. That is the tie rule of docs/algorithm.md. */
#include "cpu/call.h"

#include <string.h>

static const char GAP_OPS[2] = {'I', 'D'};

traceback traceback_from(const dp_pair *dp, end_cell end)
{
    return (traceback){.dp = dp,
                       .end = end,
                       .cigar = {.i = end.at[ROWS], .j = end.at[COLUMNS]},
                       .value = end.score};
}

bool traceback_is_inside(const traceback *self, const dp_region *part)
{
    return self->cigar.i > part->start[ROWS] && self->cigar.j > part->start[COLUMNS] &&
           (self->value || !self->dp->call->work->scheme->local);
}

/* Takes the longest gap along `axis` whose start is worth `value` when `skipped` letters back.
 * False if there is none. */
static bool take_gap(traceback *self, const h_grid *kept, int axis, int32_t skipped, int64_t value)
{
    const scoring_scheme *scheme = self->dp->call->work->scheme;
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
    const int64_t value = self->value + (int64_t)length * self->dp->call->work->scheme->extend;
    if (boundary_at(&part->sides[!axis], traceback_at(self, !axis)).gap != value)
        return false;
    cigar_prepend(&self->cigar, GAP_OPS[axis], length);
    self->value = value;
    return true;
}

/* How many letters before these are equal and below `limit`, up to `most`. */
static int32_t count_matches(const uint8_t *query, const uint8_t *target, int32_t most,
                             int32_t limit)
{
    const uint64_t bytes = UINT64_MAX / UINT8_MAX;
    int32_t count = 0;
    for (; count + 8 <= most; count += 8) {
        uint64_t one = 0, other = 0;
        memcpy(&one, query - count - 8, sizeof one);
        memcpy(&other, target - count - 8, sizeof other);
        const uint64_t stops =
            (one ^ other) | ((one + (uint64_t)(128 - limit) * bytes) & 128 * bytes);
        if (stops)
            return count + __builtin_clzll(stops) / 8;
    }
    while (count < most && query[-count - 1] == target[-count - 1] && query[-count - 1] < limit)
        count++;
    return count;
}

/* Takes diagonal steps while the tie rule does. H never rises along a diagonal by more than the
 * highest score, so a match that earns that is such a step, and its cell need not be fetched. */
static void take_diagonal(traceback *self, const h_grid *kept)
{
    const score_tables *scores = &self->dp->call->scores;
    const scoring_scheme *scheme = scores->scheme;
    const uint8_t *query = self->dp->letters[ROWS], *target = self->dp->letters[COLUMNS];
    cigar_builder cigar = self->cigar;
    int32_t value = (int32_t)self->value;
    int32_t left = MIN(cigar.i - kept->part.start[ROWS], cigar.j - kept->part.start[COLUMNS]);
    for (; left && (value || !scheme->local); left--) {
        if (scores->best_matches) {
            int32_t run =
                count_matches(query + cigar.i, target + cigar.j, left, scores->best_matches);
            if (scheme->local && run * scheme->highest > value)
                run = value / scheme->highest;
            cigar_prepend(&cigar, '=', run);
            value -= run * scheme->highest;
            left -= run;
            if (!left || (scheme->local && !value))
                break;
        }
        const uint8_t one = query[cigar.i - 1], other = target[cigar.j - 1];
        if (grid_at(kept, cigar.i - 1, cigar.j - 1) != value - scheme->table[one][other])
            break;
        value -= scheme->table[one][other];
        cigar_prepend(&cigar, column_op(scheme, one, other), 1);
    }
    self->cigar = cigar;
    self->value = value;
}

adiag_status traceback_cross(traceback *self, const h_grid *kept, adiag_error *error)
{
    const scoring_scheme *scheme = self->dp->call->work->scheme;
    const dp_region *part = &kept->part;
    TRY(cigar_reserve(&self->cigar, &self->dp->spaces->runs,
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
    workspace *space = self->dp->spaces;
    TRY(cigar_reserve(&self->cigar, &space->runs, 1, error));
    *result = (path){.score = self->end.score,
                     .query_end = self->end.at[ROWS],
                     .target_end = self->end.at[COLUMNS]};
    return cigar_finish(&self->cigar, self->dp->call->work->scheme, &space->cigars, result, error);
}
