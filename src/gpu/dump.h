/* Copies cells of a matrix out of the wavefront kernel, for `antidiag matrix`. */
#ifndef GPU_DUMP_H
#define GPU_DUMP_H

#include "gpu/call.h"

/* As engine.dump. */
adiag_status dump_rectangle(const gpu_call *self, const pair *subject, const rectangle *part,
                            adiag_error *error);

#endif
