/* Turns what is known of a pair into the bound by which the wavefront prunes it. */
#ifndef GPU_BOUND_H
#define GPU_BOUND_H

#include "gpu/kernels.h"

/* Sets the bound and the band of a job over a whole pair, unless nothing could be pruned. Under
 * WAVE_KNOWN_CELL the path ends in the last cell. `least` may be ANY_SCORE. */
void set_bound(const device_scheme *scheme, int32_t least, wave_job *work);

#endif
