/* The public entry points of minmax, sobel and pi: they check, choose a device, and hand over. */
#include "base/status.h"
#include "compute/compute.h"
#include "runtime/context.h"

/* One thread's time for a sample. Arrays are given no cost at all: a CPU scans or filters them
 * about as fast as it can copy them to a card, so only a request for the GPU sends them there. */
#define SECONDS_PER_SAMPLE 4e-9

size_t adiag_type_size(adiag_type type)
{
    return (size_t)type < TYPE_COUNT ? type_size(type) : 0;
}

static adiag_status check_array(const adiag_array *array, adiag_error *error)
{
    TRY(require(array, "the array", error));
    TRY(REQUIRE_INIT(array, adiag_array, error));
    const size_t size = adiag_type_size(array->type);
    if (size == 0)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "%d is not a type of value", (int)array->type);
    if (array->rows == 0 || array->columns == 0)
        return FAIL(error, ADIAG_ERROR_INPUT, "the array has no values");
    if (!array->values)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the array's values are NULL");
    if (array->rows > PTRDIFF_MAX / size / array->columns)
        return FAIL(error, ADIAG_ERROR_LIMIT, "%zu by %zu values are more than memory can hold",
                    array->rows, array->columns);
    return ADIAG_OK;
}

/* A begin that succeeds has its end. */
static adiag_status begin(adiag_context *context, double units, double thread_seconds,
                          target_device *where, adiag_error *error)
{
    workers *pool = context->pool;
    *where = (target_device){NULL, pool, context_begin(context, units)};
    const adiag_status status =
        context_device(context, thread_seconds / workers_count(pool), &where->gpu, error);
    return status == ADIAG_OK ? ADIAG_OK : context_end(context, status);
}

static adiag_status end(adiag_context *context, const target_device *where, adiag_status status)
{
    if (where->gpu)
        device_release(where->gpu, 0);
    return context_end(context, status);
}

adiag_status adiag_minmax(adiag_context *context, const adiag_array *array, size_t segment,
                          adiag_extremes *results, adiag_error *error)
{
    TRY(require(context, "the context", error));
    TRY(require(results, "the place for the results", error));
    TRY(check_array(array, error));
    const size_t count = array->rows * array->columns;
    target_device where;
    TRY(begin(context, (double)count, 0, &where, error));
    return end(
        context, &where,
        compute_minmax(&where, array, segment ? MIN(segment, count) : count, results, error));
}

adiag_status adiag_sobel(adiag_context *context, const adiag_array *picture, uint8_t *edges,
                         adiag_error *error)
{
    TRY(require(context, "the context", error));
    TRY(require(edges, "the place for the edges", error));
    TRY(check_array(picture, error));
    if (picture->rows * picture->columns > ADIAG_MAX_PIXELS)
        return FAIL(error, ADIAG_ERROR_LIMIT, "%zu by %zu pixels are over the limit of %u",
                    picture->columns, picture->rows, ADIAG_MAX_PIXELS);
    target_device where;
    TRY(begin(context, (double)(picture->rows * picture->columns), 0, &where, error));
    return end(context, &where, compute_sobel(&where, picture, edges, error));
}

adiag_status adiag_pi(adiag_context *context, uint64_t seed, uint64_t first, uint64_t count,
                      uint64_t *hits, adiag_error *error)
{
    TRY(require(context, "the context", error));
    TRY(require(hits, "the place for the hits", error));
    if (count > UINT64_MAX - first)
        return FAIL(error, ADIAG_ERROR_LIMIT, "sample numbers must stay below 2^64 - 1");
    target_device where;
    TRY(begin(context, (double)count, (double)count * SECONDS_PER_SAMPLE, &where, error));
    return end(context, &where, compute_pi(&where, seed, first, count, hits, error));
}
