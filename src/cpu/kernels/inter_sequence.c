/* Fills a group of pairs, one to a lane, as in SWIPE (Rognes 2011):
 *
 *              block     block
 *            | 0 1 2 3 | 0 1 2 3 |     A pass goes down the rows with a block of columns in
 *     period | 1 2 3 4 | 1 2 3 4 |     registers. Between passes, only the block's last column
 *            | 2 3 4 5 | 2 3 4 5 |     is in memory.
 *            v 0 1 2 3 v 0 1 2 3 v
 *
 * Unlike there, a cell holds H' = H + skew, the skew being the number above times `extend`. So
 *
 *     E' = max(E' left, H' left - open)     H' = max(H' diagonal + s + 2 * extend, E', F')
 *
 * and a gap pays for its letters only where the skew starts afresh, which keeps it within 8 bits.
 *
 * The floor and the running maximum are each done once for two cells. Even columns raise the gaps
 * that they open to the floor, which so reaches the cells below and to the right. Odd columns
 * record max(E, F), which is H - open - extend for the best cell above or to the left. A raised gap
 * reads as H = floor + open + extend, so the record serves only once every lane has scored that
 * much.
 *
 * A stretch may fill only some rows. The cells around those are then at the floor.
 *
 * Lanes are padded to the longest query and target. Padding lies below and to the right of a pair's
 * own cells, so it cannot change them, and it never scores above them. */
#include "cpu/kernels/inter_state.h"

/* What a pass takes from one row to the next. */
typedef struct block_pass {
    vec above[BLOCK], down[BLOCK], best;
    vec keys[BLOCK], keyed;
    vec open, over_block, over_period;
    const vec *profile; /* a block of scores for each query code, or for each row */
} block_pass;

/* Where a pass leaves its H. With no steps, that is one vector which nobody reads. */
typedef struct h_store {
    vec *cells;
    size_t row_step, column_step;
} h_store;

/* The H on a border, skewed. Padding may lie deeper than a lane can hold. */
INLINE int32_t border(int bytes, const lane_group *self, int axis, int32_t position, int32_t steps)
{
    const int64_t value = (int64_t)boundary_at(&self->whole.sides[axis], position).h - self->offset;
    return (int32_t)MAX(value, self->scores->groups[bytes].lowest) +
           steps * self->scores->scheme->extend;
}

/* The same for a cell that was skipped. */
INLINE int32_t skipped(int bytes, const lane_group *self, int32_t steps)
{
    return self->scores->groups[bytes].lowest + steps * self->scores->scheme->extend;
}

INLINE vec widen(const lane_group *self, const void *narrow)
{
    const int8_t *values = (const int8_t *)narrow + self->first_lane;
    const int32_t shift = self->narrow->offset - self->offset;
    vec wide = {0};
    for (int lane = 0; lane < VECTOR / 2; lane++)
        ((lane_16 *)&wide)[lane] = (int16_t)(values[lane] + shift);
    return wide;
}

/* The H that the floor can be mistaken for. */
INLINE int32_t false_peak(int bytes, const score_tables *scores)
{
    const int32_t gap = scores->scheme->open + scores->scheme->extend;
    return MIN(scores->groups[bytes].lowest + gap, bytes == 1 ? INT8_MAX : INT16_MAX);
}

INLINE void start_from_border(int bytes, lane_group *self)
{
    const score_tables *scores = self->scores;
    row_state *states = layout_of(self).states;
    for (int32_t row = 0; row < self->rows.last; row++) {
        const int32_t steps = (row & (scores->period - 1)) + BLOCK - 1;
        states[row].corner = vec_splat(bytes, border(bytes, self, ROWS, row, steps - 1));
        states[row].gap =
            vec_splat(bytes, border(bytes, self, ROWS, row + 1, steps) - scores->scheme->open);
    }
    /* Low peaks matter only to a local pair. */
    vec *peak = (vec *)self->peak;
    const vec lowest = vec_splat(bytes, scores->groups[bytes].lowest);
    *peak = vec_splat(bytes, false_peak(bytes, scores));
    if (scores->scheme->local)
        memcpy(peak, &lowest, (size_t)self->count * (size_t)bytes);
}

static void start_from_narrow(lane_group *self)
{
    row_state *states = layout_of(self).states;
    const row_state *earlier = layout_of(self->narrow).states;
    for (int32_t row = 0; row <= self->rows_before; row++)
        states[row] =
            (row_state){widen(self, &earlier[row].corner),
                        row < self->rows_before ? widen(self, &earlier[row].gap) : vec_splat(2, 0)};
    *(vec *)self->peak = widen(self, self->narrow->peak);
}

/* Starts the rows that the stretch before left out. The first has its corner from there. */
INLINE void add_rows(int bytes, const lane_group *self)
{
    row_state *states = layout_of(self).states;
    for (int32_t row = self->rows_before; row < self->rows.last; row++) {
        const int32_t steps = (row & (self->scores->period - 1)) + BLOCK - 1;
        if (row > self->rows_before)
            states[row].corner = vec_splat(bytes, skipped(bytes, self, steps - 1));
        states[row].gap =
            vec_splat(bytes, skipped(bytes, self, steps) - self->scores->scheme->open);
    }
}

INLINE void start(int bytes, lane_group *self)
{
    const score_tables *scores = self->scores;
    skew_level *levels = layout_of(self).levels;
    for (int32_t steps = 0; steps < SKEWS; steps++) {
        const int32_t skew = steps * scores->scheme->extend;
        const vec floor = vec_splat(bytes, scores->groups[bytes].lowest + skew);
        levels[steps] = (skew_level){
            vec_splat(bytes, skew), floor,
            vec_saturated_plus(bytes, floor, vec_splat(bytes, scores->scheme->open)), floor};
    }
    if (self->narrow)
        start_from_narrow(self);
    else
        start_from_border(bytes, self);
    prepare_rows(self);
}

/* Where one port does all maxima, these steps use masks and so keep a second port as busy. */
#ifdef ONE_PORT_FOR_MAXIMA
INLINE vec open_above_floor(int bytes, vec h, vec open, const skew_level *next)
{
    return vec_minus_by_mask(bytes, h, open, next->opens_floor, next->floor);
}

INLINE void record_gap(int bytes, skew_level *own, vec gap)
{
    vec_raise_by_mask(bytes, &own->best_gap, gap);
}
#else
INLINE vec open_above_floor(int bytes, vec h, vec open, const skew_level *next)
{
    return vec_max(bytes, vec_minus(bytes, h, open), next->floor);
}

INLINE void record_gap(int bytes, skew_level *own, vec gap)
{
    own->best_gap = vec_max(bytes, gap, own->best_gap);
}
#endif

/* A row's place in the state. */
typedef struct row_place {
    skew_level *levels; /* from that of its first cell */
    row_state *state;
    const vec *key;
    const size_t *offset;
} row_place;

INLINE row_place rows_on(row_place from, size_t rows)
{
    return (row_place){from.levels + rows, from.state + rows, from.key + rows, from.offset + rows};
}

/* Without a store, peaks are left in the levels. */
INLINE void fill_row(int bytes, bool keyed, row_place row, block_pass *block, h_store *kept)
{
    skew_level *levels = row.levels;
    row_state *state = row.state;
    const vec *scores = keyed ? NULL : (const vec *)((const char *)block->profile + *row.offset);
    if (!keyed)
        OPAQUE(scores);
    const vec key = keyed ? *row.key : block->keyed;
    vec diagonals[BLOCK];
    UNROLL(8)
    for (size_t k = 0; k < BLOCK; k++) {
        const vec score = keyed ? vec_pick(block->keyed, key ^ block->keys[k]) : scores[k];
        diagonals[k] = vec_plus(bytes, k ? block->above[k - 1] : state->corner, score);
    }
    if (keyed) /* a profile's first column allows for this */
        diagonals[0] = vec_plus(bytes, diagonals[0], block->over_block);
    state->corner = block->above[BLOCK - 1];
    vec across = vec_plus(bytes, block->over_block, state->gap);
    UNROLL(8)
    for (size_t k = 0; k < BLOCK; k++) {
        /* A gap down need not open from one across: in the other order, the two score the same.
         * Leaving it out shortens the chain from one cell to the next. */
        const bool records = k % 2 && !kept;
        const vec gap = records ? vec_max(bytes, block->down[k], across) : block->down[k];
        const vec source = vec_max(bytes, diagonals[k], gap);
        const vec h = records ? source : vec_max(bytes, source, across);
        const vec opened = k % 2 ? vec_minus(bytes, source, block->open)
                                 : open_above_floor(bytes, source, block->open, &levels[k + 1]);
        if (records)
            record_gap(bytes, &levels[k], gap);
        /* The shuffles for keys fill the second port by themselves. */
        block->down[k] = spare_max(bytes, !keyed && k % 4 == 1, block->down[k], opened);
        across = vec_max(bytes, across, opened);
        block->above[k] = h;
        if (kept) {
            const vec plain = vec_minus(bytes, h, levels[k].skew);
            block->best = spare_max(bytes, !keyed, plain, block->best);
            kept->cells[k * kept->column_step] = plain;
            /* The next pass's, since a whole matrix may outgrow the second cache. */
            __builtin_prefetch(&kept->cells[(k + BLOCK) * kept->column_step], 1, 2);
        }
    }
    state->gap = across;
    if (kept)
        kept->cells += kept->row_step;
}

INLINE void fill_rows(int bytes, bool keyed, const lane_group *self, size_t row, size_t end,
                      block_pass *block, h_store *kept)
{
    const group_layout parts = layout_of(self);
    const size_t mask = (size_t)self->scores->period - 1;
    while (row < end) {
        const size_t stop = MIN(end, (row | mask) + 1);
        row_place at = {parts.levels + (row & mask), parts.states + row, parts.keys + row,
                        parts.offsets + row};
        for (; row + 1 < stop; row += 2, at = rows_on(at, 2)) {
            OPAQUE(at.levels);
            OPAQUE(at.state);
            fill_row(bytes, keyed, at, block, kept);
            fill_row(bytes, keyed, rows_on(at, 1), block, kept);
        }
        if (row < stop) {
            fill_row(bytes, keyed, at, block, kept);
            row++;
        }
        if (row & mask)
            break;
        UNROLL(8)
        for (size_t k = 0; k < BLOCK; k++) {
            block->above[k] = vec_minus(bytes, block->above[k], block->over_period);
            block->down[k] = vec_minus(bytes, block->down[k], block->over_period);
        }
    }
}

/* The highest H of the first rows, which were filled without a store. */
INLINE vec recorded_peak(int bytes, const lane_group *self, size_t rows, const block_pass *block)
{
    const scoring_scheme *scheme = self->scores->scheme;
    const skew_level *levels = layout_of(self).levels;
    const size_t period = (size_t)self->scores->period;
    vec best = levels->floor;
    for (size_t steps = 1; steps < MIN(rows, period) + BLOCK - 1; steps++)
        best = vec_max(bytes, best, vec_minus(bytes, levels[steps].best_gap, levels[steps].skew));
    best = vec_saturated_plus(bytes, best, vec_splat(bytes, scheme->open + scheme->extend));
    levels += rows & (period - 1);
    UNROLL(4)
    for (size_t k = 1; k < BLOCK; k += 2) /* no cell lies below these */
        best = vec_max(bytes, best, vec_minus(bytes, block->above[k], levels[k - 1].skew));
    return best;
}

INLINE vec fill_block(int bytes, bool keyed, const lane_group *self, int32_t column,
                      const vec letters[BLOCK], vec best)
{
    const score_tables *scores = self->scores;
    const scoring_scheme *scheme = scores->scheme;
    const skew_level *levels = layout_of(self).levels;
    const size_t top = (size_t)self->rows.first - 1, rows = (size_t)self->rows.last;
    const int32_t steps = (int32_t)top & (scores->period - 1);
    vec by_code[SCHEME_CODES * BLOCK], unread;
    block_pass block = {.best = best,
                        .keyed = vec_table(scores->keyed),
                        .open = vec_splat(bytes, scheme->open),
                        .over_block = vec_splat(bytes, -BLOCK * scheme->extend),
                        .over_period = levels[scores->period].skew};
    if (!keyed)
        block.profile = profile_block(bytes, self, letters, block.over_block, by_code);
    UNROLL(8)
    for (int k = 0; k < BLOCK; k++) {
        block.above[k] =
            vec_splat(bytes, top ? skipped(bytes, self, steps + k - 1)
                                 : border(bytes, self, COLUMNS, column + k + 1, k - 1));
        block.down[k] =
            vec_max(bytes, vec_minus(bytes, block.above[k], block.open), levels[steps + k].floor);
        /* A lane's second byte picks from the second half of the table. */
        block.keys[k] = vec_translate(scores->keys[COLUMNS], letters[k]) ^ vec_splat(bytes, 8 << 8);
    }
    size_t first_stored = (size_t)self->first_kept;
    h_store kept = {(vec *)self->kept + (size_t)(column % STRETCH) * self->stride, 1, self->stride};
    if (first_stored > top &&
        vec_any_greater(bytes, vec_splat(bytes, false_peak(bytes, scores)), best)) {
        first_stored = top;
        kept = (h_store){.cells = &unread};
    }
    if (first_stored > top) {
        fill_rows(bytes, keyed, self, top, first_stored, &block, NULL);
        block.best = vec_max(bytes, best, recorded_peak(bytes, self, first_stored, &block));
    }
    fill_rows(bytes, keyed, self, first_stored, rows, &block, &kept);
    layout_of(self).states[rows].corner = block.above[BLOCK - 1];
    return block.best;
}

INLINE bool fill_stretch(int bytes, bool keyed, lane_group *self, int32_t column)
{
    if (column == self->first_column)
        start(bytes, self);
    if (column)
        add_rows(bytes, self);
    vec letters[STRETCH];
    gather(self, COLUMNS, column, letters);
    const vec before = *(const vec *)self->peak;
    vec best = before;
    for (int32_t step = 0; step < STRETCH; step += BLOCK) {
        if (column + step < self->whole.end[COLUMNS])
            best = fill_block(bytes, keyed, self, column + step, letters + step, best);
        *(vec *)self->peaks[step / BLOCK] = best;
    }
    *(vec *)self->peak = best;
    return vec_any_greater(bytes, best, before);
}

bool KERNEL(fill_group)(lane_group *self, int32_t column)
{
    if (self->source == KEYS)
        return self->bytes == 1 ? fill_stretch(1, true, self, column)
                                : fill_stretch(2, true, self, column);
    return self->bytes == 1 ? fill_stretch(1, false, self, column)
                            : fill_stretch(2, false, self, column);
}

/* Plain C, which the compiler turns into a few vectors of 32 bits. */
INLINE bool is_live_row(int bytes, const lane_group *self, const live_test *test, int32_t row)
{
    const vec *cells = &layout_of(self).states[row].corner;
    const int32_t steps = (row & (self->scores->period - 1)) + BLOCK - 2;
    const int32_t shift = self->offset - steps * self->scores->scheme->extend;
    const int32_t up = shift + row * test->rising, down = shift - row * test->falling;
    int32_t live = 0;
    for (size_t lane = 0; lane < (size_t)(VECTOR / bytes); lane++) {
        const int32_t h = lane_get(bytes, cells, lane);
        live |= (row <= test->last_row[lane]) & (h + up >= test->above[lane]) &
                (h + down >= test->below[lane]);
    }
    return live;
}

INLINE interval live_rows(int bytes, const lane_group *self, const live_test *test)
{
    interval live = self->rows;
    while (live.first <= live.last && !is_live_row(bytes, self, test, live.last))
        live.last--;
    while (live.first < live.last && !is_live_row(bytes, self, test, live.first))
        live.first++;
    return is_empty(live) ? EMPTY_INTERVAL : live;
}

interval KERNEL(live_rows)(const lane_group *self, const live_test *test)
{
    return self->bytes == 1 ? live_rows(1, self, test) : live_rows(2, self, test);
}

/* A period at a time, whose states stay in the first cache for all the lanes. */
void KERNEL(read_column)(const lane_group *self, boundary_cell *const lines[])
{
    const int bytes = self->bytes;
    const row_state *states = layout_of(self).states;
    const int32_t extend = self->scores->scheme->extend, period = self->scores->period;
    const int32_t to_gap = self->scores->scheme->open - extend;
    for (int32_t top = (self->rows.first - 1) & -period; top <= self->rows.last; top += period) {
        for (size_t lane = 0; lane < (size_t)self->count; lane++) {
            const int32_t rows = MIN(self->lengths[ROWS][lane], self->rows.last);
            const int32_t first = MAX(top, self->rows.first - 1), end = MIN(top + period, rows + 1);
            int32_t shift = self->offset - (BLOCK - 2 + first - top) * extend;
            boundary_cell *line = lines[lane];
            for (int32_t row = first; row < end; row++, shift -= extend) {
                line[row].h = lane_get(bytes, &states[row].corner, lane) + shift;
                if (row < rows)
                    line[row + 1].gap = lane_get(bytes, &states[row].gap, lane) + shift + to_gap;
            }
            if (first == 0)
                line->gap = line->h;
        }
    }
}
