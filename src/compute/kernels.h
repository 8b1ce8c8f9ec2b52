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

/* ---- pi ---- */

enum { PI_THREADS = 256 };

/* At most 2^31 counters from `first`, all with the same high word. */
typedef struct pi_arguments {
    uint64_t seed, first;
    uint32_t counters;
    unsigned long long *misses; /* added to */
} pi_arguments;

const void *pi_kernel(void);

#ifdef __cplusplus
}
#endif
#endif
