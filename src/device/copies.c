/* Copies between the host and a card, through the pinned stages. */
#include "device/state.h"

#include <string.h>

enum { SMALLEST_SHARE = 512 << 10 }; /* bytes that repay a thread's waking */

typedef struct transfer {
    const device *gpu;
    char *on_device;
    size_t bytes;
    bool upload;
    host_copier write; /* or NULL, and then `user` is the host's memory */
    void *user;
    size_t first_stage, threads;
    size_t stages_each; /* with two, a thread fills one while the other is on its way */
} transfer;

/* Copies one thread's share, piece by piece. */
static adiag_status copy_pieces(void *shared, size_t task, int worker, adiag_error *error)
{
    (void)worker;
    const transfer *all = shared;
    const device *self = all->gpu;
    const size_t first_stage = all->first_stage + task * all->stages_each;
    const size_t share = ROUND_UP(DIVIDE_UP(all->bytes, all->threads), DEVICE_GRAIN);
    const size_t end = MIN((task + 1) * share, all->bytes);
    for (size_t at = task * share; at < end; at += PINNED_BYTES) {
        const size_t piece = MIN(end - at, PINNED_BYTES);
        const int stage =
            (int)((first_stage + at / PINNED_BYTES % all->stages_each) % stage_count(self));
        char *pinned = (char *)self->staging + (size_t)stage * PINNED_BYTES;
        char *on_device = all->on_device + at;
        if (!all->upload)
            TRY(check(self, runtime_copy(self->runtime, pinned, on_device, piece, stage), "a copy",
                      error));
        TRY(check(self, runtime_wait(self->runtime, stage), "a copy", error));
        if (all->write)
            TRY(all->write(all->user, pinned, at, piece, error));
        else if (all->upload)
            memcpy(pinned, (char *)all->user + at, piece);
        else
            memcpy((char *)all->user + at, pinned, piece);
        if (all->upload)
            TRY(check(self, runtime_copy(self->runtime, on_device, pinned, piece, stage), "a copy",
                      error));
    }
    return ADIAG_OK;
}

static adiag_status copy(device *self, transfer all, adiag_error *error)
{
    const size_t shares = DIVIDE_UP(all.bytes, SMALLEST_SHARE), stages = stage_count(self);
    const size_t copiers = self->copiers && shares > 2 ? (size_t)workers_count(self->copiers) : 1;
    all.first_stage = self->next_stage;
    all.threads = copiers > 1 ? MIN(MIN(shares, stages), copiers) : 1;
    all.stages_each = all.bytes > all.threads * PINNED_BYTES && 2 * all.threads <= stages ? 2 : 1;
    self->next_stage += all.threads * all.stages_each;
    return workers_run(all.threads > 1 ? self->copiers : NULL, all.threads, copy_pieces, &all,
                       error);
}

void device_borrow_workers(device *self, workers *copiers)
{
    self->copiers = copiers;
}

adiag_status device_upload_from(device *self, void *to, size_t bytes, host_copier write, void *user,
                                adiag_error *error)
{
    return copy(self, (transfer){self, to, bytes, true, write, .user = user}, error);
}

adiag_status device_upload(device *self, void *to, const void *from, size_t bytes,
                           adiag_error *error)
{
    return device_upload_from(self, to, bytes, NULL, (void *)from, error);
}

adiag_status device_download(device *self, void *to, const void *from, size_t bytes,
                             adiag_error *error)
{
    return copy(self, (transfer){self, (void *)from, bytes, false, .user = to}, error);
}

adiag_status device_fill(device *self, void *to, int byte, size_t bytes, adiag_error *error)
{
    return check(self, runtime_fill(self->runtime, to, byte, bytes), "a fill", error);
}
