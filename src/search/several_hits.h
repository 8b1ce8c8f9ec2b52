/* A call that asks for all hits or for split alignments: which pairs compete, the order of their
 * rows, which is primary, and handing them over in parts.
 *
 * A row's place and role depend on the best hit of every pair of its query, which is known only at
 * the end. So rows that outgrow the budget are dropped, with those bests kept, and found a second
 * time, in their final order, for the caller's sink. */
#ifndef SEARCH_SEVERAL_HITS_H
#define SEARCH_SEVERAL_HITS_H

#include "runtime/call.h"

/* A producer, for a search too. */
adiag_status find_several_hits(const call *self, adiag_results *results, adiag_error *error);

#endif
