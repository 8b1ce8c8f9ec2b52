/* Aligns any mix of pairs, as engine.align: most by the batch kernel, the rest by the wavefront. */
#ifndef GPU_BATCH_H
#define GPU_BATCH_H

#include "gpu/batch_plan.h"
#include "gpu/call.h"

adiag_status align_any_pairs(gpu_call *self, const align_request *wanted, adiag_error *error);

/* The same for pairs that the monitor has counted already: exactly, or for their bounds alone. */
adiag_status align_aside(const gpu_call *self, bool coarse, const align_request *wanted,
                         adiag_error *error);

/* Sets the call to fill coarsely if that rules out most cells of a sample of the pairs, which are
 * either listed or crossed. */
adiag_status choose_coarse(gpu_call *self, const align_request *listed, const ranking *crossed,
                           adiag_error *error);

/* align_any_pairs, after a coarse fill where that pays. */
adiag_status sieve_any_pairs(gpu_call *self, const align_request *wanted, adiag_error *error);

/* Launches the batch kernel. The arguments lack only the tasks and their slots, and have outcomes
 * if the pairs are to be traced. */
adiag_status run_batch_plan(const gpu_call *self, const batch_plan *plan, batch_arguments arguments,
                            arena *memory, adiag_error *error);

#endif
