#include "gpu/call.h"

#include "base/numbers.h"
#include "base/status.h"
#include "core/recurrence.h"

#include <stdlib.h>

/* Bytes for the slots of all streams that share a card. Their kernels share its warps too, so more
 * would win no time. */
static const size_t overlapped_slots = (size_t)6 << 30;

/* Padding meets padding for nothing, and a letter for what the border along it would cost. */
static void fill_table(const scoring_scheme *scheme, int32_t padding, int32_t table[][SCHEME_CODES])
{
    const int32_t opening = gap_score(scheme, 1);
    for (int32_t code = 0; code < padding; code++) {
        for (int32_t query = 0; query < padding; query++)
            table[code][query] = scheme->table[query][code];
        table[code][padding] = is_free(scheme, ADIAG_FREE_TARGET_START) ? 0 : opening;
        table[padding][code] = is_free(scheme, ADIAG_FREE_QUERY_START) ? 0 : opening;
    }
}

adiag_status gpu_call_begin(gpu_call *self, device *gpu, const job *work, resident_codes resident,
                            adiag_error *error)
{
    const scoring_scheme *scheme = work->scheme;
    const device_facts *facts = device_about(gpu);
    *self = (gpu_call){
        .gpu = gpu,
        .mark = device_mark(gpu),
        .work = work,
        .model = {facts->multiprocessors, facts->shared_memory},
        .scheme = {NULL, scheme->open, scheme->extend, scheme->highest, work->codes_used,
                   scheme->identities, 2U << (31 - __builtin_clz((uint32_t)scheme->open | 1)),
                   scheme->free_ends, scheme->local},
    };
    self->fewest_coarse_cells = 1e7 * card_warps(&self->model);
    int32_t table[2 * SCHEME_CODES][SCHEME_CODES] = {{0}};
    fill_table(scheme, work->codes_used, table);
    for (int code = 0; code < SCHEME_CODES; code++)
        for (int query = 0; query < SCHEME_CODES; query++)
            table[SCHEME_CODES + code][query] = table[code][query] + 2 * scheme->extend;
    TRY(device_put(gpu, table, sizeof table, (void *)&self->scheme.table, error));
    TRY(device_allocate(gpu, sizeof *self->queue, (void *)&self->queue, error));
    if (!resident.at)
        return gpu_call_put(self, work->codes, work->code_count, (void *)&self->codes, error);
    self->codes = resident.at;
    const size_t rest = work->code_count - resident.count;
    return rest ? device_upload(gpu, resident.at + resident.count, work->codes + resident.count,
                                rest, error)
                : ADIAG_OK;
}

/* Rounds up to a power of two, unless that is more than `most`. */
static size_t rounded_within(size_t bytes, size_t most)
{
    size_t rounded = DEVICE_GRAIN;
    while (rounded < MIN(bytes, most))
        rounded *= 2;
    return bytes <= rounded && rounded <= most ? rounded : bytes;
}

adiag_status gpu_allocate(device *gpu, size_t bytes, void *pointer, adiag_error *error)
{
    return device_allocate(gpu, rounded_within(bytes, device_available(gpu) / 8), pointer, error);
}

adiag_status gpu_allocate_last(device *gpu, size_t bytes, void *pointer, adiag_error *error)
{
    const size_t spare = device_spare_for(gpu, bytes);
    return device_allocate(gpu, spare ? spare : rounded_within(bytes, device_available(gpu)),
                           pointer, error);
}

adiag_status gpu_call_put(const gpu_call *self, const void *from, size_t bytes, void *pointer,
                          adiag_error *error)
{
    TRY(gpu_allocate(self->gpu, bytes, pointer, error));
    return device_upload(self->gpu, *(void **)pointer, from, bytes, error);
}

/* Gives a slot to as many of the first tasks as there are blocks and room for, and returns how
 * many. A task that does not fit by itself gets one all the same, to fail when it is allocated. */
static size_t lay_out_slots(const size_t *needs, size_t count, size_t room, size_t *offsets)
{
    size_t slots = 0;
    for (offsets[0] = 0; slots < count && (slots == 0 || offsets[slots] + needs[slots] <= room);
         slots++)
        offsets[slots + 1] = offsets[slots] + needs[slots];
    return slots;
}

static adiag_status run_some(const gpu_call *self, const launch *what, task_slots *slots,
                             const size_t *offsets, size_t offset_bytes, uint64_t cells,
                             adiag_error *error)
{
    const size_t blocks = (size_t)what->blocks;
    TRY(device_allocate(self->gpu, offset_bytes, (void *)&slots->offsets, error));
    TRY(device_upload(self->gpu, (void *)slots->offsets, offsets, blocks * sizeof *offsets, error));
    TRY(gpu_allocate_last(self->gpu, offsets[blocks], (void *)&slots->memory, error));
    const task_queue queue = {slots->queue, slots->tasks, cells, self->work->monitor};
    return device_run_queue(self->gpu, what, &queue, error);
}

adiag_status gpu_call_run_in_slots(const gpu_call *self, launch *what, task_slots *slots,
                                   size_t *needs, size_t count, uint64_t cells, adiag_error *error)
{
    int capacity = 0;
    TRY(device_capacity(self->gpu, what, &capacity, error));
    size_t *offsets = allocate((size_t)capacity + 1, sizeof *offsets, error);
    if (!offsets)
        return ADIAG_ERROR_MEMORY;
    /* A slot must also hold any later task. */
    for (size_t task = count, later = 0; task-- > 0;)
        later = needs[task] = MAX(later, ROUND_UP(needs[task], DEVICE_GRAIN));

    const size_t streams = (size_t)self->work->other_streams + 1;
    const size_t available =
        MIN(device_available(self->gpu), streams > 1 ? overlapped_slots / streams : SIZE_MAX);
    const size_t for_offsets = rounded_within(
        ROUND_UP(MIN((size_t)capacity, count) * sizeof *offsets, DEVICE_GRAIN), available / 64);
    adiag_status status = ADIAG_OK;
    for (size_t first = 0, end = 0; first < count && status == ADIAG_OK; first = end) {
        const size_t wanted = MIN((size_t)capacity, count - first);
        const size_t blocks =
            lay_out_slots(needs + first, wanted, available - MIN(available, for_offsets), offsets);
        /* When memory holds the blocks down, smaller tasks wait for a launch with more. */
        for (end = first + blocks;
             end < count && (blocks == wanted || 2 * needs[end] > needs[first]);)
            end++;
        what->blocks = (int)blocks;
        *slots = (task_slots){self->queue, (uint32_t)first, (uint32_t)(end - first), NULL, NULL};
        const uint64_t share = end == count ? cells : cells / (count - first) * (end - first);
        cells -= share;
        const size_t mark = device_mark(self->gpu);
        status = run_some(self, what, slots, offsets, for_offsets, share, error);
        device_release(self->gpu, mark);
    }
    free(offsets);
    return status;
}
