/* Gives a batch to the engines' `rank` in blocks, each of some queries by some targets, and tells a
 * listener the scores. */
#ifndef SEARCH_SCORE_BLOCKS_H
#define SEARCH_SCORE_BLOCKS_H

#include "search/score_listener.h"

/* Whether a query so dwarfs the targets, by their mean length, that it is better cut in windows. */
bool is_long_query(const call *owner, size_t usual_target, size_t length);

/* Scores the targets that is_ranked names against the queries that are not long, on these
 * engines. */
adiag_status score_blocks(const call *owner, const engine_set *engines,
                          const score_listener *listener, size_t usual_target, adiag_error *error);

/* Scores each query i against the targets after i, and some others beside them. It is for a GPU, no
 * more queries than targets, and sequences that it can rank in one block; else it does nothing. */
adiag_status score_triangle(const call *owner, const score_listener *listener, bool *scored,
                            adiag_error *error);

#endif
