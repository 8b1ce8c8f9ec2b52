/* Pairs that wait to be scored for a listener, and go to the shortcuts and engines in batches.
 *
 * A search's cut-off is a known score: a pair that cannot reach it need not be finished. The
 * cut-off rises as the listener hears of pairs, so where that can pay, the batches start small and
 * double. */
#ifndef SEARCH_PAIR_QUEUE_H
#define SEARCH_PAIR_QUEUE_H

#include "search/score_listener.h"

typedef struct pair_queue {
    const call *owner;
    const score_listener *listener;
    size_t count, batch_size;
    GROWABLE(adiag_alignment) rows;
    GROWABLE(size_t) places; /* of their queries, for the listener */
    GROWABLE(int32_t) least_scores;
} pair_queue;

pair_queue pair_queue_for(const call *owner, const score_listener *listener);
adiag_status pair_queue_add(pair_queue *self, size_t place, size_t target, adiag_error *error);
/* Scores those that still wait. */
adiag_status pair_queue_flush(pair_queue *self, adiag_error *error);
void pair_queue_free(pair_queue *self);

#endif
