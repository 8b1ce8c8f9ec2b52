/* Copies cells of a matrix out of the wavefront kernel, for `antidiag matrix`. */
#ifndef GPU_DUMP_H
#define GPU_DUMP_H

#include "gpu/call.h"

/* As engine.dump. */
adiag_status dump_window(const gpu_call *self, const pair *subject, const view *part,
                         adiag_error *error);

#endif
