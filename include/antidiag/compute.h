/* antidiag's companions: extremes of an array, Sobel edges, and a Monte Carlo estimate of pi.
 *
 * They run on an adiag_context under the conventions of antidiag.h, and give the same result on
 * every device and thread count. Of several GPUs they use the first, and an array larger than the
 * memory budget goes through it in chunks. */
#ifndef ANTIDIAG_COMPUTE_H
#define ANTIDIAG_COMPUTE_H

#include <antidiag/antidiag.h>

#define ADIAG_MAX_PIXELS 2147483648U /* in one picture */
#define ADIAG_NOWHERE SIZE_MAX       /* the index of a value that does not exist */

typedef enum adiag_type {
    ADIAG_TYPE_FLOAT64,
    ADIAG_TYPE_FLOAT32,
    ADIAG_TYPE_INT64,
    ADIAG_TYPE_UINT64,
    ADIAG_TYPE_UINT8
} adiag_type;

/* Bytes in one value; 0 for an unknown type. */
ADIAG_API size_t adiag_type_size(adiag_type type);

/* Numbers in host memory, row after row with nothing between. A flat list is one row. */
typedef struct adiag_array {
    size_t size;
    adiag_type type;
    const void *values;
    size_t rows, columns;
} adiag_array;
#define ADIAG_ARRAY_INIT                                    \
    {                                                       \
        sizeof(adiag_array), ADIAG_TYPE_FLOAT64, NULL, 0, 0 \
    }

/* Indices count values from the start of the array and name the first place on a tie. Both are
 * ADIAG_NOWHERE when the count is 0. */
typedef struct adiag_extremes {
    size_t min_index, max_index;
    size_t count; /* values that are not NaN */
} adiag_extremes;

/* Writes one result for each run of `segment` values, the last of which may be shorter. A segment
 * of 0 is the whole array. NaN is skipped, and an empty array is an error. */
ADIAG_CHECKED adiag_status adiag_minmax(adiag_context *context, const adiag_array *array,
                                        size_t segment, adiag_extremes *results,
                                        adiag_error *error);

/* Writes a byte for each pixel: 0 on the border, and min(255, floor(sqrt(dx * dx + dy * dy)))
 * inside it, with each step rounded to a double. A neighbour that is not finite gives 255. */
ADIAG_CHECKED adiag_status adiag_sobel(adiag_context *context, const adiag_array *picture,
                                       uint8_t *edges, adiag_error *error);

/* Counts the hits among `count` samples, from sample number `first` on; pi is near 4 * hits /
 * count. Philox4x32-10 with key `seed` and counter k gives its words 0 and 1 to sample 2k and its
 * words 2 and 3 to sample 2k + 1. With x and y their top 31 bits, a hit is x * x + y * y < 2^62. */
ADIAG_CHECKED adiag_status adiag_pi(adiag_context *context, uint64_t seed, uint64_t first,
                                    uint64_t count, uint64_t *hits, adiag_error *error);

#endif
