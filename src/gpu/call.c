#include "gpu/call.h"

#include "core/recurrence.h"

/* Bytes for the slots of all streams that share a card. Their kernels share its warps too, so more
 * would win no time. */
static const size_t overlapped_slots = (size_t)6 << 30;

/* Padding meets padding for nothing, and a letter for what the border along it would cost. */
static adiag_status send_table(gpu_call *self)
{
    const scoring_scheme *scheme = self->work->scheme;
    const int32_t opening = gap_score(scheme, 1), padding = self->scheme.padding;
    int32_t table[2 * SCHEME_CODES][SCHEME_CODES] = {{0}};
    for (int32_t code = 0; code < padding; code++) {
        for (int32_t query = 0; query < padding; query++)
            table[code][query] = scheme->table[query][code];
        table[code][padding] = is_free(scheme, ADIAG_FREE_TARGET_START) ? 0 : opening;
        table[padding][code] = is_free(scheme, ADIAG_FREE_QUERY_START) ? 0 : opening;
    }
    for (int code = 0; code < SCHEME_CODES; code++)
        for (int query = 0; query < SCHEME_CODES; query++)
            table[SCHEME_CODES + code][query] = table[code][query] + 2 * scheme->extend;
    return gpu_put(self, table, sizeof table, (void *)&self->scheme.table);
}

adiag_status gpu_call_begin(gpu_call *self, resident_codes resident)
{
    const job *work = self->work;
    const scoring_scheme *scheme = work->scheme;
    const uint32_t gap_range = 2U << (31 - __builtin_clz((uint32_t)scheme->open | 1));
    self->card = *device_about(self->gpu);
    self->scheme = (device_scheme){NULL,
                                   scheme->open,
                                   scheme->extend,
                                   scheme->highest,
                                   work->codes_used,
                                   scheme->identities,
                                   gap_range,
                                   scheme->free_ends,
                                   scheme->local};
    self->other_streams = work->other_streams;
    self->fewest_coarse_cells = 1e7 * card_warps(&self->card);
    TRY(send_table(self));
    TRY(device_allocate(self->gpu, sizeof *self->queue, (void *)&self->queue, self->error));
    if (!resident.at)
        TRY(gpu_allocate(self, work->code_count, (void *)&resident.at));
    self->codes = resident.at;
    if (resident.count == work->code_count)
        return ADIAG_OK;
    return device_upload(self->gpu, resident.at + resident.count, work->codes + resident.count,
                         work->code_count - resident.count, self->error);
}

/* Rounds up to a power of two, unless that is more than `most`. */
static size_t rounded_within(size_t bytes, size_t most)
{
    size_t rounded = DEVICE_GRAIN;
    while (rounded < MIN(bytes, most))
        rounded *= 2;
    return bytes <= rounded && rounded <= most ? rounded : bytes;
}

adiag_status gpu_allocate(const gpu_call *self, size_t bytes, void *pointer)
{
    bytes = rounded_within(bytes, device_available(self->gpu) / 8);
    return device_allocate(self->gpu, bytes, pointer, self->error);
}

adiag_status gpu_allocate_last(const gpu_call *self, size_t bytes, void *pointer)
{
    const size_t spare = device_spare_for(self->gpu, bytes);
    bytes = spare ? spare : rounded_within(bytes, device_available(self->gpu));
    return device_allocate(self->gpu, bytes, pointer, self->error);
}

adiag_status gpu_put(const gpu_call *self, const void *from, size_t bytes, void *pointer)
{
    TRY(gpu_allocate(self, bytes, pointer));
    return device_upload(self->gpu, *(void **)pointer, from, bytes, self->error);
}

adiag_status gpu_fetch(const gpu_call *self, arena *into, const void *from, size_t bytes,
                       void *pointer)
{
    void *to = *(void **)pointer = arena_take(into, bytes, 1, self->error);
    return to ? device_download(self->gpu, to, from, bytes, self->error) : ADIAG_ERROR_MEMORY;
}

adiag_status gpu_run(const gpu_call *self, launch what, uint32_t tasks, uint64_t cells)
{
    what.queue = (task_queue){self->queue, tasks, self->aside ? 0 : cells, self->work->monitor};
    return device_run(self->gpu, &what, self->error);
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

adiag_status gpu_run_in_slots(const gpu_call *self, launch what, task_slots *slots, size_t *needs,
                              size_t count, uint64_t cells)
{
    TRY(device_capacity(self->gpu, &what, &what.blocks, self->error));
    const size_t most = MIN((size_t)what.blocks, count);
    size_t *offsets = NULL;
    TRY(TAKE_ON_HOST(self, offsets, most + 1));
    /* A slot must also hold any later task. */
    for (size_t task = count, later = 0; task-- > 0;)
        later = needs[task] = MAX(later, ROUND_UP(needs[task], DEVICE_GRAIN));

    const size_t streams = (size_t)self->other_streams + 1;
    const size_t available =
        MIN(device_available(self->gpu), streams > 1 ? overlapped_slots / streams : SIZE_MAX);
    const size_t for_offsets =
        rounded_within(ROUND_UP(most * sizeof *offsets, DEVICE_GRAIN), available / 64);
    for (size_t first = 0, end = 0; first < count; first = end) {
        GPU_SCOPE(self);
        const size_t wanted = MIN(most, count - first);
        const size_t blocks =
            lay_out_slots(needs + first, wanted, available - MIN(available, for_offsets), offsets);
        /* When memory holds the blocks down, smaller tasks wait for a launch with more. */
        for (end = first + blocks;
             end < count && (blocks == wanted || 2 * needs[end] > needs[first]);)
            end++;
        what.blocks = (int)blocks;
        *slots = (task_slots){self->queue, (uint32_t)first, (uint32_t)(end - first), NULL, NULL};
        const uint64_t share = end == count ? cells : cells / (count - first) * (end - first);
        cells -= share;
        TRY(device_allocate(self->gpu, for_offsets, (void *)&slots->offsets, self->error));
        TRY(device_upload(self->gpu, (void *)slots->offsets, offsets, blocks * sizeof *offsets,
                          self->error));
        TRY(gpu_allocate_last(self, offsets[blocks], (void *)&slots->memory));
        TRY(gpu_run(self, what, slots->tasks, share));
    }
    return ADIAG_OK;
}
