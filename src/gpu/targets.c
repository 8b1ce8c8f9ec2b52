#include "gpu/targets.h"

#include "base/status.h"

#include <stdlib.h>

adiag_status sort_targets(gpu_targets *self, const span *spans, size_t count, adiag_error *error)
{
    *self = (gpu_targets){allocate(count, sizeof *self->by_length, error), .count = count};
    if (!self->by_length)
        return ADIAG_ERROR_MEMORY;
    for (size_t at = 0; at < count; at++) {
        self->by_length[at] = (sort_item){(uint32_t)spans[at].length, (uint32_t)at};
        self->letters += (uint32_t)spans[at].length;
    }
    return radix_sort(NULL, self->by_length, count, error);
}

adiag_status send_targets(gpu_targets *self, device *gpu, const span *spans, void *block,
                          adiag_error *error)
{
    self->spans = block;
    self->order = (const void *)(self->spans + self->count);
    TRY(device_upload(gpu, block, spans, self->count * sizeof *spans, error));
    uint32_t *order = allocate(self->count, sizeof *order, error);
    if (!order)
        return ADIAG_ERROR_MEMORY;
    for (size_t at = 0; at < self->count; at++)
        order[at] = self->by_length[at].index;
    const adiag_status status =
        device_upload(gpu, (void *)self->order, order, self->count * sizeof *order, error);
    free(order);
    return status;
}

static adiag_status fill_held(gpu_targets *self, device *gpu, const job *work, const span *spans,
                              size_t count, size_t bytes, adiag_error *error)
{
    TRY(sort_targets(self, spans, count, error));
    void *block = NULL;
    TRY(device_hold(gpu, bytes, &block, error));
    self->bytes = bytes;
    self->codes = (resident_codes){(uint8_t *)block + target_list_bytes(count), work->code_count};
    TRY(send_targets(self, gpu, spans, block, error));
    return device_upload(gpu, self->codes.at, work->codes, work->code_count, error);
}

adiag_status hold_targets(device *gpu, const job *work, const span *spans, size_t count,
                          size_t room, gpu_targets **held, adiag_error *error)
{
    const size_t bytes = target_list_bytes(count) + work->code_count + room;
    if (!device_can_hold(gpu, bytes))
        return ADIAG_OK;
    gpu_targets *self = allocate(1, sizeof *self, error);
    if (!self)
        return ADIAG_ERROR_MEMORY;
    const adiag_status status = fill_held(self, gpu, work, spans, count, bytes, error);
    if (status == ADIAG_OK)
        *held = self;
    else
        free_held_targets(gpu, self);
    return status;
}

void free_held_targets(device *gpu, gpu_targets *held)
{
    if (held->bytes)
        device_let_go(gpu, (void *)held->spans, held->bytes);
    free(held->by_length);
    free(held);
}
