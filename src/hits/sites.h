/* Finds the sites of primers and guides, as docs/library.md defines them. */
#ifndef HITS_SITES_H
#define HITS_SITES_H

#include "hits/hit_order.h"

adiag_status find_sites(const call *owner, const hit_job *jobs, size_t count,
                        const hit_listener *listener, adiag_error *error);

#endif
