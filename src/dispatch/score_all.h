/* Scoring every query against every target, without keeping a record for each pair. */
#ifndef DISPATCH_SCORE_ALL_H
#define DISPATCH_SCORE_ALL_H

#include "dispatch/call.h"

enum { LONGEST_RANKED = 1 << 16 };

/* Whether a target is one for an engine's rank. The others are aligned as pairs. */
static inline bool is_ranked(const adiag_sequence *target)
{
    return target->length > 0 && target->length <= LONGEST_RANKED;
}

typedef struct scored_target {
    size_t target;
    int32_t score;
    bool reverse;
} scored_target;

/* `take` hears of each pair at most once, in no order, and surely of each query's best `keep`. One
 * query's findings never come from two threads at once. */
typedef struct score_listener {
    void (*take)(void *user, size_t query, const scored_target *found);
    void *user;
    size_t keep;
    /* For each query, or NULL; `take` may raise them. A pair below its query's may be heard of with
     * a false score, which is below it too. */
    const int32_t *least_scores;
} score_listener;

/* `share` is of the call's progress. */
adiag_status score_all(const call *owner, const score_listener *listener, double share,
                       adiag_error *error);

/* The same for the pairs of query i and the targets after i, and some others beside them. It is for
 * a GPU, no more queries than targets, and sequences that it can rank in one block; else it does
 * nothing. */
adiag_status score_triangle(const call *owner, const score_listener *listener, bool *scored,
                            adiag_error *error);

/* A producer: every pair of the batch, in order. Scores alone of many targets come faster from
 * ranking them all. */
adiag_status align_or_rank(const call *self, adiag_results *results, adiag_error *error);

#endif
