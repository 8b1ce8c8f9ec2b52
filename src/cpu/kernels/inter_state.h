/* What a group keeps in memory between passes. inter_sequence.c explains the skew. */
#ifndef CPU_KERNELS_INTER_STATE_H
#define CPU_KERNELS_INTER_STATE_H

#include "cpu/kernels/simd.h"

/* What the cells of one skew share. */
typedef struct skew_level {
    vec skew, floor;
    vec opens_floor; /* the H from which a gap opens at the floor, or the top of the lane */
    vec best_gap;    /* into the cells of odd columns, so far */
} skew_level;
_Static_assert(sizeof(skew_level) == VECTORS_PER_SKEW * sizeof(vec), "kernels.h tells the size");

/* What a row takes from one block to the next, in the skew of the block that it left. */
typedef struct row_state {
    vec corner; /* the last H of the row above */
    vec gap;
} row_state;

/* The parts of a group's state. */
typedef struct group_layout {
    skew_level *levels;
    row_state *states; /* and one more, for its corner */
    union {
        vec *keys;
        size_t *offsets; /* bytes to a row's scores in the pass's profile */
    };
    /* Only when the scores are mixed: */
    vec *scores;       /* a block for each row */
    uint8_t *profiles; /* by byte of a vector, then by target code with padding last, then by row */
    size_t rows, codes;
} group_layout;

INLINE group_layout layout_of(const lane_group *self)
{
    group_layout parts = {.levels = self->state,
                          .rows = ROUND_UP((size_t)self->whole.end[ROWS] + 1, VECTOR),
                          .codes = (size_t)self->scores->codes + 1};
    parts.states = (row_state *)(parts.levels + SKEWS);
    parts.keys = (vec *)(parts.states + parts.rows);
    if (self->source == MIXED) {
        parts.scores = parts.keys + parts.rows;
        parts.profiles = (uint8_t *)(parts.scores + parts.rows * BLOCK);
    }
    return parts;
}

#endif
