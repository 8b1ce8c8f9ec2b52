/* A list of alignments to be made. */
#ifndef PAIRS_PAIR_LIST_H
#define PAIRS_PAIR_LIST_H

#include "runtime/call.h"

/* Each alignment is for the batch's pair of the same number, or, where the list is `given`, for the
 * query and target that it already names. */
typedef struct pair_list {
    adiag_alignment *alignments;
    size_t count;
    bool given;
    bool strands_given; /* each names its strand too */
    arena *runs;        /* NULL for scores alone */
    bool totals_only;   /* as in a job */
    /* For each pair, in the scheme's units, or NULL. A pair that does not reach its least score
     * comes back with some lower one and no CIGAR. */
    const int32_t *least_scores;
    double cells;        /* of one strand */
    double pruned_share; /* of them, that the least scores are expected to save */
    double share;        /* of the call's progress */
} pair_list;

static inline adiag_pair pair_at(const adiag_batch *batch, const pair_list *list, size_t index)
{
    if (list->given)
        return (adiag_pair){list->alignments[index].query, list->alignments[index].target};
    if (batch->pairs)
        return batch->pairs[index];
    return (adiag_pair){index / batch->target_count, index % batch->target_count};
}

static inline size_t strands_in(const call *owner, const pair_list *list)
{
    return list->strands_given ? 1 : strand_count(owner);
}

/* Whether a pair's first or only strand is the reverse one. */
static inline bool starts_reversed(const call *owner, const pair_list *list, size_t index)
{
    return list->strands_given ? list->alignments[index].reverse
                               : owner->options.strand == ADIAG_STRAND_REVERSE;
}

static inline adiag_alignment as_alignment(const call *owner, adiag_pair which, bool reverse,
                                           const path *found)
{
    adiag_alignment made = {.query = which.query,
                            .target = which.target,
                            .score = unscaled(owner->scoring, found->score),
                            .reverse = reverse};
    if (found->run_count == 0)
        return made;
    const size_t m = owner->batch.queries[which.query].length;
    made.query_start = reverse ? m - (size_t)found->query_end : (size_t)found->query_start;
    made.query_end = reverse ? m - (size_t)found->query_start : (size_t)found->query_end;
    made.target_start = (size_t)found->target_start;
    made.target_end = (size_t)found->target_end;
    made.cigar = found->runs;
    made.cigar_length = found->run_count;
    return made;
}

#endif
