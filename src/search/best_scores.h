/* Scores every query against every target, and keeps in a heap for each query the best of those
 * that pass the filter. Memory follows what is kept, not the number of pairs. */
#ifndef SEARCH_BEST_SCORES_H
#define SEARCH_BEST_SCORES_H

#include "search/score_listener.h"

typedef enum score_order { BY_SCORE, BY_TARGET } score_order;

/* Gives rows without CIGARs, query by query, at most `top` for each. Of equal scores the earlier
 * target is the better. `share` is of the call's progress. */
adiag_status list_best_scores(const call *self, size_t top, score_order order, double share,
                              adiag_results *rows, adiag_error *error);

/* Whether a search counts this as a hit at all. It goes by the score alone, so that a search
 * without tracing keeps the same hits. */
bool something_aligns(const call *self, size_t query, size_t target, double score);

#endif
