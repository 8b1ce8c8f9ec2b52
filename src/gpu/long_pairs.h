/* Aligns pairs by the wavefront, within the device's budget. */
#ifndef GPU_LONG_PAIRS_H
#define GPU_LONG_PAIRS_H

#include "gpu/call.h"

/* The chosen ones among a request's pairs. */
typedef struct long_pairs {
    const align_request *wanted;
    const uint32_t *chosen;
    size_t count;
    bool counted; /* their cells advance the monitor */
} long_pairs;

adiag_status align_long_pairs(gpu_call *self, const long_pairs *list, adiag_error *error);

#endif
