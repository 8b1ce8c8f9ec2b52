/* What a group keeps in memory between passes, and how each lane's letters and substitution scores
 * get there. inter_sequence.c explains the skew. */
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

/* Byte b of out[k * stride] becomes starts[b][offset + k], for a stretch of k. */
INLINE void transpose(const uint8_t *const starts[VECTOR], size_t offset, vec *out, size_t stride)
{
    /* Four perfect shuffles do it. Each half of the result comes from one half of the first. */
    UNROLL(2)
    for (size_t half = 0; half < 2; half++) {
        vec part[STRETCH / 2], zipped[STRETCH / 2];
        UNROLL(8)
        for (size_t k = 0; k < STRETCH / 2; k++) {
            const vec one = vec_join(starts + k, offset);
            const vec other = vec_join(starts + k + STRETCH / 2, offset);
            part[k] = half ? vec_zip_high(one, other) : vec_zip_low(one, other);
        }
        UNROLL(3)
        for (int round = 0; round < 3; round++) {
            UNROLL(4)
            for (size_t k = 0; k < STRETCH / 4; k++) {
                zipped[2 * k] = vec_zip_low(part[k], part[k + STRETCH / 4]);
                zipped[2 * k + 1] = vec_zip_high(part[k], part[k + STRETCH / 4]);
            }
            UNROLL(8)
            for (size_t k = 0; k < STRETCH / 2; k++)
                part[k] = zipped[k];
        }
        UNROLL(8)
        for (size_t k = 0; k < STRETCH / 2; k++)
            out[(half * STRETCH / 2 + k) * stride] = part[k];
    }
}

/* Points to `count` letters of a lane from `from` on, in `copy` if they need padding. */
INLINE const uint8_t *letters_of(const lane_group *self, int axis, int lane, int32_t from,
                                 int32_t count, uint8_t *copy)
{
    const int32_t left = lane < self->count ? self->lengths[axis][lane] - from : 0;
    if (left >= count) {
        __builtin_prefetch(self->letters[axis][lane] + MIN(from + 64, from + left));
        return self->letters[axis][lane] + from;
    }
    memset(copy, PADDING, (size_t)count);
    if (left > 0)
        memcpy(copy, self->letters[axis][lane] + from, (size_t)left);
    return copy;
}

/* Gathers a stretch of each lane's sequence: letters[k] holds those at from + k. */
static inline void gather(const lane_group *self, int axis, int32_t from, vec letters[STRETCH])
{
    uint8_t copies[VECTOR][STRETCH];
    const uint8_t *starts[VECTOR];
    for (int lane = 0, slot = 0; slot < VECTOR; lane++, slot += self->bytes)
        starts[slot] = starts[slot + self->bytes - 1] =
            letters_of(self, axis, lane, from, STRETCH, copies[lane]);
    transpose(starts, 0, letters, 1);
}

static inline void profile_lanes(const lane_group *self)
{
    const group_layout mix = layout_of(self);
    const score_planes *scores = self->scores->of[COLUMNS];
    for (int slot = 0; slot < VECTOR; slot++) {
        const int lane = slot / self->bytes, byte = slot % self->bytes;
        uint8_t *profile = mix.profiles + (size_t)slot * mix.codes * mix.rows;
        for (size_t row = 0; row < mix.rows; row += VECTOR) {
            uint8_t copy[VECTOR];
            vec letters;
            memcpy(&letters, letters_of(self, ROWS, lane, (int32_t)row, VECTOR, copy), VECTOR);
            for (size_t code = 0; code < mix.codes; code++)
                *(vec *)(profile + code * mix.rows + row) =
                    vec_translate(scores[code].planes[byte], letters);
        }
    }
}

static inline vec *mix_scores(const lane_group *self, const vec letters[BLOCK])
{
    const group_layout mix = layout_of(self);
    const size_t top = (size_t)(self->rows.first - 1) / STRETCH * STRETCH,
                 rows = (size_t)self->rows.last;
    for (size_t k = 0; k < BLOCK; k++) {
        const uint8_t *codes = (const uint8_t *)&letters[k], *starts[VECTOR];
        for (size_t slot = 0; slot < VECTOR; slot++)
            starts[slot] =
                mix.profiles + (slot * mix.codes + MIN(codes[slot], mix.codes - 1)) * mix.rows;
        for (size_t row = top; row < rows; row += STRETCH)
            transpose(starts, row, mix.scores + row * BLOCK + k, BLOCK);
    }
    return mix.scores;
}

static inline void prepare_rows(const lane_group *self)
{
    const group_layout parts = layout_of(self);
    vec letters[STRETCH];
    for (int32_t row = 0; row < self->whole.end[ROWS]; row++) {
        if (self->source != KEYS) {
            const int32_t line = self->source == MIXED ? row : self->letters[ROWS][0][row];
            parts.offsets[row] = (size_t)line * BLOCK * VECTOR;
            continue;
        }
        if (row % STRETCH == 0)
            gather(self, ROWS, row, letters);
        parts.keys[row] = vec_translate(self->scores->keys[ROWS], letters[row % STRETCH]);
    }
    if (self->source == MIXED)
        profile_lanes(self);
}

/* Returns the profile, which is in `by_code` if there is one query. */
INLINE const vec *profile_block(int bytes, const lane_group *self, const vec letters[BLOCK],
                                vec over_block, vec *by_code)
{
    const score_tables *scores = self->scores;
    const bool mixed = self->source == MIXED;
    vec *profile = mixed ? mix_scores(self, letters) : by_code;
    for (int32_t line = mixed ? self->rows.first - 1 : 0;
         line < (mixed ? self->rows.last : scores->codes); line++) {
        vec *block = profile + (size_t)line * BLOCK;
        UNROLL(8)
        for (size_t k = 0; k < BLOCK; k++)
            if (!mixed)
                block[k] = vec_scores(bytes, &scores->of[ROWS][line], letters[k]);
        block[0] = vec_plus(bytes, block[0], over_block);
    }
    return profile;
}

#endif
