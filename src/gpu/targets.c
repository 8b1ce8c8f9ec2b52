/* A search's targets: sorted by length, and on the card. */
#include "gpu/search.h"

#include <stdlib.h>

adiag_status sort_targets(const gpu_call *owner, const span *spans, size_t count, gpu_targets *self)
{
    self->by_length = take_on_host(owner, count, sizeof *self->by_length);
    self->indices = take_on_host(owner, count, sizeof *self->indices);
    self->count = count;
    if (!self->by_length || !self->indices)
        return ADIAG_ERROR_MEMORY;
    for (size_t at = 0; at < count; at++) {
        self->by_length[at] = (sort_item){(uint32_t)spans[at].length, (uint32_t)at};
        self->letters += (uint32_t)spans[at].length;
    }
    TRY(radix_sort(NULL, self->by_length, count, owner->error));
    for (size_t at = 0; at < count; at++)
        self->indices[at] = self->by_length[at].index;
    return ADIAG_OK;
}

adiag_status send_targets(const gpu_call *owner, const span *spans, gpu_targets *self)
{
    self->order = (const void *)(self->spans + self->count);
    TRY(device_upload(owner->gpu, (void *)self->spans, spans, self->count * sizeof *spans,
                      owner->error));
    return device_upload(owner->gpu, (void *)self->order, self->indices,
                         self->count * sizeof *self->order, owner->error);
}

static adiag_status fill_held(const gpu_call *owner, const span *spans, size_t count,
                              gpu_targets *self)
{
    const job *work = owner->work;
    self->codes =
        (resident_codes){(uint8_t *)self->spans + target_list_bytes(count), work->code_count};
    TRY(sort_targets(owner, spans, count, self));
    TRY(send_targets(owner, spans, self));
    return device_upload(owner->gpu, self->codes.at, work->codes, work->code_count, owner->error);
}

adiag_status hold_targets(device *gpu, const job *work, const span *spans, size_t count,
                          size_t room, gpu_targets **held, adiag_error *error)
{
    gpu_targets *self = allocate_zeroed(1, sizeof *self, error);
    if (!self)
        return ADIAG_ERROR_MEMORY;
    self->bytes = target_list_bytes(count) + work->code_count + room;
    adiag_status status = device_hold(gpu, self->bytes, (void **)&self->spans, error);
    if (status == ADIAG_OK && self->spans)
        status =
            fill_held(&(gpu_call){gpu, work, &self->memory, .error = error}, spans, count, self);
    if (status == ADIAG_OK && self->spans)
        *held = self;
    else
        free_held_targets(gpu, self);
    return status;
}

void free_held_targets(device *gpu, gpu_targets *held)
{
    if (held->spans)
        device_let_go(gpu, (void *)held->spans, held->bytes);
    arena_free(&held->memory);
    free(held);
}
