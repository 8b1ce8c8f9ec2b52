/* Opens and closes a device, and keeps its memory within the budget. */
#include "device/device.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "base/status.h"
#include "device/state.h"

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

static adiag_status take_memory(void *owner, size_t bytes, void **memory, adiag_error *error)
{
    device *self = owner;
    return check(self, runtime_allocate(self->runtime, RUNTIME_DEVICE, bytes, memory),
                 "an allocation", error);
}

static void give_back_memory(void *owner, void *memory)
{
    runtime_free(((device *)owner)->runtime, RUNTIME_DEVICE, memory);
}

bool device_refit(device *self)
{
    const size_t before = pool_available(&self->pool);
    size_t bytes = 0;
    if (refuse_if_forked(NULL) != ADIAG_OK ||
        runtime_free_bytes(self->runtime, &bytes) != RUNTIME_OK)
        return false;
    bytes -= MIN(bytes / 2, HEADROOM + bytes / 16);
    self->pool.ceiling = self->pool.allocated + bytes / DEVICE_GRAIN * DEVICE_GRAIN;
    return pool_available(&self->pool) < before;
}

static adiag_status start(device *self, size_t budget, adiag_error *error)
{
    if (self->first == self)
        TRY(device_describe(self->index, &self->facts, error));
    if (!self->facts.cooperative)
        return FAIL(error, ADIAG_ERROR_DEVICE, "GPU %d (%s) cannot launch cooperative kernels",
                    self->index, self->facts.name);
    TRY(check(self, runtime_open(self->index, &self->facts, &self->runtime), "starting", error));
    (void)device_refit(self);
    self->pool.source = (pool_source){take_memory, give_back_memory, self};
    self->pool.budget =
        MIN(budget ? budget : SIZE_MAX, self->pool.ceiling) / DEVICE_GRAIN * DEVICE_GRAIN;
    self->whole_budget = self->pool.budget;
    void *staging = NULL;
    TRY(check(
        self,
        runtime_allocate(self->runtime, RUNTIME_PINNED, stage_count(self) * PINNED_BYTES, &staging),
        "pinning host memory", error));
    self->staging = staging;
    return ADIAG_OK;
}

static adiag_status open_beside(device *first, int index, size_t budget, device **opened,
                                adiag_error *error)
{
    device *self = allocate(1, sizeof *self, error);
    if (!self)
        return ADIAG_ERROR_MEMORY;
    *self = (device){first ? first : self, index, .clock = {.lock = PTHREAD_MUTEX_INITIALIZER}};
    self->facts = self->first->facts;
    const adiag_status status = start(self, budget, error);
    if (status != ADIAG_OK)
        device_close(self);
    else
        *opened = self;
    return status;
}

adiag_status device_open(int index, size_t budget, device **opened, adiag_error *error)
{
    return open_beside(NULL, index, budget, opened, error);
}

adiag_status device_open_sibling(device *first, device **opened, adiag_error *error)
{
    TRY(open_beside(first, first->index, 0, opened, error));
    (*opened)->pool.budget = 0;
    device *last = first;
    while (last->next)
        last = last->next;
    last->next = *opened;
    return ADIAG_OK;
}

size_t device_lendable(const device *first)
{
    return MIN(first->whole_budget, first->pool.ceiling) / 2;
}

void device_lend(device *first, size_t siblings)
{
    const size_t each = device_lendable(first) / MAX(siblings, 1) / DEVICE_GRAIN * DEVICE_GRAIN;
    first->peak = device_peak(first);
    pool_set_budget(&first->pool, first->whole_budget - first->held - siblings * each);
    size_t count = 0;
    for (device *sibling = first->next; sibling; sibling = sibling->next)
        pool_set_budget(&sibling->pool, count++ < siblings ? each : 0);
}

void device_close(device *self)
{
    if (!self || refuse_if_forked(NULL) != ADIAG_OK)
        return;
    device_close(self->next);
    pool_pop_to(&self->pool, 0);
    pool_drop_spares(&self->pool);
    if (self->staging)
        runtime_free(self->runtime, RUNTIME_PINNED, self->staging);
    if (self->runtime)
        runtime_close(self->runtime);
    free(self);
}

void device_borrow_workers(device *self, workers *copiers)
{
    self->copiers = copiers;
}

const device_facts *device_about(const device *self)
{
    return &self->facts;
}

size_t device_mark(const device *self)
{
    return self->pool.depth;
}

adiag_status device_allocate(device *self, size_t bytes, void *pointer, adiag_error *error)
{
    TRY(refuse_if_forked(error));
    void *memory = NULL;
    const size_t charged = bytes > SIZE_MAX / 2 ? bytes : ROUND_UP(MAX(bytes, 1), DEVICE_GRAIN);
    TRY(pool_push(&self->pool, charged, &memory, error));
    memcpy(pointer, (const void *)&memory, sizeof memory);
    return ADIAG_OK;
}

void device_release(device *self, size_t mark)
{
    pool_pop_to(&self->pool, mark);
}

size_t device_available(const device *self)
{
    return pool_available(&self->pool);
}

size_t device_spare_for(const device *self, size_t bytes)
{
    return pool_spare_for(&self->pool, bytes);
}

size_t device_peak(const device *self)
{
    size_t recent = self->held;
    for (const device *one = self; one; one = one->next)
        recent += one->pool.peak;
    return MAX(self->peak, recent);
}

bool device_can_hold(const device *self, size_t bytes)
{
    return self->held + bytes <= device_lendable(self) / 2;
}

static void set_held(device *self, size_t held)
{
    self->peak = device_peak(self);
    pool_set_budget(&self->pool, self->pool.budget + self->held - held);
    self->held = held;
}

adiag_status device_hold(device *self, size_t bytes, void **memory, adiag_error *error)
{
    TRY(refuse_if_forked(error));
    pool_drop_spares(&self->pool);
    TRY(take_memory(self, bytes, memory, error));
    set_held(self, self->held + ROUND_UP(bytes, DEVICE_GRAIN));
    return ADIAG_OK;
}

void device_let_go(device *self, void *memory, size_t bytes)
{
    if (refuse_if_forked(NULL) != ADIAG_OK)
        return;
    give_back_memory(self, memory);
    set_held(self, self->held - ROUND_UP(bytes, DEVICE_GRAIN));
}
