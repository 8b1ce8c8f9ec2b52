/* Runs kernels: times them, reports their progress and stops them on request. */
#include "device/state.h"

#include <time.h>

adiag_status device_capacity(device *self, const launch *what, int *blocks, adiag_error *error)
{
    int each = 0;
    TRY(check(self, runtime_occupancy(self->runtime, what, &each), what->name, error));
    if (each == 0)
        return FAIL(error, ADIAG_ERROR_DEVICE, "GPU %d (%s) is too small for %s", self->index,
                    self->facts.model.name, what->name);
    *blocks = each * self->facts.model.multiprocessors;
    return ADIAG_OK;
}

void count_once(kernel_clock *clock, time_interval added)
{
    size_t kept = 0;
    for (size_t at = 0; at < clock->count; at++) {
        const time_interval old = clock->recent[at];
        if (old.start <= added.end && added.start <= old.end) {
            added = (time_interval){MIN(old.start, added.start), MAX(old.end, added.end)};
            clock->seconds -= old.end - old.start;
        } else if (at > 0 || clock->count < COUNT_OF(clock->recent)) {
            clock->recent[kept++] = old;
        }
    }
    clock->recent[kept] = added;
    clock->count = kept + 1;
    clock->seconds += added.end - added.start;
}

static int start_clock(const device *self)
{
    kernel_clock *clock = &self->first->clock;
    int code = RUNTIME_OK;
    pthread_mutex_lock(&self->first->lock);
    if (clock->running++ == 0) {
        clock->zero = self->runtime;
        clock->count = 0;
        code = runtime_record(self->runtime, CLOCK_ZERO);
    }
    pthread_mutex_unlock(&self->first->lock);
    return code;
}

static void stop_clock(const device *self, time_interval ran)
{
    pthread_mutex_lock(&self->first->lock);
    count_once(&self->first->clock, ran);
    self->first->clock.running--;
    pthread_mutex_unlock(&self->first->lock);
}

/* Passes on how far the counter has come, and stops the queue if the answer is to cancel. */
static adiag_status poll_queue(device *self, const launch *what, uint64_t *reported,
                               adiag_error *error)
{
    const task_queue *queue = &what->queue;
    TRY(check(self, runtime_wait(self->runtime, KERNEL_START), what->name, error));
    uint32_t *drawn = self->staging;
    TRY(check(self, runtime_copy_aside(self->runtime, drawn, queue->counter, sizeof *drawn),
              what->name, error));
    const double share = (double)MIN(*drawn, queue->tasks) / ((double)queue->tasks + 1);
    const uint64_t units = (uint64_t)(share * (double)queue->units) - *reported;
    *reported += units;
    const adiag_status status = monitor_advance(queue->monitor, units, error);
    if (status == ADIAG_ERROR_CANCELLED) {
        *drawn = DEVICE_MAX_TASKS;
        TRY(check(self, runtime_copy_aside(self->runtime, queue->counter, drawn, sizeof *drawn),
                  what->name, error));
    }
    return status;
}

static adiag_status watch(device *self, const launch *what, uint64_t *reported, adiag_error *error)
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
            const adiag_status status = poll_queue(self, what, reported, error);
            if (status != ADIAG_ERROR_CANCELLED)
                TRY(status);
        } else if (now - started > look_every || self->first->next) {
            /* A short kernel is worth spinning for, unless that keeps siblings from the driver. */
            (void)nanosleep(&nap, NULL);
        }
    }
}

adiag_status device_run(device *self, const launch *what, adiag_error *error)
{
    const task_queue *queue = &what->queue;
    if (queue->counter)
        TRY(device_fill(self, queue->counter, 0, sizeof *queue->counter, error));
    uint64_t reported = 0;
    time_interval ran = {0, 0};
    int code = start_clock(self);
    if (code == RUNTIME_OK)
        code = runtime_launch(self->runtime, what);
    const bool watched = code == RUNTIME_OK && queue->counter && queue->monitor->callback;
    const adiag_status seen = watched ? watch(self, what, &reported, error) : ADIAG_OK;
    if (code == RUNTIME_OK)
        code = runtime_await_kernel(self->runtime, self->first->clock.zero, &ran.start, &ran.end);
    stop_clock(self, ran);
    TRY(check(self, code, what->name, error));
    TRY(seen);
    return queue->counter ? monitor_advance(queue->monitor, queue->units - reported, error)
                          : ADIAG_OK;
}

double device_kernel_seconds(const device *first)
{
    return first->clock.seconds;
}
