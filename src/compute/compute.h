/* The companions behind the public API, which has checked their arguments. */
#ifndef COMPUTE_COMPUTE_H
#define COMPUTE_COMPUTE_H

#include "base/numbers.h"
#include "base/workers.h"
#include "compute/kernels.h"
#include "device/device.h"

/* Where a call runs. The monitor counts values, pixels or samples. The caller releases the device
 * memory that the call took. */
typedef struct target_device {
    device *gpu; /* NULL: on the workers */
    workers *workers;
    monitor *monitor;
} target_device;

#define COUNT_TYPE(name, T, lowest, highest) +1 /* NOLINT(bugprone-macro-parentheses) */
enum { TYPE_COUNT = 0 EACH_TYPE(COUNT_TYPE) };

static inline size_t type_size(adiag_type type)
{
#define LIST_SIZE(name, T, lowest, highest) [name] = sizeof(T),
    static const size_t sizes[] = {EACH_TYPE(LIST_SIZE)};
    return sizes[type];
}

static inline const void *array_at(const adiag_array *array, size_t index)
{
    return (const char *)array->values + index * type_size(array->type);
}

/* The segment is between 1 and the number of values. */
adiag_status compute_minmax(const target_device *where, const adiag_array *array, size_t segment,
                            adiag_extremes *results, adiag_error *error);
adiag_status compute_sobel(const target_device *where, const adiag_array *picture, uint8_t *edges,
                           adiag_error *error);
adiag_status compute_pi(const target_device *where, uint64_t seed, uint64_t first, uint64_t count,
                        uint64_t *hits, adiag_error *error);

#endif
