/* What the companions' kernels and their drivers share. */
#ifndef COMPUTE_KERNELS_H
#define COMPUTE_KERNELS_H

#include "base/both_sides.h"

#include <antidiag/compute.h>

/* Every type of value, as X(enumerator, C type, lowest value, highest value). */
#define EACH_TYPE(X)                                   \
    X(ADIAG_TYPE_FLOAT64, double, -INFINITY, INFINITY) \
    X(ADIAG_TYPE_FLOAT32, float, -INFINITY, INFINITY)  \
    X(ADIAG_TYPE_INT64, int64_t, INT64_MIN, INT64_MAX) \
    X(ADIAG_TYPE_UINT64, uint64_t, 0, UINT64_MAX)      \
    X(ADIAG_TYPE_UINT8, uint8_t, 0, UINT8_MAX)

#ifdef __cplusplus
extern "C" {
#endif

enum { WARP_LANES = 32, WIDE_LOAD = 16 /* bytes */ };

/* ---- minmax ---- */

/* The extremes of some values, by index into the piece on the device. */
typedef struct minmax_places {
    uint32_t min_index, max_index, count;
} minmax_places;

enum { MINMAX_THREADS = 256, MINMAX_SHARED_BYTES = MINMAX_THREADS / WARP_LANES * 32 };

/* Each segment is cut into `parts` parts of `part` values; those past its end are empty. The scan
 * writes a result for each part, and the gather reduces them to one for each segment. */
typedef struct minmax_arguments {
    const void *values;
    uint32_t count, segment;
    uint32_t part, parts;
    minmax_places *by_part, *by_segment;
} minmax_arguments;

const void *minmax_kernel(adiag_type type, bool gather);

/* ---- sobel ---- */

enum { SOBEL_THREADS = 128, SOBEL_ROWS = 32 /* that one thread walks down */ };

/* `edges` gets all rows but the first and the last. */
typedef struct sobel_arguments {
    const void *pixels;
    uint8_t *edges;
    uint32_t rows, columns;
} sobel_arguments;

/* A thread of the wide kernel owns WIDE_LOAD bytes of a row, which must divide into such runs; a
 * thread of the other owns one pixel. */
const void *sobel_kernel(adiag_type type, bool wide);

/* A product that is rounded before it is added to. nvcc would fuse the two; the host's compiler is
 * told not to by -ffp-contract=off. */
BOTH_SIDES double sobel_product(double a, double b)
{
#ifdef __CUDA_ARCH__
    return __dmul_rn(a, b);
#else
    return a * b;
#endif
}

BOTH_SIDES double sobel_smooth(double before, double centre, double after)
{
    return before + sobel_product(2, centre) + after;
}

/* dx * dx + dy * dy, from three pixels in each of three rows, in the same order on every device. */
BOTH_SIDES double sobel_energy(const double *above, const double *level, const double *below)
{
    const double dx =
        sobel_smooth(above[2], level[2], below[2]) - sobel_smooth(above[0], level[0], below[0]);
    const double dy =
        sobel_smooth(below[0], below[1], below[2]) - sobel_smooth(above[0], above[1], above[2]);
    return sobel_product(dx, dx) + sobel_product(dy, dy);
}

/* ---- pi ---- */

enum { PI_THREADS = 256 };

/* At most 2^31 counters from `first`, all with the same high word. */
typedef struct pi_arguments {
    uint64_t seed, first;
    uint32_t counters;
    unsigned long long *misses; /* added to */
} pi_arguments;

const void *pi_kernel(void);

/* 1 outside the circle and 0 inside. The sum is below 2^63, so its bit 62 is the answer. */
BOTH_SIDES uint32_t pi_miss(uint32_t first_word, uint32_t second_word)
{
    const uint64_t x = first_word >> 1, y = second_word >> 1;
    return (uint32_t)((x * x + y * y) >> 62);
}

typedef struct philox_words {
    uint32_t v[4];
} philox_words;

BOTH_SIDES uint32_t high_product(uint32_t a, uint32_t b)
{
#ifdef __CUDA_ARCH__
    return __umulhi(a, b); /* from a 64-bit product nvcc makes a needless addition */
#else
    return (uint32_t)((uint64_t)a * b >> 32);
#endif
}

/* The words of two samples, by Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). */
BOTH_SIDES philox_words pi_words(uint64_t seed, uint32_t counter_high, uint32_t counter_low)
{
    const uint32_t multipliers[] = {0xD2511F53, 0xCD9E8D57}, key_steps[] = {0x9E3779B9, 0xBB67AE85};
    philox_words x = {{counter_low, counter_high, 0, 0}};
    for (uint32_t round = 0; round < 10; round++) {
        const uint32_t keys[] = {(uint32_t)seed + round * key_steps[0],
                                 (uint32_t)(seed >> 32) + round * key_steps[1]};
        const philox_words next = {
            {high_product(multipliers[1], x.v[2]) ^ x.v[1] ^ keys[0], multipliers[1] * x.v[2],
             high_product(multipliers[0], x.v[0]) ^ x.v[3] ^ keys[1], multipliers[0] * x.v[0]}};
        x = next;
    }
    return x;
}

BOTH_SIDES uint32_t pi_misses(uint64_t seed, uint32_t counter_high, uint32_t counter_low)
{
    const philox_words words = pi_words(seed, counter_high, counter_low);
    return pi_miss(words.v[0], words.v[1]) + pi_miss(words.v[2], words.v[3]);
}

#ifdef __cplusplus
}
#endif
#endif
