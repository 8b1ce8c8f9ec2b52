/* Aligns any mix of pairs, as engine.align: most by the batch kernel, the rest by the wavefront. */
#ifndef GPU_BATCH_H
#define GPU_BATCH_H

#include "gpu/batch_plan.h"
#include "gpu/call.h"

adiag_status align_any_pairs(gpu_call *self, const align_request *wanted, adiag_error *error);

/* Launches the batch kernel. The arguments lack only the tasks and their slots, and have outcomes
 * if the pairs are to be traced. */
adiag_status run_batch_plan(const gpu_call *self, const batch_plan *plan, batch_arguments arguments,
                            arena *memory, adiag_error *error);

#endif
