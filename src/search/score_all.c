#include "search/score_all.h"

#include "base/numbers.h"
#include "base/status.h"
#include "pairs/pairs.h"
#include "search/database.h"

ranked_totals count_ranked(const call *owner)
{
    ranked_totals ranked = {0};
    for (size_t index = 0; !owner->database && index < owner->batch.target_count; index++) {
        ranked.count += is_ranked(owner, index);
        ranked.letters += is_ranked(owner, index) ? owner->batch.targets[index].length : 0;
    }
    return owner->database ? owner->database->ranked : ranked;
}

/* A search's cut-off is a known score: a pair that cannot reach it need not be finished. */
typedef struct pair_queue {
    const score_listener *listener;
    row_queue rows;
} pair_queue;

static adiag_status tell_score(void *user, row_source source, adiag_alignment *row,
                               adiag_error *error)
{
    (void)error;
    const pair_queue *self = user;
    const candidate found = exact_candidate(
        row->target, scaled(self->rows.list.owner->scoring, row->score), row->reverse);
    self->listener->take(self->listener->user, source.number, &found);
    return ADIAG_OK;
}

static adiag_status pair_queue_add(pair_queue *self, size_t place, size_t target,
                                   adiag_error *error)
{
    const score_listener *listener = self->listener;
    return queue_row(&self->rows,
                     (adiag_alignment){.query = query_at(listener, place), .target = target},
                     listener->least_scores ? listener->least_scores[place] : ANY_SCORE,
                     (row_source){.number = place}, error);
}

/* A long sequence's pairs stay together, so that it is encoded once for many of them. */
static adiag_status score_as_pairs(pair_queue *queue, bool ranked, size_t usual_target,
                                   adiag_error *error)
{
    const call *owner = queue->rows.list.owner;
    const adiag_batch *batch = &owner->batch;
    const score_listener *listener = queue->listener;
    const bool all_ranked =
        ranked && owner->database && owner->database->ranked.count == batch->target_count;
    for (size_t target = 0; !all_ranked && target < batch->target_count; target++) {
        if ((ranked && is_ranked(owner, target)) ||
            (listener->short_only && batch->targets[target].length > MOST_SCANNED))
            continue;
        for (size_t place = 0; place < listener->query_count; place++)
            TRY(pair_queue_add(queue, place, target, error));
    }
    for (size_t place = 0; ranked && place < listener->query_count; place++) {
        if (is_ranked_query(owner, usual_target, query_at(listener, place)))
            continue;
        for (size_t target = 0; target < batch->target_count; target++)
            if (is_ranked(owner, target))
                TRY(pair_queue_add(queue, place, target, error));
    }
    return ADIAG_OK;
}

adiag_status score_all(const call *owner, const score_listener *listener, adiag_error *error)
{
    /* To choose a strand as `auto` does, both need their true scores. */
    const bool short_pairs = listener->keep == owner->batch.target_count &&
                             !listener->least_scores &&
                             owner->cells <= SHORT_PAIR * (double)owner->pair_count;
    const ranked_totals totals = count_ranked(owner);
    bool ranked =
        (owner->options.strand != ADIAG_STRAND_AUTO || short_pairs) && totals.count >= MANY_TARGETS;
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
    const size_t usual_target = ranked ? totals.letters / totals.count : 0;
    if (ranked)
        TRY(score_blocks(owner, engines, listener, usual_target, error));
    pair_queue queue = {listener,
                        .rows = {{owner, .known = KNOWN_PAIR}, tell_score, .user = &queue}};
    return queue_finish(&queue.rows, score_as_pairs(&queue, ranked, usual_target, error), error);
}
