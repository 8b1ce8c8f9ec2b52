#include "device/device.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "base/status.h"
#include "device/pool.h"
#include "device/runtime.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Copies pass through small pinned buffers, the stages. One thread copies at a fifth of the speed
 * of the bus, so each stage has a thread of its own. Pinning costs 0.6 ms a MiB, which larger
 * stages would not repay. */
enum { STAGES = RUNTIME_EVENTS - 2, PINNED_BYTES = 512 << 10 };
enum { KERNEL_START = STAGES, KERNEL_END }; /* events; each stage has the one of its number */

/* Left to the driver, which loads each kernel on first use and rounds allocations up. */
enum { HEADROOM = 96 << 20 };

/* A kernel that runs alone is timed by its events. Siblings' kernels that overlap are timed
 * together by the host's clock, from the first launch to the last end. */
typedef struct kernel_clock {
    pthread_mutex_t lock;
    int running, begun; /* now, and since none was running */
    double since, seconds;
} kernel_clock;

struct device {
    device *first; /* of its siblings, or itself */
    int index;
    device *next; /* sibling */
    device_facts facts;
    runtime *runtime;
    pool pool;
    workers *copiers;
    char *staging;
    size_t turn; /* of the stages */
    size_t whole_budget, held, peak;
    kernel_clock clock;
};

static adiag_status check(const device *self, int code, const char *action, adiag_error *error)
{
    if (code == RUNTIME_OK)
        return ADIAG_OK;
    return FAIL(error, code == RUNTIME_OUT_OF_MEMORY ? ADIAG_ERROR_MEMORY : ADIAG_ERROR_DEVICE,
                "GPU %d failed in %s: %s", self->index, action, runtime_explain(code));
}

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

static adiag_status start(device *self, size_t budget, adiag_error *error)
{
    if (self->first == self)
        TRY(device_describe(self->index, &self->facts, error));
    if (!self->facts.cooperative)
        return FAIL(error, ADIAG_ERROR_DEVICE, "GPU %d (%s) cannot launch cooperative kernels",
                    self->index, self->facts.name);
    size_t free_bytes = 0;
    TRY(check(self, runtime_open(self->index, &self->facts, &self->runtime, &free_bytes),
              "starting", error));
    const size_t usable = free_bytes - MIN(free_bytes / 2, HEADROOM + free_bytes / 16);
    self->pool.source = (pool_source){take_memory, give_back_memory, self};
    self->pool.budget = (budget ? MIN(budget, usable) : usable) / DEVICE_GRAIN * DEVICE_GRAIN;
    self->whole_budget = self->pool.budget;
    void *staging = NULL;
    TRY(check(
        self,
        runtime_allocate(self->runtime, RUNTIME_PINNED, (size_t)STAGES * PINNED_BYTES, &staging),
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
    pool_drop_spares(&first->pool);
    TRY(open_beside(first, first->index, first->whole_budget / 6, opened, error));
    first->pool.budget -= (*opened)->pool.budget;
    (*opened)->next = first->next;
    first->next = *opened;
    return ADIAG_OK;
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

size_t device_peak(const device *self)
{
    return MAX(self->peak, self->pool.peak + self->held) +
           (self->next ? device_peak(self->next) : 0);
}

bool device_can_hold(const device *self, size_t bytes)
{
    return self->held + bytes <= self->whole_budget / 4;
}

/* The pool's spare blocks go, since they might no longer fit its budget. */
static void set_held(device *self, size_t held)
{
    self->peak = MAX(self->peak, self->pool.peak + self->held);
    pool_drop_spares(&self->pool);
    self->pool.peak = 0;
    self->pool.budget = self->pool.budget + self->held - held;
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

typedef struct transfer {
    const device *gpu;
    char *on_device;
    size_t bytes;
    bool upload;
    host_copier copy;
    void *user;
    size_t first_stage, stages;
} transfer;

/* Queues a copy that occupies the stage until its event is reached. */
static adiag_status copy_staged(const device *self, int stage, void *to, const void *from,
                                size_t bytes, adiag_error *error)
{
    TRY(check(self, runtime_copy(self->runtime, to, from, bytes), "a copy", error));
    return check(self, runtime_record(self->runtime, stage), "a copy", error);
}

/* Copies one stage's share, piece by piece. */
static adiag_status copy_pieces(void *shared, size_t task, int worker, adiag_error *error)
{
    (void)worker;
    const transfer *all = shared;
    const device *self = all->gpu;
    const int stage = (int)((all->first_stage + task) % STAGES);
    char *pinned = self->staging + (size_t)stage * PINNED_BYTES;
    const size_t share = ROUND_UP(DIVIDE_UP(all->bytes, all->stages), DEVICE_GRAIN);
    const size_t end = MIN((task + 1) * share, all->bytes);
    for (size_t at = task * share; at < end; at += PINNED_BYTES) {
        const size_t piece = MIN(end - at, PINNED_BYTES);
        if (!all->upload)
            TRY(copy_staged(self, stage, pinned, all->on_device + at, piece, error));
        TRY(check(self, runtime_wait(self->runtime, stage), "a copy", error));
        TRY(all->copy(all->user, pinned, at, piece, error));
        if (all->upload)
            TRY(copy_staged(self, stage, all->on_device + at, pinned, piece, error));
    }
    return ADIAG_OK;
}

static adiag_status copy(device *self, transfer all, adiag_error *error)
{
    const size_t pieces = DIVIDE_UP(all.bytes, PINNED_BYTES);
    all.first_stage = self->turn;
    all.stages = self->copiers && pieces > 2 ? MIN(pieces, STAGES) : 1;
    self->turn += all.stages;
    return all.stages > 1 ? workers_run(self->copiers, all.stages, copy_pieces, &all, error)
                          : copy_pieces(&all, 0, 0, error);
}

adiag_status device_upload_from(device *self, void *to, size_t bytes, host_copier write, void *user,
                                adiag_error *error)
{
    return copy(self, (transfer){self, to, bytes, true, write, .user = user}, error);
}

static adiag_status copy_to_stage(void *from, void *pinned, size_t offset, size_t bytes,
                                  adiag_error *error)
{
    (void)error;
    memcpy(pinned, (const char *)from + offset, bytes);
    return ADIAG_OK;
}

static adiag_status copy_from_stage(void *to, void *pinned, size_t offset, size_t bytes,
                                    adiag_error *error)
{
    (void)error;
    memcpy((char *)to + offset, pinned, bytes);
    return ADIAG_OK;
}

adiag_status device_upload(device *self, void *to, const void *from, size_t bytes,
                           adiag_error *error)
{
    return device_upload_from(self, to, bytes, copy_to_stage, (void *)from, error);
}

adiag_status device_download(device *self, void *to, const void *from, size_t bytes,
                             adiag_error *error)
{
    return copy(self, (transfer){self, (void *)from, bytes, false, copy_from_stage, .user = to},
                error);
}

adiag_status device_put(device *self, const void *from, size_t bytes, void *pointer,
                        adiag_error *error)
{
    void *memory = NULL;
    TRY(device_allocate(self, bytes, (void *)&memory, error));
    memcpy(pointer, (const void *)&memory, sizeof memory);
    return device_upload(self, memory, from, bytes, error);
}

adiag_status device_fill(device *self, void *to, int byte, size_t bytes, adiag_error *error)
{
    return check(self, runtime_fill(self->runtime, to, byte, bytes), "a fill", error);
}

adiag_status device_capacity(device *self, const launch *what, int *blocks, adiag_error *error)
{
    int each = 0;
    TRY(check(self, runtime_occupancy(self->runtime, what, &each), what->name, error));
    if (each == 0)
        return FAIL(error, ADIAG_ERROR_DEVICE, "GPU %d (%s) is too small for %s", self->index,
                    self->facts.name, what->name);
    *blocks = each * self->facts.multiprocessors;
    return ADIAG_OK;
}

static void start_clock(kernel_clock *self)
{
    pthread_mutex_lock(&self->lock);
    if (self->running++ == 0) {
        self->since = seconds_now();
        self->begun = 0;
    }
    self->begun++;
    pthread_mutex_unlock(&self->lock);
}

static void stop_clock(kernel_clock *self, double by_events)
{
    pthread_mutex_lock(&self->lock);
    if (--self->running == 0)
        self->seconds += self->begun == 1 ? by_events : seconds_now() - self->since;
    pthread_mutex_unlock(&self->lock);
}

static adiag_status begin_kernel(device *self, const launch *what, adiag_error *error)
{
    TRY(check(self, runtime_record(self->runtime, KERNEL_START), what->name, error));
    TRY(check(self, runtime_launch(self->runtime, what), what->name, error));
    TRY(check(self, runtime_record(self->runtime, KERNEL_END), what->name, error));
    start_clock(&self->first->clock);
    return ADIAG_OK;
}

static adiag_status end_kernel(device *self, const launch *what, adiag_error *error)
{
    double seconds = 0;
    int code = runtime_wait(self->runtime, KERNEL_END);
    if (code == RUNTIME_OK)
        code = runtime_elapsed(self->runtime, KERNEL_START, KERNEL_END, &seconds);
    stop_clock(&self->first->clock, seconds);
    return check(self, code, what->name, error);
}

adiag_status device_run(device *self, const launch *what, adiag_error *error)
{
    TRY(begin_kernel(self, what, error));
    return end_kernel(self, what, error);
}

/* Passes on how far the counter has come, and stops the queue if the answer is to cancel. */
static adiag_status poll_queue(device *self, const launch *what, const task_queue *queue,
                               uint64_t *reported, adiag_error *error)
{
    TRY(check(self, runtime_wait(self->runtime, KERNEL_START), what->name, error));
    uint32_t *drawn = (uint32_t *)(void *)self->staging;
    TRY(check(self, runtime_copy_aside(self->runtime, drawn, queue->counter, sizeof *drawn),
              what->name, error));
    const double share = (double)MIN(*drawn, queue->tasks) / ((double)queue->tasks + 1);
    const uint64_t news = (uint64_t)(share * (double)queue->units) - *reported;
    *reported += news;
    const adiag_status status = monitor_advance(queue->monitor, news, error);
    if (status == ADIAG_ERROR_CANCELLED) {
        *drawn = DEVICE_MAX_TASKS;
        TRY(check(self, runtime_copy_aside(self->runtime, queue->counter, drawn, sizeof *drawn),
                  what->name, error));
    }
    return status;
}

static adiag_status watch(device *self, const launch *what, const task_queue *queue,
                          uint64_t *reported, adiag_error *error)
{
    const double look_every = 0.05;
    const struct timespec nap = {.tv_nsec = 100000};
    const double started = seconds_now();
    double looked = started;
    for (;;) {
        bool finished = false;
        TRY(check(self, runtime_reached(self->runtime, KERNEL_END, &finished), what->name, error));
        if (finished)
            return ADIAG_OK;
        const double now = seconds_now();
        if (now - looked > look_every) {
            looked = now;
            /* A cancel is written at every look, as nothing orders it with the kernel's atomics. */
            const adiag_status status = poll_queue(self, what, queue, reported, error);
            if (status != ADIAG_ERROR_CANCELLED)
                TRY(status);
        } else if (now - started > look_every) {
            (void)nanosleep(&nap, NULL); /* short kernels are worth spinning for */
        }
    }
}

adiag_status device_run_queue(device *self, const launch *what, const task_queue *queue,
                              adiag_error *error)
{
    uint64_t reported = 0;
    TRY(device_fill(self, queue->counter, 0, sizeof *queue->counter, error));
    TRY(begin_kernel(self, what, error));
    const adiag_status watched =
        queue->monitor->callback ? watch(self, what, queue, &reported, error) : ADIAG_OK;
    TRY(end_kernel(self, what, error));
    TRY(watched);
    return monitor_advance(queue->monitor, queue->units - reported, error);
}

double device_kernel_seconds(const device *self)
{
    return self->clock.seconds;
}
