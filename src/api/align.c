#include "api/arguments.h"
#include "dispatch/pairs.h"
#include "dispatch/score_all.h"

typedef struct score_table {
    const call *owner;
    adiag_alignment *alignments;
} score_table;

static void enter_score(void *user, size_t query, const scored_target *found)
{
    const score_table *self = user;
    self->alignments[query * self->owner->batch.target_count + found->target] =
        (adiag_alignment){.query = query,
                          .target = found->target,
                          .score = unscaled(self->owner->scoring, found->score),
                          .reverse = found->reverse};
}

/* Scores alone of many targets come faster from ranking them all. */
static adiag_status align_or_rank(const call *self, adiag_results *results, adiag_error *error)
{
    if (!self->options.score_only || self->batch.pairs || !score_all_ranks(self))
        return align_batch(self, results, error);
    TRY(results_reserve(results, self->pair_count, error));
    score_table all = {self, results->alignments};
    const score_listener sink = {enter_score, &all, self->batch.target_count};
    return score_all(self, &sink, 1, error);
}

adiag_status adiag_align(adiag_context *context, const adiag_scoring *scoring,
                         const adiag_batch *batch, const adiag_align_options *options,
                         adiag_results **results, adiag_error *error)
{
    TRY(require(results, "the place for the results", error));
    *results = NULL;
    call self;
    TRY(call_prepare(&self, context, scoring, batch, options, error));
    return call_run(&self, !self.options.score_only, align_or_rank, results, error);
}
