/* Lists candidates by their exact scores: it scores some queries against every target, and keeps in
 * a heap for each the best of those that reach its least score. Memory follows what is kept. */
#ifndef SEARCH_BEST_SCORES_H
#define SEARCH_BEST_SCORES_H

#include "search/shortlist.h"

/* At most `keep` for each. Of equal scores the earlier target is the better. */
adiag_status list_best_scores(const call *owner, shortlists lists, size_t keep, adiag_error *error);

/* Whether a row with this score may be reported. A search leaves out a pair in which nothing
 * aligns. It goes by the score alone, so that a search without tracing keeps the same hits. */
bool may_be_reported(const call *owner, size_t query, size_t target, double score);

static inline bool may_have_rows(const call *owner, size_t query, const candidate *source)
{
    return !source->exact ||
           may_be_reported(owner, query, source->target, unscaled(owner->scoring, source->bound));
}

#endif
