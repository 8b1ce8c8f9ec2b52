/* Rows of results on their way: aligning rows that so far only name their pair, and testing them
 * against the call's filter. */
#ifndef PAIRS_ROWS_H
#define PAIRS_ROWS_H

#include "core/filter.h"
#include "pairs/pair_list.h"

/* What each row holds already. Each value includes those before it. */
typedef enum row_knowledge { KNOWN_PAIR, KNOWN_STRAND, KNOWN_SCORE } row_knowledge;

typedef struct row_request {
    row_knowledge known;
    bool traced;
    /* For each row, or NULL: below this score it is of no interest, and may come back lower still.
     */
    const int32_t *least_scores;
    double share; /* of the call's progress */
} row_request;

/* Completes the rows in place. */
adiag_status align_rows(const call *self, adiag_results *rows, row_request wanted,
                        adiag_error *error);

/* Labels the matches of rows that come straight from the engines, if there are wildcards. */
adiag_status label_rows(const call *self, adiag_results *rows, adiag_error *error);

/* How many rows a step should have in hand at once, for the budget. */
size_t rows_at_once(const call *self);

static inline adiag_pair pair_of_batch(const adiag_batch *batch, size_t index)
{
    return pair_at(batch, &(pair_list){0}, index);
}

static inline double pair_cells(const call *self, size_t query, size_t target)
{
    return (double)self->batch.queries[query].length * (double)self->given_targets[target].length;
}

static inline bool row_score_passes(const call *self, size_t query, size_t target, double score)
{
    return score_passes(self->scoring, &self->filter, score, &self->batch.queries[query],
                        &self->given_targets[target]);
}

static inline bool row_columns_pass(const call *self, const adiag_alignment *row)
{
    return columns_pass(&self->filter, row, self->batch.queries[row->query].length,
                        self->given_targets[row->target].length);
}

#endif
