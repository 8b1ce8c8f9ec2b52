#include "search/pair_queue.h"

#include "base/numbers.h"
#include "base/status.h"
#include "pairs/pairs.h"

#include <stdlib.h>

/* The first batch is this part of the pairs, so that there are few batches, and wide. */
enum { FIRST_BATCH_DIVISOR = 16, TARGETS_PER_KEPT = 4 };
/* A smaller pair is filled whole whatever is known of it. */
static const double prunable_cells = 1e6;

pair_queue pair_queue_for(const call *owner, const score_listener *listener)
{
    pair_queue self = {owner, listener, .batch_size = rows_at_once(owner)};
    const adiag_batch *batch = &owner->batch;
    if (listener->least_scores && owner->scoring->values.alphabet == ADIAG_ALPHABET_DNA &&
        listener->keep <= batch->target_count / TARGETS_PER_KEPT &&
        owner->cells >= prunable_cells * (double)owner->pair_count) {
        const size_t targets = MAX(listener->keep, batch->target_count / FIRST_BATCH_DIVISOR);
        self.batch_size = MIN(targets * listener->query_count, self.batch_size);
    }
    return self;
}

adiag_status pair_queue_flush(pair_queue *self, adiag_error *error)
{
    if (self->count == 0)
        return ADIAG_OK;
    const score_listener *listener = self->listener;
    adiag_results rows = {.alignments = self->rows.at, .count = self->count};
    row_request wanted = {.known = KNOWN_PAIR};
    if (listener->least_scores) {
        TRY(RESERVE(self->least_scores, rows.count, error));
        wanted.least_scores = self->least_scores.at;
    }
    for (size_t index = 0; listener->least_scores && index < rows.count; index++)
        self->least_scores.at[index] = listener->least_scores[self->places.at[index]];
    TRY(align_rows(self->owner, &rows, wanted, error));
    for (size_t index = 0; index < rows.count; index++) {
        const adiag_alignment *row = &rows.alignments[index];
        const scored_target found = {row->target, scaled(self->owner->scoring, row->score),
                                     row->reverse};
        listener->take(listener->user, self->places.at[index], &found);
    }
    self->count = 0;
    self->batch_size = MIN(2 * self->batch_size, rows_at_once(self->owner));
    return ADIAG_OK;
}

adiag_status pair_queue_add(pair_queue *self, size_t place, size_t target, adiag_error *error)
{
    TRY(RESERVE(self->rows, self->count + 1, error));
    TRY(RESERVE(self->places, self->count + 1, error));
    self->places.at[self->count] = place;
    self->rows.at[self->count++] =
        (adiag_alignment){.query = query_at(self->listener, place), .target = target};
    return self->count == self->batch_size ? pair_queue_flush(self, error) : ADIAG_OK;
}

void pair_queue_free(pair_queue *self)
{
    free(self->rows.at);
    free(self->places.at);
    free(self->least_scores.at);
}
