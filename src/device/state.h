/* The inside of a device, which the files of the device layer share. */
#ifndef DEVICE_STATE_H
#define DEVICE_STATE_H

#include "base/numbers.h"
#include "base/status.h"
#include "device/runtime.h"

#include <pthread.h>

/* Copies pass through small pinned buffers, the stages, and stage k has event k. One thread copies
 * at a fifth of the speed of the bus, so each stage has a thread of its own. Pinning costs 0.6 ms a
 * MiB, which larger stages would not repay. */
enum { STAGES = KERNEL_START, SIBLING_STAGES = 3, PINNED_BYTES = 1 << 20 };

typedef struct time_interval {
    double start, end;
} time_interval;

/* Siblings' kernels overlap, and the time that they share must count once. So all their starts and
 * ends are measured from one event, CLOCK_ZERO, which is recorded afresh when none runs. */
typedef struct kernel_clock {
    int running;
    runtime *zero; /* whose CLOCK_ZERO that is */
    double seconds;
    size_t count;
    time_interval recent[16]; /* disjoint; older ones are taken to overlap nothing more */
} kernel_clock;

/* Adds what the clock lacks of an interval. They must come in nearly the order of their ends. */
void count_once(kernel_clock *clock, time_interval added);

typedef struct device_block {
    void *memory;
    size_t size;
} device_block;

struct device {
    device *first; /* of its siblings, or itself */
    device *next;  /* sibling, in the order of their opening */
    int index;
    device_facts facts;
    runtime *runtime;
    workers *copiers;
    void *staging;
    size_t next_stage; /* counts on, and is taken modulo their number */

    size_t budget, held;      /* its share of the whole, and what device_hold has of that */
    size_t ceiling;           /* what other processes leave of the card */
    size_t used, kept;        /* bytes: on the stack, and with the spares */
    size_t depth, count;      /* blocks, likewise */
    device_block blocks[192]; /* the stack, then the spares, which wait for the next call */

    /* The first has these for all, under the lock. */
    pthread_mutex_t lock;
    size_t whole_budget, taken, peak;
    kernel_clock clock;
};

static inline size_t stage_count(const device *self)
{
    return self->first == self ? STAGES : SIBLING_STAGES;
}

static inline adiag_status check(const device *self, int code, const char *action,
                                 adiag_error *error)
{
    if (code == RUNTIME_OK)
        return ADIAG_OK;
    return FAIL(error, code == RUNTIME_OUT_OF_MEMORY ? ADIAG_ERROR_MEMORY : ADIAG_ERROR_DEVICE,
                "GPU %d failed in %s: %s", self->index, action, runtime_explain(code));
}

#endif
