/* Opens and closes a device, and keeps its memory within the budget. */
#include "base/memory.h"
#include "device/state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Left to the driver, which loads each kernel on first use and rounds allocations up. */
enum { HEADROOM = 96 << 20 };

static pid_t starter; /* atomic: the process that has started CUDA, or 0 */

/* CUDA's threads and locks do not survive a fork, so a call in the child could wait for ever. */
static adiag_status refuse_if_forked(adiag_error *error)
{
    const pid_t started = __atomic_load_n(&starter, __ATOMIC_RELAXED);
    if (started == 0 || started == getpid())
        return ADIAG_OK;
    return FAIL(
        error, ADIAG_ERROR_DEVICE,
        "no usable GPU: CUDA was started before this process was forked, and does not survive a "
        "fork; start processes with spawn or forkserver, or use the CPU");
}

adiag_status device_count(int *count, adiag_error *error)
{
    *count = 0;
    TRY(refuse_if_forked(error));
    __atomic_store_n(&starter, getpid(), __ATOMIC_RELAXED);
    const int code = runtime_count(count);
    if (code == RUNTIME_OK && *count > 0)
        return ADIAG_OK;
    __atomic_store_n(&starter, 0, __ATOMIC_RELAXED);
    *count = 0;
    return FAIL(error, ADIAG_ERROR_DEVICE, "no usable GPU: %s",
                code == RUNTIME_OK ? "none was found" : runtime_explain(code));
}

adiag_status device_describe(int index, device_facts *facts, adiag_error *error)
{
    int count = 0;
    TRY(device_count(&count, error));
    if (index < 0 || index >= count)
        return FAIL(error, ADIAG_ERROR_DEVICE, "there is no GPU %d: the last one here is GPU %d",
                    index, count - 1);
    const int code = runtime_describe(index, facts);
    if (code != RUNTIME_OK)
        return FAIL(error, ADIAG_ERROR_DEVICE, "GPU %d: %s", index, runtime_explain(code));
    return ADIAG_OK;
}

static adiag_status take(device *self, size_t bytes, void **memory, adiag_error *error)
{
    TRY(check(self, runtime_allocate(self->runtime, RUNTIME_DEVICE, bytes, memory), "an allocation",
              error));
    device *first = self->first;
    pthread_mutex_lock(&first->lock);
    const size_t taken = __atomic_add_fetch(&first->taken, bytes, __ATOMIC_RELAXED);
    first->peak = MAX(first->peak, taken);
    pthread_mutex_unlock(&first->lock);
    return ADIAG_OK;
}

static void give_back(device *self, device_block block)
{
    runtime_free(self->runtime, RUNTIME_DEVICE, block.memory);
    __atomic_sub_fetch(&self->first->taken, block.size, __ATOMIC_RELAXED);
}

static void drop_spares(device *self)
{
    while (self->count > self->depth)
        give_back(self, self->blocks[--self->count]);
    self->kept = self->used;
}

size_t device_available(const device *self)
{
    return MIN(self->budget - self->held, self->ceiling) - self->used;
}

bool device_refit(device *self)
{
    const size_t before = device_available(self);
    size_t bytes = 0;
    if (refuse_if_forked(NULL) != ADIAG_OK ||
        runtime_free_bytes(self->runtime, &bytes) != RUNTIME_OK)
        return false;
    bytes -= MIN(bytes / 2, HEADROOM + bytes / 16);
    self->ceiling = self->kept + bytes / DEVICE_GRAIN * DEVICE_GRAIN;
    return device_available(self) < before;
}

static adiag_status open_beside(device *first, int index, const device_facts *facts, size_t budget,
                                device **opened, adiag_error *error)
{
    device *self = allocate(1, sizeof *self, error);
    if (!self)
        return ADIAG_ERROR_MEMORY;
    *self = (device){first ? first : self, NULL, index, *facts, .lock = PTHREAD_MUTEX_INITIALIZER};
    int code = runtime_open(index, facts, &self->runtime);
    if (code == RUNTIME_OK)
        code = runtime_allocate(self->runtime, RUNTIME_PINNED, stage_count(self) * PINNED_BYTES,
                                &self->staging);
    if (code != RUNTIME_OK) {
        const adiag_status status = check(self, code, "starting", error);
        device_close(self);
        return status;
    }
    (void)device_refit(self);
    self->budget = self->whole_budget = MIN(budget, self->ceiling) / DEVICE_GRAIN * DEVICE_GRAIN;
    *opened = self;
    return ADIAG_OK;
}

adiag_status device_open(int index, size_t budget, device **opened, adiag_error *error)
{
    device_facts facts;
    TRY(device_describe(index, &facts, error));
    return open_beside(NULL, index, &facts, budget ? budget : SIZE_MAX, opened, error);
}

adiag_status device_open_sibling(device *first, device **opened, adiag_error *error)
{
    TRY(open_beside(first, first->index, &first->facts, 0, opened, error));
    device *last = first;
    while (last->next)
        last = last->next;
    last->next = *opened;
    return ADIAG_OK;
}

void device_close(device *self)
{
    if (!self || refuse_if_forked(NULL) != ADIAG_OK)
        return;
    device_close(self->next);
    device_release(self, 0);
    drop_spares(self);
    if (self->staging)
        runtime_free(self->runtime, RUNTIME_PINNED, self->staging);
    if (self->runtime)
        runtime_close(self->runtime);
    free(self);
}

const device_facts *device_about(const device *self)
{
    return &self->facts;
}

size_t device_lendable(const device *first)
{
    return MIN(first->whole_budget, first->ceiling) / 2;
}

void device_lend(device *first, size_t siblings)
{
    const size_t each = device_lendable(first) / MAX(siblings, 1) / DEVICE_GRAIN * DEVICE_GRAIN;
    size_t place = 0;
    for (device *one = first; one; one = one->next, place++) {
        one->budget = one == first        ? first->whole_budget - siblings * each
                      : place <= siblings ? each
                                          : 0;
        if (one->kept > one->budget - one->held)
            drop_spares(one);
    }
}

size_t device_mark(const device *self)
{
    return self->depth;
}

void device_release(device *self, size_t mark)
{
    while (self->depth > mark)
        self->used -= self->blocks[--self->depth].size;
}

size_t device_spare_for(const device *self, size_t bytes)
{
    size_t best = 0;
    for (size_t at = self->depth; at < self->count; at++)
        if (self->blocks[at].size >= bytes && (best == 0 || self->blocks[at].size < best))
            best = self->blocks[at].size;
    return best;
}

static adiag_status add_spare(device *self, size_t bytes, adiag_error *error)
{
    if (self->kept - self->used + bytes > device_available(self) ||
        self->count == COUNT_OF(self->blocks))
        drop_spares(self);
    void *memory = NULL;
    adiag_status status = take(self, bytes, &memory, error);
    if (status == ADIAG_ERROR_MEMORY && self->count > self->depth) {
        drop_spares(self);
        status = take(self, bytes, &memory, error);
    }
    TRY(status);
    self->blocks[self->count++] = (device_block){memory, bytes};
    self->kept += bytes;
    return ADIAG_OK;
}

/* Only a spare of the very size will do, so that a plan made from device_available always fits. */
adiag_status device_allocate(device *self, size_t bytes, void *pointer, adiag_error *error)
{
    TRY(refuse_if_forked(error));
    if (MAX(bytes, 1) > device_available(self) || self->depth == COUNT_OF(self->blocks))
        return FAIL(error, ADIAG_ERROR_MEMORY,
                    "too little GPU memory: this needs at least %.0f KiB and may use %zu KiB",
                    ceil(((double)self->used + (double)bytes) / 1024),
                    (self->used + device_available(self)) / 1024);
    bytes = ROUND_UP(MAX(bytes, 1), DEVICE_GRAIN);
    if (device_spare_for(self, bytes) != bytes)
        TRY(add_spare(self, bytes, error));
    device_block *spare = &self->blocks[self->depth];
    while (spare->size != bytes)
        spare++;
    const device_block found = *spare;
    *spare = self->blocks[self->depth];
    self->blocks[self->depth++] = found;
    self->used += bytes;
    memcpy(pointer, (const void *)&found.memory, sizeof found.memory);
    return ADIAG_OK;
}

size_t device_peak(const device *first)
{
    return first->peak;
}

adiag_status device_hold(device *self, size_t bytes, void **memory, adiag_error *error)
{
    TRY(refuse_if_forked(error));
    bytes = ROUND_UP(bytes, DEVICE_GRAIN);
    if (self->held + bytes > device_lendable(self) / 2)
        return ADIAG_OK;
    drop_spares(self);
    TRY(take(self, bytes, memory, error));
    self->held += bytes;
    return ADIAG_OK;
}

void device_let_go(device *self, void *memory, size_t bytes)
{
    if (refuse_if_forked(NULL) != ADIAG_OK)
        return;
    bytes = ROUND_UP(bytes, DEVICE_GRAIN);
    give_back(self, (device_block){memory, bytes});
    self->held -= bytes;
}
