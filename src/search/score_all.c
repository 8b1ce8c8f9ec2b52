#include "search/score_all.h"

#include "base/numbers.h"
#include "base/status.h"
#include "pairs/pairs.h"
#include "pairs/shortcut_pass.h"
#include "search/database.h"
#include "search/pair_queue.h"
#include "search/score_blocks.h"

static size_t mean_ranked_length(const call *owner)
{
    if (owner->database)
        return owner->database->ranked_letters / owner->database->ranked_count;
    const adiag_batch *batch = &owner->batch;
    size_t letters = 0;
    size_t count = 0;
    for (size_t index = 0; index < batch->target_count; index++) {
        const bool ranked = is_ranked(&batch->targets[index]);
        letters += ranked ? batch->targets[index].length : 0;
        count += ranked;
    }
    return letters / MAX(count, 1);
}

static bool has_many_ranked(const call *owner)
{
    size_t count = 0;
    for (size_t index = 0; index < owner->batch.target_count && count < MANY_TARGETS; index++)
        count += is_ranked(&owner->batch.targets[index]);
    return count == MANY_TARGETS;
}

/* A long sequence's pairs stay together, so that it is encoded once for many of them. */
static adiag_status score_as_pairs(pair_queue *queue, bool ranked, size_t usual_target,
                                   adiag_error *error)
{
    const call *owner = queue->owner;
    const adiag_batch *batch = &owner->batch;
    const score_listener *listener = queue->listener;
    const bool all_ranked =
        ranked && owner->database && owner->database->ranked_count == batch->target_count;
    for (size_t target = 0; !all_ranked && target < batch->target_count; target++) {
        if (ranked && is_ranked(&batch->targets[target]))
            continue;
        for (size_t place = 0; place < listener->query_count; place++)
            TRY(pair_queue_add(queue, place, target, error));
    }
    for (size_t place = 0; ranked && place < listener->query_count; place++) {
        if (!is_long_query(owner, usual_target, batch->queries[query_at(listener, place)].length))
            continue;
        for (size_t target = 0; target < batch->target_count; target++)
            if (is_ranked(&batch->targets[target]))
                TRY(pair_queue_add(queue, place, target, error));
    }
    return pair_queue_flush(queue, error);
}

adiag_status score_all(const call *owner, const score_listener *listener, adiag_error *error)
{
    /* To choose a strand as `auto` does, both need their true scores. */
    const bool short_pairs = listener->keep == owner->batch.target_count &&
                             !listener->least_scores &&
                             owner->cells <= SHORT_PAIR * (double)owner->pair_count;
    bool ranked =
        (owner->options.strand != ADIAG_STRAND_AUTO || short_pairs) && has_many_ranked(owner);
    bool alike = false;
    if (ranked)
        TRY(shortcuts_suit(owner, &alike, error));
    const double cells = owner->cells * (double)strand_count(owner) *
                         (double)listener->query_count / (double)owner->batch.query_count;
    engine_set *engines = NULL;
    if (ranked && !alike)
        TRY(context_engines(owner->context, cells,
                            cpu_gain(owner, owner->scoring, owner->pair_count), false, &engines,
                            error));
    ranked = engines && engines->slots->engine->rank;
    const size_t usual_target = ranked ? mean_ranked_length(owner) : 0;
    if (ranked)
        TRY(score_blocks(owner, engines, listener, usual_target, error));
    pair_queue queue = pair_queue_for(owner, listener);
    const adiag_status status = score_as_pairs(&queue, ranked, usual_target, error);
    pair_queue_free(&queue);
    return status;
}

typedef struct score_table {
    const call *owner;
    adiag_alignment *alignments;
    double *scores; /* or NULL, for alignments */
} score_table;

static void enter_score(void *user, size_t query, const scored_target *found)
{
    const score_table *self = user;
    const size_t at = query * self->owner->batch.target_count + found->target;
    if (self->scores)
        self->scores[at] = unscaled(self->owner->scoring, found->score);
    else
        self->alignments[at] = row_of_score(self->owner, query, found);
}

static adiag_status fill_table(score_table all, adiag_error *error)
{
    const adiag_batch *batch = &all.owner->batch;
    const score_listener listener = {enter_score, &all, .query_count = batch->query_count,
                                     .keep = batch->target_count};
    return score_all(all.owner, &listener, error);
}

adiag_status score_into(const call *owner, double *scores, adiag_error *error)
{
    return fill_table((score_table){owner, NULL, scores}, error);
}

adiag_status align_every_pair(const call *self, adiag_results *results, adiag_error *error)
{
    TRY(results_renew(results, self->pair_count, error));
    if (!self->options.score_only || self->batch.pairs || !self->pair_count ||
        !has_many_ranked(self))
        return align_rows(self, results,
                          (row_request){.traced = !self->options.score_only, .cells = self->cells},
                          error);
    return fill_table((score_table){self, results->alignments, NULL}, error);
}
