/* Database search on the GPU, as engine.rank: finds each query's best targets. */
#ifndef GPU_RANK_H
#define GPU_RANK_H

#include "gpu/call.h"

adiag_status rank_targets(gpu_call *self, const ranking *wanted, adiag_error *error);

#endif
