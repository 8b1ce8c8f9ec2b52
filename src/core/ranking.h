/* Ranking targets with nothing but a way to score pairs. */
#ifndef CORE_RANKING_H
#define CORE_RANKING_H

#include "base/workers.h"
#include "core/engine.h"

typedef struct pair_scorer {
    adiag_status (*score)(void *user, const align_request *wanted, adiag_error *error);
    void *user;
    workers *pool; /* for listing and selecting, or NULL */
    size_t budget, most_pairs;
} pair_scorer;

/* Scores whole rows of pairs, so that each query meets every target in one call: as many rows as
 * the scorer's limits hold, and at least one. */
adiag_status rank_by_scoring(const pair_scorer *scorer, const ranking *wanted, adiag_error *error);

/* Copies the best `keep`, on a tie the earlier, in their order. */
void keep_best(const hit *hits, size_t count, size_t keep, hit *kept);

#endif
