/* Aligns any mix of pairs, each by the kernel that suits it. */
#ifndef GPU_BATCH_H
#define GPU_BATCH_H

#include "gpu/call.h"

/* As engine.align. */
adiag_status align_any_pairs(gpu_call *self, const pair *pairs, size_t count, arena *runs,
                             path *paths, adiag_error *error);

#endif
