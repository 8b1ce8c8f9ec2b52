/* Fills one tile of one pair, a column at a time, in the striped layout of Farrar (2007). Each lane
 * takes a run of rows, so a column of 12 rows in 4 lanes is 3 vectors:
 *
 *             lane 0   1   2   3
 *     vector 0     1   4   7  10
 *     vector 1     2   5   8  11
 *     vector 2     3   6   9  12
 *
 * A pass down the vectors finds the vertical gaps inside each lane. In place of Farrar's lazy-F
 * loop, a prefix scan over the lanes (Daily 2016) finds the carry: the F that enters each lane from
 * above. The column is not mended. Its readers take H = max(stored, carry - vector * extend). */
#include "cpu/kernels/simd.h"

enum { SCAN_STEPS = 6 };

typedef struct lane_costs {
    vec first, further; /* a gap's letters: open + extend, and extend */
    vec lowest;         /* in local mode, this stands for 0 */
} lane_costs;

INLINE lane_costs constants_of(int bytes, const score_tables *scores)
{
    const scoring_scheme *scheme = scores->scheme;
    return (lane_costs){vec_splat(bytes, scheme->open + scheme->extend),
                        vec_splat(bytes, scheme->extend),
                        vec_splat(bytes, scores->tiles[bytes].lowest)};
}

INLINE bool wraps(int bytes)
{
    return WRAPS || bytes == 4;
}

/* A diagonal move, which never leads below the lowest value. */
INLINE vec move(int bytes, lane_costs given, vec h, vec score)
{
    return wraps(bytes) ? vec_max(bytes, vec_plus(bytes, h, score), given.lowest)
                        : vec_saturated_plus(bytes, h, score);
}

/* The result may lie in the margin under the lowest value, but `value` must not. */
INLINE vec charge(int bytes, vec value, vec cost)
{
    return wraps(bytes) ? vec_minus(bytes, value, cost) : vec_saturated_minus(bytes, value, cost);
}

/* One cell's H, from the diagonal move into it and the H of its neighbour in the outer loop.
 * `outer` and `inner` hold the best start for a gap along each loop (see boundary_cell).
 *
 * An inner gap opens only from a diagonal move, which keeps the chain from one cell to the next two
 * instructions long. No H changes by it: where an inner gap follows an outer one, the two in the
 * other order score the same. */
INLINE vec cell(int bytes, lane_costs given, vec diagonal, vec neighbour, vec *outer, vec *inner)
{
    const vec start = vec_max(bytes, *outer, neighbour);
    const vec gapped = charge(bytes, vec_max(bytes, start, *inner), given.first);
    *outer = charge(bytes, start, given.further);
    *inner = vec_max(bytes, charge(bytes, *inner, given.further), diagonal);
    return vec_max(bytes, diagonal, gapped);
}

/* A cost too large for a lane, in two halves. */
typedef struct long_cost {
    vec half, rest;
} long_cost;

typedef struct stripes {
    lane_costs given;
    vec open;
    long_cost to_last_row, over_lanes[SCAN_STEPS];
    vec carry;     /* the column's, without a wait for memory */
    size_t height; /* vectors in a column; its carry follows them */
    vec *letters, *gaps, *profile;
    vec *column, *spare;
    uint32_t profiled; /* the target codes whose scores are in the profile */
} stripes;

/* What a pass down a column takes from one vector to the next. */
typedef struct column_pass {
    const vec *previous, *scores;
    vec *column, *gaps;
    lane_costs given;
    vec diagonal, carry, down, best;
} column_pass;

INLINE long_cost extension_by(int bytes, const score_tables *scores, size_t rows)
{
    const int64_t cost = MIN((int64_t)rows * scores->scheme->extend, scores->tiles[bytes].range);
    return (long_cost){vec_splat(bytes, (int32_t)(cost / 2)),
                       vec_splat(bytes, (int32_t)(cost - cost / 2))};
}

/* Subtracts from any value, stopping at the lowest or somewhere under it. */
INLINE vec drain(int bytes, vec value, vec cost)
{
    if (bytes < 4)
        return vec_saturated_minus(bytes, value, cost);
    const vec least = vec_plus(bytes, vec_splat(bytes, -SCHEME_MAX_SCORE), cost);
    return vec_minus(bytes, vec_max(bytes, value, least), cost);
}

INLINE vec pay(int bytes, vec value, long_cost cost)
{
    return drain(bytes, drain(bytes, value, cost.half), cost.rest);
}

INLINE void lane_set(int bytes, vec *lanes, size_t index, int32_t value)
{
    if (bytes == 1)
        ((int8_t *)lanes)[index] = (int8_t)value;
    else if (bytes == 2)
        ((lane_16 *)lanes)[index] = (int16_t)value;
    else
        ((lane_32 *)lanes)[index] = value;
}

INLINE void lay_out(int bytes, const dp_tile *self, stripes *work)
{
    const scoring_scheme *scheme = self->scores->scheme;
    const size_t height = DIVIDE_UP((size_t)self->size[ROWS], (size_t)(VECTOR / bytes));
    work->height = height;
    work->spare = self->scratch;
    work->column = work->spare + (height + 1) * (size_t)(self->keep ? self->size[COLUMNS] : 1);
    work->letters = work->column + height + 1;
    work->gaps = work->letters + height;
    work->profile = work->gaps + height;
    work->profiled = 0;
    work->given = constants_of(bytes, self->scores);
    work->carry = work->given.lowest;
    work->open = vec_splat(bytes, scheme->open);
    work->to_last_row = extension_by(bytes, self->scores, height - 1);
    for (int step = 0; bytes << step < VECTOR; step++)
        work->over_lanes[step] = extension_by(bytes, self->scores, height << step);
}

INLINE void read_left(int bytes, const dp_tile *self, const stripes *work)
{
    const size_t lanes = (size_t)(VECTOR / bytes), height = work->height;
    const size_t rows = (size_t)self->size[ROWS];
    const uint8_t *query = self->letters[ROWS];
    const boundary_cell *left = self->left + 1;
    const int32_t offset = self->offset;
    vec *letters = work->letters, *column = work->column, *gaps = work->gaps;
    for (size_t step = 0; step < height; step++) {
        letters[step] = vec_splat(1, PADDING);
        column[step] = gaps[step] = work->given.lowest;
        for (size_t row = step, at = step * lanes; row < rows; row += height, at++) {
            lane_set(bytes, letters, at, query[row] * 0x01010101);
            lane_set(bytes, column, at, left[row].h - offset);
            lane_set(bytes, gaps, at, left[row].gap - offset);
        }
    }
    column[height] = work->carry;
}

INLINE void write_right(int bytes, const dp_tile *self, const stripes *work)
{
    const size_t height = work->height, rows = (size_t)self->size[ROWS];
    const int32_t offset = self->offset;
    boundary_cell *right = self->right + 1;
    vec carry = work->carry;
    for (size_t step = 0; step < height; step++) {
        const vec h = vec_max(bytes, work->column[step], carry);
        const vec gap = vec_max(bytes, work->gaps[step], h);
        carry = drain(bytes, carry, work->given.further);
        for (size_t row = step, lane = 0; row < rows; row += height, lane++)
            right[row] = (boundary_cell){lane_get(bytes, &h, lane) + offset,
                                         lane_get(bytes, &gap, lane) + offset};
    }
}

INLINE const vec *scores_against(int bytes, const score_tables *scores, stripes *work, uint8_t code)
{
    vec *profile = work->profile + code * work->height;
    if (__builtin_expect(!(work->profiled >> code & 1), 0)) {
        work->profiled |= 1U << code;
        const vec skew = vec_splat(bytes, 2 * scores->scheme->extend);
        for (size_t step = 0; step < work->height; step++)
            profile[step] = vec_minus(
                bytes, vec_scores(bytes, &scores->of[COLUMNS][code], work->letters[step]), skew);
    }
    return profile;
}

INLINE void descend(int bytes, column_pass *pass, size_t step, bool carrying)
{
    vec left = pass->previous[step], across = pass->gaps[step];
    if (carrying) {
        left = vec_max(bytes, left, pass->carry);
        pass->carry = charge(bytes, pass->carry, pass->given.further);
    }
    const vec diagonal = move(bytes, pass->given, pass->diagonal, pass->scores[step]);
    pass->column[step] = cell(bytes, pass->given, diagonal, left, &across, &pass->down);
    pass->gaps[step] = across;
    pass->best = vec_max(bytes, pass->best, diagonal);
    pass->diagonal = left;
}

/* Lifts the carry out of the margin, to last for another run of vectors. */
INLINE void lift_carry(int bytes, column_pass *pass)
{
    if (wraps(bytes))
        pass->carry = vec_max(bytes, pass->carry, pass->given.lowest);
}

/* Once the carry is no better than a gap opened in the lane, it stays so. */
INLINE void descend_column(int bytes, column_pass *pass, size_t height, vec open)
{
    lift_carry(bytes, pass);
    size_t step = 0;
    for (; step < height % CARRY_RUN; step++)
        descend(bytes, pass, step, true);
    while (step < height) {
        lift_carry(bytes, pass);
        UNROLL(8)
        for (size_t run = 0; run < CARRY_RUN; run++)
            descend(bytes, pass, step + run, true);
        step += CARRY_RUN;
        const vec opened =
            vec_max(bytes, drain(bytes, pass->previous[step], open), pass->given.lowest);
        if (!vec_any_greater(bytes, pass->carry, opened))
            break;
    }
    for (; step < height; step += CARRY_RUN) {
        UNROLL(8)
        for (size_t run = 0; run < CARRY_RUN; run++)
            descend(bytes, pass, step + run, false);
    }
}

/* From the best gap start inside each lane, the best in it or any lane above. */
INLINE vec scan_lanes(int bytes, const stripes *work, vec starts)
{
    const vec lowest = work->given.lowest;
    const vec next = pay(bytes, vec_shift(starts, lowest, bytes), work->over_lanes[0]);
    if (!vec_any_greater(bytes, next, starts))
        return starts;
    starts = vec_max(bytes, starts, next);
    UNROLL(6)
    for (int step = 1; bytes << step < VECTOR; step++)
        starts =
            vec_max(bytes, starts,
                    pay(bytes, vec_shift(starts, lowest, bytes << step), work->over_lanes[step]));
    return starts;
}

/* The first row that holds `value`, counted from 1. */
INLINE int32_t row_of(int bytes, const vec *column, size_t height, int32_t value)
{
    vec highest = column[0];
    for (size_t step = 1; step < height; step++)
        highest = vec_max(bytes, highest, column[step]);
    size_t lane = 0, step = 0;
    while (lane_get(bytes, &highest, lane) < value)
        lane++;
    while (lane_get(bytes, column + step, lane) < value)
        step++;
    return (int32_t)(lane * height + step + 1);
}

/* Fills the column after work->column into `column`, which may be the same. */
INLINE vec fill_column(int bytes, const dp_tile *self, stripes *work, int32_t index, vec *column)
{
    const size_t height = work->height;
    const vec lowest = work->given.lowest, carry = work->carry;
    const vec last_rows =
        vec_max(bytes, work->column[height - 1], pay(bytes, carry, work->to_last_row));
    const vec corner = vec_splat(bytes, self->top[index].h - self->offset);
    const vec above = vec_splat(bytes, self->top[index + 1].gap - self->offset);
    column_pass pass = {
        .previous = work->column,
        .scores = scores_against(bytes, self->scores, work, self->letters[COLUMNS][index]),
        .column = column,
        .gaps = work->gaps,
        .given = work->given,
        .diagonal = vec_shift(last_rows, corner, bytes),
        .carry = carry,
        .down = vec_shift(lowest, above, bytes),
        .best = lowest};
    descend_column(bytes, &pass, height, work->open);
    const vec starts = scan_lanes(bytes, work, pass.down);
    column[height] = work->carry =
        charge(bytes, vec_shift(starts, lowest, bytes), work->given.first);
    self->bottom[index + 1].gap = last_lane(bytes, starts) + self->offset;
    work->column = column;
    return pass.best;
}

INLINE int32_t fill_tile(int bytes, const dp_tile *self, end_cell *peak)
{
    stripes work;
    lay_out(bytes, self, &work);
    read_left(bytes, self, &work);
    const scoring_scheme *scheme = self->scores->scheme;
    const size_t last_row = (size_t)self->size[ROWS] - 1;
    const size_t last_step = last_row % work.height, lane = last_row / work.height;
    const int64_t last_cost = (int64_t)last_step * scheme->extend;
    const lane_limits limits = self->scores->tiles[bytes];
    const int32_t safe = limits.highest - (self->keep || bytes == 4 ? 0 : scheme->highest);
    const int64_t to_beat = (int64_t)peak->score - self->offset;
    int32_t record = (int32_t)MAX(MIN(to_beat, limits.highest), limits.lowest), done = 0;
    vec alarm = vec_splat(bytes, MIN(record, safe));
    const vec *record_column = NULL;

    for (bool fits = true; fits && done < self->size[COLUMNS];) {
        vec *column = work.column;
        if (self->keep) {
            column = work.spare + (size_t)done * (work.height + 1);
        } else if (record_column && column == record_column) {
            column = work.spare;
            work.spare = work.column;
        }
        const vec best = fill_column(bytes, self, &work, done++, column);
        const int64_t own = lane_get(bytes, column + last_step, lane);
        const int64_t carried = lane_get(bytes, column + work.height, lane) - last_cost;
        self->bottom[done].h = (int32_t)MAX(own, carried) + self->offset;
        fits = !self->watches_bottom ||
               self->bottom[done].h < live_score(&self->goal, self->size[ROWS], done);
        if (!vec_any_greater(bytes, best, alarm))
            continue;
        const int32_t highest = highest_lane(bytes, best);
        fits &= highest <= safe;
        if (highest > record) {
            record = highest;
            record_column = column;
            peak->at[COLUMNS] = done;
            alarm = vec_splat(bytes, MIN(record, safe));
        }
    }
    if (record_column) {
        peak->score = record + self->offset;
        peak->at[ROWS] = row_of(bytes, record_column, work.height, record);
    }
    write_right(bytes, self, &work);
    return done;
}

int32_t KERNEL(fill_tile)(dp_tile *self)
{
    const dp_tile copy = *self; /* which no store through a vector can alias */
    return copy.bytes == 1   ? fill_tile(1, &copy, &self->peak)
           : copy.bytes == 2 ? fill_tile(2, &copy, &self->peak)
                             : fill_tile(4, &copy, &self->peak);
}

/* Plain C, but here the compiler may use this instruction set for it. */
interval KERNEL(raise_line)(boundary_cell *cells, int32_t last, int32_t floor)
{
    lane_32 *values = (lane_32 *)cells;
    int32_t low = INT32_MAX, high = floor;
    for (size_t k = 0; k < 2 * ((size_t)last + 1); k++) {
        const int32_t value = MAX(values[k], floor);
        values[k] = value;
        low = MIN(low, value);
        high = MAX(high, value);
    }
    return (interval){low, high};
}

/* The carries are pooled like the rest, since each row takes the same cost from all of them. */
void KERNEL(pool_columns)(const h_grid *kept, int32_t first, int32_t count)
{
    vec *pooled = (vec *)(kept->cells + (size_t)first * kept->stride);
    const size_t vectors = kept->stride / VECTOR;
    const int bytes = kept->bytes;
    for (size_t column = 1; column < (size_t)count; column++)
        for (size_t step = 0; step < vectors; step++)
            pooled[step] = vec_max(bytes, pooled[step], pooled[column * vectors + step]);
}
