/* Runs kernels: times them, reports their progress and stops them on request. */
#include "base/numbers.h"
#include "device/state.h"

#include <time.h>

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

static int start_clock(const device *self)
{
    kernel_clock *clock = &self->first->clock;
    int code = RUNTIME_OK;
    pthread_mutex_lock(&clock->lock);
    if (clock->running++ == 0) {
        clock->zero = self->runtime;
        clock->busy.count = 0;
        code = runtime_record(self->runtime, CLOCK_ZERO);
    }
    pthread_mutex_unlock(&clock->lock);
    return code;
}

static void stop_clock(const device *self, time_interval ran)
{
    kernel_clock *clock = &self->first->clock;
    pthread_mutex_lock(&clock->lock);
    busy_time_add(&clock->busy, ran);
    clock->running--;
    pthread_mutex_unlock(&clock->lock);
}

static adiag_status begin_kernel(device *self, const launch *what, adiag_error *error)
{
    int code = start_clock(self);
    code = code != RUNTIME_OK ? code : runtime_record(self->runtime, KERNEL_START);
    code = code != RUNTIME_OK ? code : runtime_launch(self->runtime, what);
    code = code != RUNTIME_OK ? code : runtime_record(self->runtime, KERNEL_END);
    if (code != RUNTIME_OK)
        stop_clock(self, (time_interval){0, 0});
    return check(self, code, what->name, error);
}

static adiag_status end_kernel(device *self, const launch *what, adiag_error *error)
{
    runtime *own = self->runtime, *zero = self->first->clock.zero;
    time_interval ran = {0, 0};
    int code = runtime_wait(own, KERNEL_END);
    code = code != RUNTIME_OK ? code : runtime_wait(zero, CLOCK_ZERO);
    code = code != RUNTIME_OK ? code : runtime_elapsed(own, zero, CLOCK_ZERO, KERNEL_END, &ran.end);
    code = code != RUNTIME_OK ? code
                              : runtime_elapsed(own, zero, CLOCK_ZERO, KERNEL_START, &ran.start);
    stop_clock(self, ran);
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
        } else if (now - started > look_every || self->first->next) {
            /* A short kernel is worth spinning for, unless that keeps siblings from the driver. */
            (void)nanosleep(&nap, NULL);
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
    return self->clock.busy.seconds;
}
