/* One call to the GPU engine: its codes and scheme on the card, and the memory that it takes. */
#ifndef GPU_CALL_H
#define GPU_CALL_H

#include "base/numbers.h"
#include "base/status.h"
#include "gpu/card.h"
#include "gpu/gpu.h"
#include "gpu/kernels.h"

/* The first so many of a job's codes, which are on the card already, with room for the rest. */
typedef struct resident_codes {
    uint8_t *at;
    size_t count;
} resident_codes;

typedef struct gpu_call {
    device *gpu;
    const job *work;
    arena *memory;      /* the host's */
    adiag_error *error; /* explains any failure of a function that is given the call */

    device_facts card;
    device_scheme scheme;
    const uint8_t *codes;       /* on the device */
    uint32_t *queue;            /* on the device */
    int other_streams;          /* that keep the card busy while this one ends its longest tasks */
    double fewest_coarse_cells; /* that repay a sample */
    bool coarse;                /* the batch and the search give bounds, in place of local scores */
    bool aside;                 /* the monitor counts these cells at another time */
    double pruned_cells, ruled_out_cells;
} gpu_call;

/* Completes a call that has its first four fields. */
adiag_status gpu_call_begin(gpu_call *self, resident_codes resident);

/* The call's memory on the host and on the card is a stack. A step releases what it took, but one
 * that fails just returns: whoever began the call releases all. */
typedef struct gpu_mark {
    arena host;
    size_t card;
} gpu_mark;

static inline gpu_mark gpu_mark_now(const gpu_call *self)
{
    return (gpu_mark){*self->memory, device_mark(self->gpu)};
}

static inline void gpu_release(const gpu_call *self, gpu_mark mark)
{
    arena_rewind(self->memory, mark.host);
    device_release(self->gpu, mark.card);
}

static inline void *take_on_host(const gpu_call *self, size_t count, size_t size)
{
    return arena_take(self->memory, count, size, self->error);
}

/* Allocates at least so much on the card. While memory is plentiful the size is rounded up, so that
 * the next call, whose needs are alike but not equal, is served from the same block. */
adiag_status gpu_allocate(const gpu_call *self, size_t bytes, void *pointer);
/* For a launch's last allocation, which may take any larger block that is to hand. */
adiag_status gpu_allocate_last(const gpu_call *self, size_t bytes, void *pointer);
/* These allocate and copy: to the card, and from it into an arena. */
adiag_status gpu_put(const gpu_call *self, const void *from, size_t bytes, void *pointer);
adiag_status gpu_fetch(const gpu_call *self, arena *into, const void *from, size_t bytes,
                       void *pointer);

/* Runs a kernel whose warps draw so many tasks from the call's queue. */
adiag_status gpu_run(const gpu_call *self, launch what, uint32_t tasks, uint64_t cells);

/* Runs tasks that each need a slot of work space, in as many launches as memory requires.
 * `slots` lies inside the launch's arguments. `needs` is in bytes for each task, best largest
 * first, and is overwritten. */
adiag_status gpu_run_in_slots(const gpu_call *self, launch what, task_slots *slots, size_t *needs,
                              size_t count, uint64_t cells);

#endif
