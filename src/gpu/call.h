/* One call to the GPU engine: its codes and scheme on the card, and the memory that it takes. */
#ifndef GPU_CALL_H
#define GPU_CALL_H

#include "device/device.h"
#include "gpu/card.h"
#include "gpu/kernels.h"
#include "gpu/targets.h"

typedef struct gpu_call {
    device *gpu;
    size_t mark; /* the device memory in use before it */
    const job *work;
    const gpu_targets *held; /* or NULL */
    card model;
    device_scheme scheme;
    const uint8_t *codes;       /* on the device */
    uint32_t *queue;            /* on the device */
    double fewest_coarse_cells; /* that repay a sample */
    bool coarse;                /* the batch and the search give bounds, in place of local scores */
    double pruned_cells, ruled_out_cells;
} gpu_call;

/* Takes device memory, which the caller releases to the mark, also after a failure. */
adiag_status gpu_call_begin(gpu_call *self, device *gpu, const job *work, resident_codes resident,
                            adiag_error *error);

/* Allocates at least so much. While memory is plentiful the size is rounded up, so that the pool
 * can serve the next call, whose needs are alike but not equal, from the same block. */
adiag_status gpu_allocate(device *gpu, size_t bytes, void *pointer, adiag_error *error);
/* For a launch's last allocation, which may take any larger block that is to hand. */
adiag_status gpu_allocate_last(device *gpu, size_t bytes, void *pointer, adiag_error *error);
adiag_status gpu_call_put(const gpu_call *self, const void *from, size_t bytes, void *pointer,
                          adiag_error *error);

/* Runs tasks that each need a slot of work space, in as many launches as memory requires.
 * `slots` lies inside the launch's arguments. `needs` is in bytes for each task, best largest
 * first, and is overwritten. */
adiag_status gpu_call_run_in_slots(const gpu_call *self, launch *what, task_slots *slots,
                                   size_t *needs, size_t count, uint64_t cells, adiag_error *error);

#endif
