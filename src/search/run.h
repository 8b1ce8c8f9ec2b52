/* The stages of a call that aligns. */
#ifndef SEARCH_RUN_H
#define SEARCH_RUN_H

#include "search/listing.h"
#include "search/ranker.h"

/* Empty, and under the call's rules. */
ranker ranker_for(const call *owner);

/* Leaves in the ranker the rows of each group's best targets, or under ADIAG_HITS_SPLIT appends
 * them to `split`. */
adiag_status rank_all_groups(listing *groups, ranker *ranks, adiag_results *split,
                             adiag_error *error);

/* After a failure there are no results. */
adiag_status run_call(call *owner, adiag_results **results, adiag_error *error);

/* rank_all_groups for DNA against protein, given a way to run a call on proteins alone. */
typedef adiag_status (*call_runner)(const call *owner, adiag_results *results, adiag_error *error);
adiag_status run_frames(const call *owner, call_runner run, ranker *ranks, adiag_results *results,
                        adiag_error *error);

/* ---- Calls that leave no pair out ---- */

/* For all against all: narrows the call's pairs and cells to those above the diagonal. */
void measure_triangle(call *self);

/* One row for each pair, in order. */
adiag_status align_every_pair(const call *self, adiag_results *results, adiag_error *error);
adiag_status score_into(const call *owner, double *scores, adiag_error *error);

#endif
