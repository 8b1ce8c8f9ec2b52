/* The calls that leave no pair out: a list, queries by targets, and all against all. */
#include "base/status.h"
#include "pairs/pairs.h"
#include "search/run.h"
#include "search/score_all.h"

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

typedef struct score_table {
    const call *owner;
    adiag_alignment *rows;
    double *scores; /* in place of the rows, or NULL */
} score_table;

static size_t place_of(const call *owner, size_t query, size_t target)
{
    const size_t left_out = owner->triangle ? (query + 1) * (query + 2) / 2 : 0;
    return query * owner->batch.target_count + target - left_out;
}

static void enter_score(void *user, size_t query, const candidate *found)
{
    const score_table *self = user;
    const double score = unscaled(self->owner->scoring, found->bound);
    if (self->scores)
        self->scores[query * self->owner->batch.target_count + found->target] = score;
    else if (!self->owner->triangle || found->target > query)
        self->rows[place_of(self->owner, query, found->target)] =
            (adiag_alignment){query, found->target, .score = score, .reverse = found->reverse};
}

static score_listener listener_for(score_table *table)
{
    const adiag_batch *batch = &table->owner->batch;
    return (score_listener){enter_score, table, .query_count = batch->query_count,
                            .keep = batch->target_count};
}

adiag_status score_into(const call *owner, double *scores, adiag_error *error)
{
    const score_listener listener = listener_for(&(score_table){owner, NULL, scores});
    return score_all(owner, &listener, error);
}

/* A GPU's search kernel is nearly twice as fast on proteins as its kernel for pairs. */
static bool triangle_suits_ranking(const call *self)
{
    const scoring_scheme *scheme = &self->scoring->scheme;
    return !has_circles(self) && self->scoring->values.alphabet == ADIAG_ALPHABET_PROTEIN &&
           (scheme->local || !scheme->free_ends) &&
           self->batch.target_count >= FEWEST_RANKED_TARGETS && self->batch.query_count > 1 &&
           self->batch.query_count <= self->batch.target_count;
}

static size_t queries_per_task(const call *owner)
{
    return PAIRS_PER_TASK / (owner->batch.target_count + 1) + 1;
}

static adiag_status list_triangle(void *shared, size_t task, int worker, adiag_error *error)
{
    (void)worker, (void)error;
    const score_table *self = shared;
    const adiag_batch *batch = &self->owner->batch;
    const size_t each = queries_per_task(self->owner);
    for (size_t query = task * each; query < MIN((task + 1) * each, batch->query_count); query++)
        for (size_t target = query + 1; target < batch->target_count; target++)
            self->rows[place_of(self->owner, query, target)] =
                (adiag_alignment){.query = query, .target = target};
    return ADIAG_OK;
}

/* Scores alone of many targets come faster from ranking them all. */
adiag_status align_every_pair(const call *self, adiag_results *results, adiag_error *error)
{
    TRY(results_renew(results, self->pair_count, error));
    score_table table = {self, .rows = results->alignments};
    const score_listener listener = listener_for(&table);
    const bool may_rank = self->options.score_only && !self->batch.pairs && self->pair_count;
    if (may_rank && !self->triangle && count_ranked(self).count >= MANY_TARGETS)
        return score_all(self, &listener, error);
    bool scored = false;
    if (may_rank && self->triangle && triangle_suits_ranking(self))
        TRY(score_triangle(self, &listener, &scored, error));
    if (scored)
        return ADIAG_OK;
    if (self->triangle)
        TRY(workers_run(self->context->pool,
                        DIVIDE_UP(self->batch.query_count, queries_per_task(self)), list_triangle,
                        &table, error));
    return align_rows((pair_list){self, self->triangle ? KNOWN_PAIR : KNOWN_NOTHING,
                                  self->options.score_only ? NULL : results, .rows = table.rows,
                                  .count = self->pair_count, .cells = self->cells},
                      error);
}
