/* The hash of a word of up to 16 letters. Each letter takes two bits, so no two words of A, C, G
 * and T share a hash. Any other letter is taken for one of these. */
#ifndef CORE_WORD_HASH_H
#define CORE_WORD_HASH_H

#include "base/numbers.h"

#include <stdint.h>
#include <string.h>

/* Two bits for each byte's mask, in a number or a vector whose bytes of `ones` are all 1. */
#define BASE_NUMBERS(masks, ones) \
    ((((masks) >> 1 | (masks) >> 3) & (ones)) | (((masks) >> 1 | (masks) >> 2) & 2 * (ones)))

#define HASH_FACTOR 0x9e3779b1U

/* A word is read as its first eight letters and its last eight, which may overlap. */
typedef struct word_shape {
    uint64_t kept; /* the low half of each byte that lies within the word */
    int32_t second;
} word_shape;

static inline word_shape shape_of(int32_t length)
{
    return (word_shape){0x0f0f0f0f0f0f0f0fULL >> 8 * MAX(8 - length, 0), MAX(length - 8, 0)};
}

static inline uint64_t half_word(word_shape shape, const uint8_t *masks)
{
    uint64_t half = 0;
    memcpy(&half, masks, sizeof half);
    return half & shape.kept;
}

static inline uint32_t hash_word(uint64_t first, uint64_t last)
{
    const uint64_t ones = 0x0101010101010101;
    const uint64_t bases = BASE_NUMBERS(first, ones) | BASE_NUMBERS(last, ones) << 4;
    return ((uint32_t)bases | (uint32_t)(bases >> 32) << 2) * HASH_FACTOR;
}

#endif
