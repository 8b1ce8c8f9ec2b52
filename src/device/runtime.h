/* The few CUDA calls that the device layer is built on. cuda/runtime.cu makes them; a build without
 * CUDA and the tests' emulator each have their own version. */
#ifndef DEVICE_RUNTIME_H
#define DEVICE_RUNTIME_H

#include "device/device.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One card, with a stream for work and another for looking in on a running kernel. */
typedef struct runtime runtime;

/* Each int returned is one of these, which are CUDA's, or another code for runtime_explain. */
enum { RUNTIME_OK = 0, RUNTIME_OUT_OF_MEMORY = 2 };
const char *runtime_explain(int code);

int runtime_count(int *count);
int runtime_describe(int index, device_facts *facts);
/* What this opens must be closed, also after a failure. */
int runtime_open(int index, const device_facts *facts, runtime **opened);
int runtime_free_bytes(runtime *self, size_t *bytes);
void runtime_close(runtime *self);

typedef enum runtime_place { RUNTIME_DEVICE, RUNTIME_PINNED } runtime_place;
int runtime_allocate(runtime *self, runtime_place place, size_t bytes, void **memory);
void runtime_free(runtime *self, runtime_place place, void *memory);

/* An event marks a point in the queued work. Those before KERNEL_START are for copies. */
enum { KERNEL_START = 16, KERNEL_END, CLOCK_ZERO, RUNTIME_EVENTS };
int runtime_record(runtime *self, int event);
int runtime_reached(runtime *self, int event, bool *reached);
int runtime_wait(runtime *self, int event);

/* These queue work and return, from any thread. A copy's host side must be pinned. The copy records
 * the event after it, and the launch KERNEL_START and KERNEL_END around it. */
int runtime_copy(runtime *self, void *to, const void *from, size_t bytes, int event);
int runtime_fill(runtime *self, void *to, int byte, size_t bytes);
int runtime_launch(runtime *self, const launch *what);

/* Copies at once, past whatever is queued. */
int runtime_copy_aside(runtime *self, void *to, const void *from, size_t bytes);

/* Waits for the kernel, and gives its times from the CLOCK_ZERO of any runtime on the same card. */
int runtime_await_kernel(runtime *self, const runtime *zero, double *start, double *end);

int runtime_occupancy(runtime *self, const launch *what, int *blocks_per_multiprocessor);

#ifdef __cplusplus
}
#endif
#endif
