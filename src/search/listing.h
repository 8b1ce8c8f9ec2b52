/* Chooses how the candidates of each group (search/shortlist.h) are listed: by the seed count, by a
 * pass for the exact scores, or as all of its pairs. */
#ifndef SEARCH_LISTING_H
#define SEARCH_LISTING_H

#include "search/seeded_lists.h"

static inline size_t group_count(const call *owner)
{
    return owner->batch.pairs ? owner->batch.pair_count : owner->batch.query_count;
}

/* The shortlists of some groups in a row. Starts as zeros but for the first three fields. */
typedef struct listing {
    const call *owner;
    adiag_index *index;
    const double *cutoffs; /* for each group, from earlier pieces of a database; or NULL */
    size_t first, count;   /* of the call's groups */
    /* Only seeds list a group, and again only if it has a cut-off. Lists may stay incomplete. */
    bool scouting;
    GROWABLE(shortlist) lists;
    GROWABLE(shortlist *) chosen;
    arena memory;
} listing;

static inline bool listing_has_more(const listing *self)
{
    return self->owner->pair_count && self->first + self->count < group_count(self->owner);
}

/* As many as the budget allows to be aligned together. */
size_t candidates_at_once(const call *owner);

/* Goes on to as many further groups as the budget allows. They are not listed yet. */
adiag_status listing_advance(listing *self, adiag_error *error);

/* Lists anew each group that has no candidate left to reach its least score, and whose floor is
 * above that. `wanted` targets of each are enough. */
adiag_status list_candidates(listing *self, seeded_aim aim, size_t wanted, adiag_error *error);

/* Whether every list goes down to its least score. */
bool listing_is_complete(const listing *self);

void listing_free(listing *self);

#endif
