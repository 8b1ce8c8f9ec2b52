/* The rows that come from the recursion of hits/: all hits of candidates, and split alignments.
 *
 * A hit's place and role depend on the best hit of every pair of its query, which is known only at
 * the end. So where the caller has a sink and hits outgrow the budget, only each pair's best is
 * ranked, and the hits are found a second time, in their final order. */
#ifndef SEARCH_HIT_ROWS_H
#define SEARCH_HIT_ROWS_H

#include "search/best_rows.h"
#include "search/listing.h"

adiag_status add_hit_rows(const call *owner, const chosen_candidate *chosen, size_t count,
                          ranker *ranks, adiag_error *error);

/* After ranker_finish has left each pair's best in the results: gives the sink all their hits but
 * the last part, which takes their place. */
adiag_status stream_hits(const call *owner, const ranker *ranks, adiag_results *results,
                         adiag_error *error);

/* Appends the split alignments of the groups in hand. */
adiag_status add_split_rows(listing *groups, adiag_results *results, adiag_error *error);

#endif
