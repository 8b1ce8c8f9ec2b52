/* Chooses how each group's candidates are listed. */
#ifndef SEARCH_LISTING_H
#define SEARCH_LISTING_H

#include "search/shortlist.h"

static inline size_t group_count(const call *owner)
{
    return owner->batch.pairs ? owner->batch.pair_count : owner->batch.query_count;
}

/* The shortlists of some groups in a row. Starts as zeros but for the owner. */
typedef struct listing {
    const call *owner;
    size_t first, count; /* of the call's groups */
    GROWABLE(shortlist) lists;
    GROWABLE(shortlist *) chosen;
    arena memory;
} listing;

/* Goes on to as many further groups as the budget allows. None are left if `count` is then 0. Their
 * lists are empty, with a floor above every score. */
adiag_status listing_advance(listing *self, adiag_error *error);

/* Lists anew each group that has no candidate left to reach its least score, and whose floor is
 * above that. `wanted` targets of each are enough. */
adiag_status list_candidates(listing *self, size_t wanted, adiag_error *error);

/* Whether every list goes down to its least score. */
bool listing_is_complete(const listing *self);

void listing_free(listing *self);

#endif
