/* Turns what is known of a pair into the bound by which the wavefront prunes it. */
#ifndef GPU_BOUND_H
#define GPU_BOUND_H

#include "gpu/kernels.h"

/* Whether an end cell is known that is not on the matrix's border. */
static inline bool ends_inside(const pair_facts *known)
{
    return known->has_end && known->query_end > 0 && known->target_end > 0;
}

static inline pair cut_at_end(pair whole, const pair_facts *known)
{
    return ends_inside(known) ? (pair){{whole.query.offset, known->query_end},
                                       {whole.target.offset, known->target_end}}
                              : whole;
}

/* Sets the bound and the band of a job over a whole pair, unless nothing could be pruned. Under
 * WAVE_KNOWN_CELL the path ends in the last cell. `least` may be ANY_SCORE. */
void set_bound(const device_scheme *scheme, int32_t least, wave_job *work);

#endif
