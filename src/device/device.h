/* The device layer: the only code that allocates on a GPU, copies to and from it, or launches.
 * A device serves one thread at a time, and its work runs in the order it was asked for. */
#ifndef DEVICE_DEVICE_H
#define DEVICE_DEVICE_H

#include "base/monitor.h"
#include "base/workers.h"

typedef struct device device;

typedef struct device_facts {
    adiag_gpu model;
    size_t shared_memory; /* the most that one block may ask for */
} device_facts;

/* Fails with the cause when there is no usable GPU. */
adiag_status device_count(int *count, adiag_error *error);
adiag_status device_describe(int index, device_facts *facts, adiag_error *error);

/* The budget is cut to what the card has free; 0 means no other limit. */
adiag_status device_open(int index, size_t budget, device **opened, adiag_error *error);
void device_close(device *self);

/* Fits the device to what other processes now leave of the card. True if it has shrunk. */
bool device_refit(device *self);

/* Another device on the same card, for another thread, so that one's copies and host work overlap
 * the other's kernels. It starts without a budget, and is closed with `first`. */
adiag_status device_open_sibling(device *first, device **opened, adiag_error *error);

/* What the siblings may have together: half of the budget that `first` was opened with. */
size_t device_lendable(const device *first);
/* Between calls, shares that out evenly among the first so many siblings. The others get none. */
void device_lend(device *first, size_t siblings);

const device_facts *device_about(const device *self);

/* Lets large copies use these threads on the host's side. */
void device_borrow_workers(device *self, workers *copiers);

/* Memory is a stack: note the mark, allocate, and release back to the mark, also after a failure.
 * `pointer` is the address of any pointer variable. Each allocation is aligned to, and charged in
 * multiples of, DEVICE_GRAIN. */
enum { DEVICE_GRAIN = 256 };
size_t device_mark(const device *self);
adiag_status device_allocate(device *self, size_t bytes, void *pointer, adiag_error *error);
void device_release(device *self, size_t mark);
size_t device_available(const device *self); /* what is left of the budget */
/* The size of the smallest released block that holds so many bytes, or 0. Allocating it costs
 * nothing. */
size_t device_spare_for(const device *self, size_t bytes);
size_t device_peak(const device *first); /* with its siblings' */

/* Memory that outlasts calls, taken and given back between them. It may add up to a quarter of the
 * budget, and beyond that `memory` is left as it was. */
adiag_status device_hold(device *self, size_t bytes, void **memory, adiag_error *error);
void device_let_go(device *self, void *memory, size_t bytes);

/* Copies go through pinned staging. The host's memory is free, or filled, on return. */
adiag_status device_upload(device *self, void *to, const void *from, size_t bytes,
                           adiag_error *error);
adiag_status device_download(device *self, void *to, const void *from, size_t bytes,
                             adiag_error *error);
/* Uploads bytes that `write` makes piece by piece, on several threads, straight into the staging.
 * If it fails for several pieces, the first one's error is returned. */
typedef adiag_status (*host_copier)(void *user, void *pinned, size_t offset, size_t bytes,
                                    adiag_error *error);
adiag_status device_upload_from(device *self, void *to, size_t bytes, host_copier write, void *user,
                                adiag_error *error);
adiag_status device_fill(device *self, void *to, int byte, size_t bytes, adiag_error *error);

/* A counter on the device from which a kernel's threads draw task numbers below `tasks`. The
 * monitor advances by `units` in step with it, and cancelling moves it past DEVICE_MAX_TASKS. */
enum { DEVICE_MAX_TASKS = 0x70000000 };
typedef struct task_queue {
    uint32_t *counter;
    uint32_t tasks;
    uint64_t units;
    struct monitor *monitor;
} task_queue;

/* Every kernel takes one struct by value, and only dynamic shared memory. */
typedef struct launch {
    const char *name;   /* for error messages */
    const void *kernel; /* from KERNEL() in cuda/kernel.cuh */
    const void *arguments;
    int blocks, threads;
    size_t shared_bytes; /* more than 48 KiB only after device_capacity */
    bool cooperative;
    task_queue queue; /* or zeros */
} launch;

/* The blocks of this kernel, thread count and shared memory that the card holds at once. */
adiag_status device_capacity(device *self, const launch *what, int *blocks, adiag_error *error);

/* Runs a kernel to its end, from the start of its queue. */
adiag_status device_run(device *self, const launch *what, adiag_error *error);

/* Time during which any kernel of the siblings ran, with its launch if the stream was idle. */
double device_kernel_seconds(const device *first);

#endif
