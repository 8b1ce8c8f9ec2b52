/* From a listing's candidates to rows. */
#ifndef SEARCH_ROUNDS_H
#define SEARCH_ROUNDS_H

#include "search/listing.h"
#include "search/ranker.h"

/* Aligns each group's candidates from the highest bound down, twice as many in each round, until no
 * other can change its best targets. */
adiag_status rank_in_rounds(listing *groups, ranker *ranks, adiag_error *error);

/* Each ranks what passes: the best alignment of each candidate, or all its hits. */
adiag_status add_best_rows(const listing *groups, const hit_job *chosen, size_t count,
                           ranker *ranks, adiag_error *error);
adiag_status add_hit_rows(const listing *groups, const hit_job *chosen, size_t count, ranker *ranks,
                          adiag_error *error);

/* After ranker_finish has left each pair's best in the results: gives the sink all their hits but
 * the last part, which takes their place. */
adiag_status stream_hits(const call *owner, const ranker *ranks, adiag_results *results,
                         adiag_error *error);

/* Appends the split alignments of the groups in hand. */
adiag_status add_split_rows(listing *groups, adiag_results *results, adiag_error *error);

/* ---- The mapping quality ---- */

/* Whether a further rival could change the row. Only a primary row has a quality to lose. */
static inline bool may_lose_more(const adiag_alignment *row)
{
    return row->mapping_quality || row->lead;
}

/* Lowers the quality of each list's primary row for the rivals among the call's targets. The rows
 * count targets from `first_target` before them. */
adiag_status weigh_rivals(listing *groups, size_t first_target, adiag_error *error);

#endif
