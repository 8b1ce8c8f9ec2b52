/* The inter-sequence fill with one E and one F for each block of a row's columns:
 *
 *                    down       down
 *                     v          v           A pass goes down the rows with a whole stretch,
 *        left  ->  | h h h h | h h h h |     so that its blocks' chains of dependent operations
 *                     v          v           hide each other.
 *
 * A cell then takes a sum and two maxima, and a block nine operations more. The lanes wrap. */
#include "cpu/kernels/inter_state.h"

/* A block of the last row filled. A cell's H is the higher of its diagonal move and the gap. */
typedef struct coarse_block {
    vec diagonals[COARSEST_BLOCK], gap, down;
} coarse_block;

/* Moves a block down a row, and `left` on to the next block. Returns the row's highest H. */
INLINE vec fill_block(int width, coarse_block *self, row_state *left, const vec *scores,
                      int32_t open, int32_t extend, vec floor)
{
    vec *cells = self->diagonals, tops[COARSEST_BLOCK];
    const vec corner = left->corner;
    left->corner = spare_max(1, true, cells[width - 1], self->gap);
    UNROLL(8)
    for (int k = width - 1; k >= 0; k--)
        tops[k] = cells[k] =
            vec_plus(1, k ? spare_max(1, k == 4, cells[k - 1], self->gap) : corner, scores[k]);
    tops[0] = vec_max(1, tops[0], self->down);
    UNROLL(8)
    for (int k = 0; k < width - 1; k++) /* a tree, for a short chain from row to row */
        tops[k] = vec_max(1, tops[2 * k % width], tops[(2 * k + 1) % width]);
    const vec top = tops[width - 2], opened = vec_minus(1, top, vec_splat(1, open + extend));
    self->gap = vec_max(1, spare_max(1, true, self->down, left->gap), opened);
    const vec extended = spare_max(1, true, vec_minus(1, self->down, vec_splat(1, extend)), floor);
    self->down = vec_max(1, extended, opened);
    left->gap = vec_max(1, vec_minus(1, left->gap, vec_splat(1, width * extend)), opened);
    return top;
}

INLINE vec fill_stretch(int width, const coarse_group *self, const vec letters[STRETCH], vec floor)
{
    const int32_t open = self->scores->scheme->open, extend = self->scores->scheme->extend;
    const vec bonus = vec_splat(1, self->bonus);
    vec profile[SCHEME_CODES][STRETCH], peak = floor;
    coarse_block blocks[STRETCH / FINEST_BLOCK];
    UNROLL(16)
    for (int k = 0; k < STRETCH; k++) {
        const vec added = vec_splat(1, (k ? 0 : self->bonus) - 2 * extend);
        for (int32_t code = 0; code < self->scores->codes; code++)
            profile[code][k] =
                vec_plus(1, vec_scores(1, &self->scores->of[ROWS][code], letters[k]), added);
        coarse_block *own = &blocks[k / width];
        own->diagonals[k % width] = own->gap = own->down = floor;
    }
    row_state *state = self->state;
    for (const uint8_t *row = self->query, *end = row + self->rows; row < end; row++, state++) {
        const vec *scores = profile[*row];
        OPAQUE(scores);
        row_state left = *state;
        UNROLL(4)
        for (int k = 0; k < STRETCH; k += width)
            peak = vec_max(
                1, peak,
                fill_block(width, &blocks[k / width], &left, scores + k, open, extend, floor));
        *state = (row_state){.corner = left.corner, .gap = vec_plus(1, left.gap, bonus)};
    }
    return peak;
}

bool KERNEL(fill_coarse)(coarse_group *self, size_t column)
{
    const int32_t lowest = self->scores->coarse.lowest;
    const vec floor = vec_splat(1, lowest);
    vec letters[STRETCH];
    if (column == 0)
        memset(self->state, lowest, coarse_state_bytes(self->rows, VECTOR));
    transpose(self->letters, column, letters, 1);
    const vec peak = self->block == FINEST_BLOCK
                         ? fill_stretch(FINEST_BLOCK, self, letters, floor)
                         : fill_stretch(COARSEST_BLOCK, self, letters, floor);
    *(vec *)self->peak = vec_minus(1, peak, floor);
    return vec_any_greater(1, peak, vec_splat(1, lowest + self->least - 1));
}
