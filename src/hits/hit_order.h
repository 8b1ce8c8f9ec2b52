/* Hits are found in no order. This sorts them, and tells a listener those that nothing can precede.
 */
#ifndef HITS_HIT_ORDER_H
#define HITS_HIT_ORDER_H

#include "hits/hit_axis.h"

/* Hears of the hits that pass the whole filter, job by job, and along the axis with the forward
 * strand first. A hit is valid only meanwhile. */
typedef struct hit_listener {
    adiag_status (*take)(void *user, size_t number, const adiag_alignment *found,
                         adiag_error *error);
    void *user;
} hit_listener;

/* Tells the hits that start before `limit` on their axis, and leaves the rest in `hits`. There each
 * has its job's number in place of its query. `kind` is any of their axes. */
adiag_status tell_hits(const call *owner, const hit_axis *kind, const hit_job *jobs,
                       adiag_results *hits, size_t limit, const hit_listener *listener,
                       adiag_error *error);

#endif
