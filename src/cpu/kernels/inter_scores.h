/* Brings each lane's letters and substitution scores into a group's vectors. */
#ifndef CPU_KERNELS_INTER_SCORES_H
#define CPU_KERNELS_INTER_SCORES_H

#include "cpu/kernels/inter_state.h"

#include <string.h>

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
    const score_planes *scores = self->scores->groups.of[COLUMNS];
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
        parts.keys[row] = vec_translate(self->scores->groups.keys[ROWS], letters[row % STRETCH]);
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
                block[k] = vec_scores(bytes, &scores->groups.of[ROWS][line], letters[k]);
        block[0] = vec_plus(bytes, block[0], over_block);
    }
    return profile;
}

#endif
