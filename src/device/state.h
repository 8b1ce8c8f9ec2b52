/* The inside of a device, which the files of the device layer share. */
#ifndef DEVICE_STATE_H
#define DEVICE_STATE_H

#include "base/status.h"
#include "device/busy_time.h"
#include "device/device.h"
#include "device/pool.h"
#include "device/runtime.h"

#include <pthread.h>

/* Copies pass through small pinned buffers, the stages. One thread copies at a fifth of the speed
 * of the bus, so each stage has a thread of its own. Pinning costs 0.6 ms a MiB, which larger
 * stages would not repay. */
enum { STAGES = RUNTIME_EVENTS - 3, SIBLING_STAGES = 3, PINNED_BYTES = 1 << 20 };

/* The events. Stage k has event k, and these come after. */
enum { KERNEL_START = STAGES, KERNEL_END, CLOCK_ZERO };

/* Siblings' kernels overlap, and the time that they share must count once. So all their starts and
 * ends are measured from one event, CLOCK_ZERO, which is recorded afresh when none runs. */
typedef struct kernel_clock {
    pthread_mutex_t lock;
    int running;
    runtime *zero; /* whose CLOCK_ZERO that is */
    busy_time busy;
} kernel_clock;

struct device {
    device *first; /* of its siblings, or itself */
    int index;
    device *next; /* sibling, in the order of their opening */
    device_facts facts;
    runtime *runtime;
    pool pool;
    workers *copiers;
    char *staging;
    size_t next_stage;   /* counts on, and is taken modulo their number */
    size_t whole_budget; /* the pool's, before siblings and device_hold took their parts */
    size_t held;         /* by device_hold */
    size_t peak;         /* of that and all siblings' pools, until a budget last changed */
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
