/* The stages of a call that aligns. */
#ifndef SEARCH_RUN_H
#define SEARCH_RUN_H

#include "search/listing.h"
#include "search/ranker.h"
#include "seeds/seed_search.h"

/* What a call works with.  */
typedef struct call_state {
    listing groups;
    ranker ranks;
    adiag_index own_index;                 /* if the caller gave none */
    GROWABLE(adiag_alignment *) primaries; /* for each group in hand */
} call_state;

/* These begin and end the call too. */
void call_state_begin(call_state *self, call *owner);
adiag_status call_state_end(call_state *self, adiag_status status, adiag_error *error);

/* Leaves in the ranker the rows of each group's best targets. */
adiag_status rank_all_groups(call_state *self, adiag_error *error);

/* After a failure there are no results. */
adiag_status run_call(call *owner, adiag_results **results, adiag_error *error);

#endif
