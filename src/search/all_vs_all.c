#include "search/all_vs_all.h"

#include "base/numbers.h"
#include "base/status.h"
#include "pairs/pairs.h"
#include "search/score_blocks.h"

enum { FEWEST_RANKED_TARGETS = 512, PAIRS_PER_TASK = 1 << 17 };

void measure_triangle(call *self)
{
    const adiag_batch *batch = &self->batch;
    self->triangle = true;
    self->pair_count = 0;
    self->cells = 0;
    double later_letters = 0;
    for (size_t row = batch->target_count; row-- > 0;) {
        if (row < batch->query_count) {
            self->pair_count += batch->target_count - row - 1;
            self->cells += (double)batch->queries[row].length * later_letters;
        }
        later_letters += (double)batch->targets[row].length;
    }
}

typedef struct triangle_table {
    const call *owner;
    adiag_results *results;
} triangle_table;

static size_t pairs_before(const adiag_batch *batch, size_t query)
{
    return query * batch->target_count - query * (query + 1) / 2;
}

static void enter_score(void *user, size_t query, const scored_target *found)
{
    const triangle_table *self = user;
    if (found->target <= query)
        return;
    const size_t before = pairs_before(&self->owner->batch, query);
    self->results->alignments[before + found->target - query - 1] =
        row_of_score(self->owner, query, found);
}

/* A GPU's search kernel is nearly twice as fast on proteins as its kernel for pairs. */
static bool suits_ranking(const call *self)
{
    const scoring_scheme *scheme = &self->scoring->scheme;
    return self->options.score_only && !has_circles(self) &&
           self->scoring->values.alphabet == ADIAG_ALPHABET_PROTEIN &&
           (scheme->local || !scheme->free_ends) &&
           self->batch.target_count >= FEWEST_RANKED_TARGETS && self->batch.query_count > 1 &&
           self->batch.query_count <= self->batch.target_count;
}

typedef struct triangle_list {
    const adiag_batch *batch;
    adiag_alignment *rows;
    size_t rows_per_task;
} triangle_list;

static adiag_status list_pairs(void *shared, size_t task, int worker, adiag_error *error)
{
    (void)worker, (void)error;
    const triangle_list *self = shared;
    const adiag_batch *batch = self->batch;
    const size_t first = task * self->rows_per_task;
    adiag_alignment *next = self->rows + pairs_before(batch, first);
    for (size_t query = first; query < MIN(first + self->rows_per_task, batch->query_count);
         query++)
        for (size_t target = query + 1; target < batch->target_count; target++)
            *next++ = (adiag_alignment){.query = query, .target = target};
    return ADIAG_OK;
}

adiag_status align_triangle(const call *self, adiag_results *results, adiag_error *error)
{
    const adiag_batch *batch = &self->batch;
    TRY(results_renew(results, self->pair_count, error));
    const score_listener listener = {enter_score, &(triangle_table){self, results},
                                     .query_count = batch->query_count,
                                     .keep = batch->target_count};
    bool scored = false;
    if (suits_ranking(self))
        TRY(score_triangle(self, &listener, &scored, error));
    if (scored)
        return ADIAG_OK;
    triangle_list list = {batch, results->alignments,
                          PAIRS_PER_TASK / (batch->target_count + 1) + 1};
    const size_t rows = MIN(batch->query_count, batch->target_count);
    TRY(workers_run(self->context->pool, DIVIDE_UP(rows, list.rows_per_task), list_pairs, &list,
                    error));
    return align_rows(self, results,
                      (row_request){.known = KNOWN_PAIR,
                                    .traced = !self->options.score_only,
                                    .cells = self->cells},
                      error);
}
