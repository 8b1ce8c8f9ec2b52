/* Aligns any mix of pairs, as engine.align: most by the batch kernel, the rest by the wavefront. */
#ifndef GPU_BATCH_H
#define GPU_BATCH_H

#include "gpu/call.h"

adiag_status align_any_pairs(gpu_call *self, const align_request *wanted, adiag_error *error);

#endif
