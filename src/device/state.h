/* The inside of a device, which the files of the device layer share. */
#ifndef DEVICE_STATE_H
#define DEVICE_STATE_H

#include "base/status.h"
#include "device/device.h"
#include "device/pool.h"
#include "device/runtime.h"

#include <pthread.h>

/* Copies pass through small pinned buffers, the stages. One thread copies at a fifth of the speed
 * of the bus, so each stage has a thread of its own. Pinning costs 0.6 ms a MiB, which larger
 * stages would not repay. */
enum { STAGES = RUNTIME_EVENTS - 2, PINNED_BYTES = 512 << 10 };
enum { KERNEL_START = STAGES, KERNEL_END }; /* events; each stage has the one of its number */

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

static inline adiag_status check(const device *self, int code, const char *action,
                                 adiag_error *error)
{
    if (code == RUNTIME_OK)
        return ADIAG_OK;
    return FAIL(error, code == RUNTIME_OUT_OF_MEMORY ? ADIAG_ERROR_MEMORY : ADIAG_ERROR_DEVICE,
                "GPU %d failed in %s: %s", self->index, action, runtime_explain(code));
}

#endif
