/* The least and greatest value of each segment of an array, on the CPU or the GPU. */
#include "compute/compute.h"

#include "base/memory.h"
#include "base/status.h"

#include <pthread.h>

#define NOTHING ((adiag_extremes){ADIAG_NOWHERE, ADIAG_NOWHERE, 0})

/* The scan runs backwards and a tie replaces what it has, as in the kernel. */
#define DEFINE_OPERATIONS(name, T, lowest, highest)                              \
    static adiag_extremes scan_##T(const void *values, size_t start, size_t end) \
    {                                                                            \
        adiag_extremes found = NOTHING;                                          \
        T min = highest, max = lowest;                                           \
        for (size_t at = end; at-- > start;) {                                   \
            const T value = ((const T *)values)[at];                             \
            if (value <= min)                                                    \
                min = value, found.min_index = at;                               \
            if (value >= max)                                                    \
                max = value, found.max_index = at;                               \
            found.count += isnan((double)value) ? 0 : 1;                         \
        }                                                                        \
        return found;                                                            \
    }                                                                            \
    static int compare_##T(const void *values, size_t a, size_t b)               \
    {                                                                            \
        const T *typed = values;                                                 \
        return (typed[a] > typed[b]) - (typed[a] < typed[b]);                    \
    }
EACH_TYPE(DEFINE_OPERATIONS)

#define LIST_OPERATIONS(name, T, lowest, highest) [name] = {scan_##T, compare_##T},
static const struct {
    adiag_extremes (*scan)(const void *values, size_t start, size_t end);
    int (*compare)(const void *values, size_t a, size_t b);
} operations[] = {EACH_TYPE(LIST_OPERATIONS)};

typedef struct minmax_call {
    const target_device *where;
    const adiag_array *array;
    size_t count, segment;
    adiag_extremes *results;
    pthread_mutex_t lock; /* for segments that several tasks share */
} minmax_call;

/* The order in which parts are merged does not matter. */
static void merge(const adiag_array *array, adiag_extremes *found, adiag_extremes part)
{
    if (found->count == 0) {
        *found = part;
    } else if (part.count > 0) {
        const int low =
            operations[array->type].compare(array->values, part.min_index, found->min_index);
        const int high =
            operations[array->type].compare(array->values, part.max_index, found->max_index);
        if (low < 0 || (low == 0 && part.min_index < found->min_index))
            found->min_index = part.min_index;
        if (high > 0 || (high == 0 && part.max_index < found->max_index))
            found->max_index = part.max_index;
        found->count += part.count;
    }
}

/* ---- CPU ---- */

enum { TASK_VALUES = 1 << 18 };

static adiag_status scan_task(void *shared, size_t index, int worker, adiag_error *error)
{
    (void)worker;
    minmax_call *call = shared;
    const size_t first = index * TASK_VALUES, last = MIN(first + TASK_VALUES, call->count);
    for (size_t start = first, segment = first / call->segment; start < last; segment++) {
        const size_t end = MIN((segment + 1) * call->segment, last);
        const adiag_extremes part =
            operations[call->array->type].scan(call->array->values, start, end);
        if (end - start == call->segment) {
            call->results[segment] = part;
        } else {
            pthread_mutex_lock(&call->lock);
            merge(call->array, &call->results[segment], part);
            pthread_mutex_unlock(&call->lock);
        }
        start = end;
    }
    return monitor_advance(call->where->monitor, last - first, error);
}

/* ---- GPU ---- */

/* A part is a multiple of PART_GRAIN values, so that a block's loads are whole and aligned. With no
 * more than MAX_PARTS, one block soon gathers them. */
enum { PART_GRAIN = 1 << 14, MAX_PARTS = 4096 };
enum { MAX_PIECE_VALUES = 1 << 30, MAX_PIECE_SEGMENTS = 1 << 20 };

/* A piece is the values that are on the card at once, and a part those that one block scans.
 * This is the largest piece that fits: whole segments, or else a stretch of one. */
static minmax_arguments plan_piece(const minmax_call *call)
{
    const size_t available = device_available(call->where->gpu), rounding = 3 * DEVICE_GRAIN;
    const size_t room = available - MIN(available, rounding);
    const size_t size = type_size(call->array->type), result = sizeof(minmax_places);
    const size_t all_results = MIN(room / 16, (MAX_PARTS + 1) * result);
    const size_t fitting = MAX((room - all_results) / size, 1);
    const size_t segment = MIN(call->segment, MIN(fitting, MAX_PIECE_VALUES));
    const size_t part = ROUND_UP(DIVIDE_UP(segment, MAX_PARTS), PART_GRAIN);
    const size_t parts = DIVIDE_UP(segment, part);
    size_t segments = 1;
    if (segment == call->segment) {
        segments = MAX(room / (segment * size + (parts + 1) * result), 1);
        segments = MIN(segments, MIN(MAX_PIECE_VALUES / segment, MAX_PIECE_SEGMENTS));
        segments = MIN(segments, DIVIDE_UP(call->count, segment));
    }
    return (minmax_arguments){.count = (uint32_t)(segments * segment),
                              .segment = (uint32_t)segment,
                              .part = (uint32_t)part,
                              .parts = (uint32_t)parts};
}

static adiag_status scan_on_gpu(const minmax_call *call, adiag_error *error)
{
    minmax_arguments job = plan_piece(call);
    device *gpu = call->where->gpu;
    const size_t size = type_size(call->array->type);
    const size_t longest = job.count, most_segments = longest / job.segment;
    FREED_BY(list_free) GROWABLE(minmax_places) found = {0};
    TRY(RESERVE(found, most_segments, error));
    minmax_places *places = found.at;
    TRY(device_allocate(gpu, longest * size, (void *)&job.values, error));
    TRY(device_allocate(gpu, most_segments * job.parts * sizeof *places, (void *)&job.by_part,
                        error));
    job.by_segment = job.by_part;
    if (job.parts > 1)
        TRY(device_allocate(gpu, most_segments * sizeof *places, (void *)&job.by_segment, error));

    launch what = {"minmax", .arguments = &job,
                   .threads = job.segment < PART_GRAIN / 4 ? WARP_LANES : MINMAX_THREADS,
                   .shared_bytes = MINMAX_SHARED_BYTES};
    for (size_t start = 0; start < call->count; start += job.count) {
        const size_t segment_left = call->segment - start % call->segment;
        const size_t wanted = job.segment < call->segment ? MIN(longest, segment_left) : longest;
        job.count = (uint32_t)MIN(wanted, call->count - start);
        const size_t segments = DIVIDE_UP(job.count, job.segment);
        TRY(device_upload(gpu, (void *)job.values, array_at(call->array, start), job.count * size,
                          error));
        for (int gather = 0; gather <= (job.parts > 1); gather++) {
            what.kernel = minmax_kernel(call->array->type, gather);
            what.blocks = (int)(gather ? segments : segments * job.parts);
            TRY(device_run(gpu, &what, error));
        }
        TRY(device_download(gpu, places, job.by_segment, segments * sizeof *places, error));
        for (size_t k = 0; k < segments; k++)
            if (places[k].count > 0)
                merge(call->array, &call->results[start / call->segment + k],
                      (adiag_extremes){start + places[k].min_index, start + places[k].max_index,
                                       places[k].count});
        TRY(monitor_advance(call->where->monitor, job.count, error));
    }
    return ADIAG_OK;
}

adiag_status compute_minmax(const target_device *where, const adiag_array *array, size_t segment,
                            adiag_extremes *results, adiag_error *error)
{
    minmax_call call = {where,   array,   array->rows * array->columns,
                        segment, results, PTHREAD_MUTEX_INITIALIZER};
    for (size_t k = 0; k < DIVIDE_UP(call.count, segment); k++)
        results[k] = NOTHING;
    if (where->gpu)
        return scan_on_gpu(&call, error);
    return workers_run(where->workers, DIVIDE_UP(call.count, TASK_VALUES), scan_task, &call, error);
}
