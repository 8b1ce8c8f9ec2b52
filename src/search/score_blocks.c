/* Gives a batch to the engines' `rank` in blocks, each of some queries by some targets, and tells a
 * listener the scores. */
#include "base/numbers.h"
#include "base/status.h"
#include "core/recurrence.h"
#include "core/turning.h"
#include "gpu/gpu.h"
#include "search/database.h"
#include "search/score_all.h"
#include "shortcuts/windows.h"

enum { HITS_PER_ENTRY = 4, HITS_PER_TASK = 1 << 14 };

enum { FEW_ROWS = 256 }; /* in a triangle, half of their square is scored in vain */

typedef struct block_planner {
    const call *owner;
    const score_listener *listener;
    const engine_set *engines;
    const struct adiag_database *database; /* whose codes serve for the ranked targets, or NULL */
    const gpu_targets *held;               /* all of those, on the card, or NULL */
    bool triangle;                         /* query i meets only the targets after i */
    size_t usual_target;                   /* the mean length of those ranked */
    size_t next_query, next_target;        /* where the next block starts */
} block_planner;

/* One chunk. Its queries are those that are neither empty nor long, each strand in turn. */
typedef struct pair_block {
    const block_planner *plan;
    engine_slot *slot;
    const span *targets;
    const size_t *target_indices;  /* in the batch */
    size_t first_query, end_query; /* places among the listener's */
    size_t rows, columns, keep;
    double target_letters;
} pair_block;

static size_t ranked_strands(const call *owner)
{
    return owner->options.strand == ADIAG_STRAND_AUTO ? 2 : strand_count(owner);
}

bool is_long_query(const call *owner, size_t usual_target, size_t length)
{
    return length > LONGEST_RANKED && is_lopsided(&owner->scoring->mirror, usual_target, length);
}

static slice query_of(const block_planner *plan, size_t place)
{
    return query_slice(plan->owner, query_at(plan->listener, place));
}

/* The same start always gives the same targets, so that blocks line up. */
static adiag_status add_targets(pair_block *self, size_t *end, adiag_error *error)
{
    const call *owner = self->plan->owner;
    const chunk_limits limit = self->plan->engines->limits;
    engine_slot *slot = self->slot;
    size_t index = self->plan->next_target;
    const size_t most = MIN(owner->batch.target_count - index, limit.entries);
    TRY(chunk_begin(&slot->chunk, owner, most + 1, error));
    TRY(RESERVE(slot->targets, most, error));
    TRY(RESERVE(slot->target_indices, most, error));
    const double fair = self->plan->triangle
                            ? (double)INFINITY
                            : chunk_share(self->plan->engines, (double)owner->batch.target_count);
    for (; index < owner->batch.target_count && self->columns < most; index++) {
        const adiag_sequence *target = &owner->batch.targets[index];
        if (!is_ranked(owner, index))
            continue;
        if (self->columns &&
            (self->target_letters + (double)target->length > 0.75 * (double)limit.codes ||
             (double)self->columns > fmax(fair, MANY_TARGETS)))
            break;
        TRY(chunk_add(&slot->chunk, true, target_slice(owner, index),
                      slot->targets.at + self->columns, error));
        slot->target_indices.at[self->columns++] = index;
        self->target_letters += (double)target->length;
    }
    self->targets = slot->targets.at;
    self->target_indices = slot->target_indices.at;
    *end = index;
    return ADIAG_OK;
}

/* The same from a database, in which the block's place counts only the ranked targets. */
static adiag_status point_at_targets(pair_block *self, size_t *end, adiag_error *error)
{
    const block_planner *plan = self->plan;
    const size_t left = plan->database->ranked_count - plan->next_target;
    self->targets = plan->database->spans + plan->next_target;
    self->target_indices = plan->database->indices + plan->next_target;
    self->columns = plan->held ? left : MIN(left, plan->engines->limits.entries);
    *end = plan->next_target + self->columns;
    return chunk_begin(&self->slot->chunk, plan->owner, 1, error);
}

static adiag_status add_queries(pair_block *self, adiag_error *error)
{
    const call *owner = self->plan->owner;
    const chunk_limits limit = self->plan->engines->limits;
    engine_slot *slot = self->slot;
    const size_t strands = ranked_strands(owner);
    /* A CPU's whole rows of scores should still be in its cache when they are reported. */
    const bool few = self->plan->triangle || (!slot->gpu && self->keep == self->columns);
    const size_t most =
        MIN(HITS_PER_ENTRY * limit.entries / MAX(self->keep, 1), few ? FEW_ROWS : limit.entries);
    const int32_t *least = self->plan->listener->least_scores;
    const size_t most_codes =
        self->plan->database ? MIN(limit.codes, DATABASE_QUERY_ROOM) : limit.codes;
    for (; self->end_query < self->plan->listener->query_count; self->end_query++) {
        slice query = query_of(self->plan, self->end_query);
        const size_t length = query.length;
        if (length == 0 || is_long_query(owner, self->plan->usual_target, length))
            continue;
        if (self->rows &&
            (self->rows + strands > most || slot->chunk.code_count + strands * length > most_codes))
            break;
        TRY(RESERVE(slot->queries, self->rows + strands, error));
        TRY(RESERVE(slot->least_scores, self->rows + strands, error));
        for (size_t strand = 0; strand < strands; strand++, query = other_strand(query)) {
            slot->least_scores.at[self->rows] =
                least ? __atomic_load_n(&least[self->end_query], __ATOMIC_RELAXED) : ANY_SCORE;
            TRY(chunk_add(&slot->chunk, false, query, slot->queries.at + self->rows++, error));
        }
    }
    return ADIAG_OK;
}

static adiag_status plan_block(void *shared, engine_slot *slot, void *blank, bool *more,
                               adiag_error *error)
{
    block_planner *plan = shared;
    pair_block *self = blank;
    *self =
        (pair_block){plan, slot, .first_query = plan->next_query, .end_query = plan->next_query};
    size_t end_target = 0;
    TRY((plan->database ? point_at_targets : add_targets)(self, &end_target, error));
    self->keep = MIN(plan->listener->keep, self->columns);
    *more = self->columns > 0;
    if (!*more)
        return ADIAG_OK;
    TRY(add_queries(self, error));
    plan->next_query = self->end_query;
    if (plan->next_query == plan->listener->query_count) {
        plan->next_query = 0;
        plan->next_target = end_target;
    } else if (plan->triangle) {
        plan->next_target = plan->next_query + 1;
    }
    return ADIAG_OK;
}

/* Merges a query's lists, which are in target order. A target that made only one strand's list may
 * score higher on the other, but then `keep` others beat it there, and it is dropped in the end. */
static void report_query(const pair_block *self, size_t query, const hit *first)
{
    const call *owner = self->plan->owner;
    const score_listener *listener = self->plan->listener;
    const size_t *targets = self->target_indices;
    const hit *first_end = first + self->keep;
    const hit *second = first_end;
    const hit *second_end = first + ranked_strands(owner) * self->keep;
    while (first < first_end || second < second_end) {
        const uint32_t target = MIN(first < first_end ? first->target : UINT32_MAX,
                                    second < second_end ? second->target : UINT32_MAX);
        scored_target found = {targets[target], INT32_MIN,
                               owner->options.strand == ADIAG_STRAND_REVERSE};
        if (first < first_end && first->target == target)
            found.score = first++->score;
        if (second < second_end && second->target == target) {
            found.reverse = second->score >= score_to_beat(true, found.score);
            if (found.reverse && owner->options.strand == ADIAG_STRAND_AUTO)
                found.reverse = second->score >=
                                turning_score(owner->scoring, query_of(self->plan, query).length,
                                              (size_t)self->targets[target].length, found.score);
            found.score = found.reverse ? second->score : found.score;
            second++;
        }
        listener->take(listener->user, query, &found);
    }
}

static void report_empty_query(const pair_block *self, size_t query)
{
    const call *owner = self->plan->owner;
    const score_listener *listener = self->plan->listener;
    for (size_t column = 0; column < self->columns; column++) {
        adiag_run gap;
        const int32_t length = self->targets[column].length;
        const scored_target found = {self->target_indices[column],
                                     border_path(&owner->scoring->scheme, 0, length, &gap).score,
                                     owner->options.strand == ADIAG_STRAND_REVERSE};
        listener->take(listener->user, query, &found);
    }
}

typedef struct reporting {
    const pair_block *block;
    size_t tasks;
} reporting;

/* Each task takes an equal run of the queries. Runs of the pool take turns, which keeps two
 * engines from reporting on one query at once. */
static adiag_status report_queries(void *shared, size_t task, int worker, adiag_error *error)
{
    (void)worker, (void)error;
    const reporting *all = shared;
    const pair_block *self = all->block;
    const call *owner = self->plan->owner;
    const size_t each = DIVIDE_UP(self->end_query - self->first_query, all->tasks);
    const size_t first = self->first_query + task * each;
    const hit *hits = self->slot->hits.at;
    for (size_t query = self->first_query; query < MIN(first + each, self->end_query); query++) {
        const size_t length = query_of(self->plan, query).length;
        if (is_long_query(owner, self->plan->usual_target, length))
            continue;
        const bool empty = length == 0;
        if (query >= first && empty)
            report_empty_query(self, query);
        else if (query >= first)
            report_query(self, query, hits);
        hits += empty ? 0 : ranked_strands(owner) * self->keep;
    }
    return ADIAG_OK;
}

static adiag_status perform_block(void *shared, engine_slot *slot, void *planned,
                                  adiag_error *error)
{
    const block_planner *plan = shared;
    const pair_block *self = planned;
    const call *owner = plan->owner;
    job work;
    TRY(chunk_encode(&slot->chunk, owner->scoring, owner->context->pool, &work, error));
    TRY(RESERVE(slot->hits, self->rows * self->keep, error));
    const int32_t *least = plan->listener->least_scores ? slot->least_scores.at : NULL;
    const ranking wanted = {slot->queries.at, self->rows,    self->targets, self->columns,
                            self->keep,       slot->hits.at, least};
    if (plan->database)
        database_add_queries(plan->database, &work, slot->queries.at, self->rows);
    if (self->rows)
        TRY(plan->held ? gpu_rank_held(slot->engine, &work, plan->held, &wanted, error)
                       : slot->engine->rank(slot->engine, &work, &wanted, error));
    workers *pool = owner->context->pool;
    reporting all = {self,
                     MIN(1 + self->rows * self->keep / HITS_PER_TASK, (size_t)workers_count(pool))};
    return workers_run(pool, all.tasks, report_queries, &all, error);
}

/* A database's codes serve one engine, which is the CPU's or a card that holds them, and have only
 * so much room for a query. Otherwise the targets are encoded afresh, block by block. */
static adiag_status use_database(block_planner *self, adiag_error *error)
{
    const call *owner = self->owner;
    struct adiag_database *database = owner->database;
    device *gpu = self->engines->slots->gpu;
    if (self->engines->count > 1 || has_circles(owner))
        return ADIAG_OK;
    for (size_t query = 0; query < owner->batch.query_count; query++)
        if (owner->batch.queries[query].length > DATABASE_QUERY_ROOM / 2)
            return ADIAG_OK;
    if (gpu)
        TRY(database_hold(database, gpu, error));
    self->held = gpu ? database->held : NULL;
    self->database = !gpu || self->held ? database : NULL;
    return ADIAG_OK;
}

adiag_status score_blocks(const call *owner, const engine_set *engines,
                          const score_listener *listener, size_t usual_target, adiag_error *error)
{
    block_planner plan = {owner, listener, engines, .usual_target = usual_target};
    if (owner->database)
        TRY(use_database(&plan, error));
    const chunk_operations work = {plan_block, perform_block, &plan, sizeof(pair_block)};
    return engine_set_share_out(engines, &work, error);
}

adiag_status score_triangle(const call *owner, const score_listener *listener, bool *scored,
                            adiag_error *error)
{
    const adiag_batch *batch = &owner->batch;
    *scored = false;
    for (size_t index = 0; index < batch->target_count; index++)
        if (!is_ranked(owner, index) ||
            (index < batch->query_count &&
             (batch->queries[index].length == 0 || batch->queries[index].length > LONGEST_RANKED)))
            return ADIAG_OK;
    engine_set *engines = NULL;
    TRY(context_engines(owner->context, owner->cells,
                        cpu_gain(owner, owner->scoring, owner->pair_count), false, &engines,
                        error));
    const chunk_limits limit = engines->limits;
    if (!engines->slots->gpu || batch->target_count > limit.entries ||
        owner->target_letters > 0.25 * (double)limit.codes)
        return ADIAG_OK;
    engine_set overlapped;
    TRY(engine_set_overlapped(engines, owner->context->pool, 0, &overlapped, error));
    block_planner plan = {owner, listener, &overlapped, .triangle = true, .next_target = 1};
    const chunk_operations work = {plan_block, perform_block, &plan, sizeof(pair_block)};
    *scored = true;
    return engine_set_share_out(&overlapped, &work, error);
}
