/* How the scores of many queries against many targets are handed over, one by one. */
#ifndef SEARCH_SCORE_LISTENER_H
#define SEARCH_SCORE_LISTENER_H

#include "runtime/call.h"

/* With fewer targets than this, the engines score them no faster than as a list of pairs. */
enum { MANY_TARGETS = 256 };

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
    void (*take)(void *user, size_t place, const scored_target *found);
    void *user;
    const size_t *queries; /* those to be scored, in which `place` counts; NULL for the batch's */
    size_t query_count;
    size_t keep;
    /* For each of them, or NULL; `take` may raise them. A pair below its query's may be heard of
     * with a false score, which is below it too. */
    const int32_t *least_scores;
} score_listener;

static inline size_t query_at(const score_listener *self, size_t place)
{
    return self->queries ? self->queries[place] : place;
}

static inline adiag_alignment row_of_score(const call *owner, size_t query,
                                           const scored_target *found)
{
    return (adiag_alignment){.query = query,
                             .target = found->target,
                             .score = unscaled(owner->scoring, found->score),
                             .reverse = found->reverse};
}

#endif
