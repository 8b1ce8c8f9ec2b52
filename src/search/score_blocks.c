/* Gives a batch to the engines' `rank` in blocks, each of some queries by some targets, and tells a
 * listener the scores. */
#include "base/numbers.h"
#include "base/status.h"
#include "core/recurrence.h"
#include "gpu/gpu.h"
#include "search/database.h"
#include "search/score_all.h"
#include "shortcuts/windows.h"

#include <string.h>

enum { HITS_PER_ENTRY = 4, HITS_PER_TASK = 1 << 14 };

enum { FEW_ROWS = 256 }; /* in a triangle, half of their square is scored in vain */

typedef struct block_planner {
    const call *owner;
    const score_listener *listener;
    const engine_set *engines;
    const struct adiag_database *database; /* whose codes serve for the ranked targets, or NULL */
    const gpu_targets *held;               /* all of those, on the card, or NULL */
    size_t usual_target;                   /* the mean length of those ranked */
    size_t next_query, next_target;        /* where the next block starts */
} block_planner;

static size_t ranked_strands(const call *owner)
{
    return owner->options.strand == ADIAG_STRAND_AUTO ? 2 : strand_count(owner);
}

bool is_ranked_query(const call *owner, size_t usual_target, size_t query)
{
    const size_t length = owner->batch.queries[query].length;
    return length > LONGEST_RANKED ? !is_lopsided(&owner->scoring->mirror, usual_target, length)
                                   : length > 0;
}

/* The same start always gives the same targets, so that blocks line up. */
static adiag_status add_targets(const block_planner *plan, engine_slot *slot, size_t *end,
                                adiag_error *error)
{
    const call *owner = plan->owner;
    const chunk_limits limit = plan->engines->limits;
    const size_t most = MIN(owner->batch.target_count - *end, limit.entries);
    TRY(chunk_begin(&slot->chunk, owner, most + 1, error));
    TRY(RESERVE(slot->targets, most, error));
    TRY(RESERVE(slot->target_indices, most, error));
    const double fair = owner->triangle
                            ? (double)INFINITY
                            : chunk_share(plan->engines, (double)owner->batch.target_count);
    size_t count = 0, letters = 0;
    for (; *end < owner->batch.target_count && count < most; ++*end) {
        if (!is_ranked(owner, *end))
            continue;
        letters += owner->batch.targets[*end].length;
        if (count && (letters > limit.codes / 4 * 3 || (double)count > fmax(fair, MANY_TARGETS)))
            break;
        TRY(chunk_add(&slot->chunk, true, target_slice(owner, *end), slot->targets.at + count,
                      error));
        slot->target_indices.at[count++] = *end;
    }
    slot->block = (ranking){.targets = slot->targets.at, .target_count = count};
    slot->columns = slot->target_indices.at;
    return ADIAG_OK;
}

/* The same from a database, in which the block's place counts only the ranked targets. */
static adiag_status point_at_targets(const block_planner *plan, engine_slot *slot, size_t *end,
                                     adiag_error *error)
{
    const size_t left = plan->database->ranked.count - *end;
    const size_t count = plan->held ? left : MIN(left, plan->engines->limits.entries);
    slot->block = (ranking){.targets = plan->database->spans + *end, .target_count = count};
    slot->columns = plan->database->indices + *end;
    *end += count;
    return chunk_begin(&slot->chunk, plan->owner, 1, error);
}

/* Each strand of a query has a row of the block in turn. */
static adiag_status add_queries(block_planner *plan, engine_slot *slot, adiag_error *error)
{
    const call *owner = plan->owner;
    const chunk_limits limit = plan->engines->limits;
    ranking *block = &slot->block;
    const size_t strands = ranked_strands(owner);
    /* A CPU's whole rows of scores should still be in its cache when they are reported. */
    const bool few = owner->triangle || (!slot->gpu && block->keep == block->target_count);
    const size_t most =
        MIN(HITS_PER_ENTRY * limit.entries / MAX(block->keep, 1), few ? FEW_ROWS : limit.entries);
    const int32_t *least = plan->listener->least_scores;
    const size_t most_codes = plan->database ? MIN(limit.codes, DATABASE_QUERY_ROOM) : limit.codes;
    size_t rows = 0;
    for (; plan->next_query < plan->listener->query_count; plan->next_query++) {
        const size_t index = query_at(plan->listener, plan->next_query);
        slice query = query_slice(owner, index);
        if (!is_ranked_query(owner, plan->usual_target, index))
            continue;
        if (rows &&
            (rows + strands > most || slot->chunk.code_count + strands * query.length > most_codes))
            break;
        TRY(RESERVE(slot->queries, rows + strands, error));
        TRY(RESERVE(slot->query_places, rows + strands, error));
        TRY(RESERVE(slot->least_scores, rows + strands, error));
        for (size_t strand = 0; strand < strands; strand++, query = other_strand(query)) {
            slot->query_places.at[rows] = plan->next_query;
            slot->least_scores.at[rows] =
                least ? __atomic_load_n(&least[plan->next_query], __ATOMIC_RELAXED) : ANY_SCORE;
            TRY(chunk_add(&slot->chunk, false, query, slot->queries.at + rows++, error));
        }
    }
    block->queries = slot->queries.at;
    block->query_count = rows;
    block->least_scores = least ? slot->least_scores.at : NULL;
    return ADIAG_OK;
}

static adiag_status plan_block(void *shared, engine_slot *slot, bool *more, adiag_error *error)
{
    block_planner *plan = shared;
    size_t end_target = plan->next_target;
    TRY((plan->database ? point_at_targets : add_targets)(plan, slot, &end_target, error));
    slot->block.keep = MIN(plan->listener->keep, slot->block.target_count);
    *more = slot->block.target_count > 0;
    if (!*more)
        return ADIAG_OK;
    TRY(add_queries(plan, slot, error));
    if (plan->next_query == plan->listener->query_count) {
        plan->next_query = 0;
        plan->next_target = end_target;
    } else if (plan->owner->triangle) {
        plan->next_target = plan->next_query + 1;
    }
    return ADIAG_OK;
}

typedef struct scored_block {
    const block_planner *plan;
    const engine_slot *slot;
    size_t rows_per_task;
} scored_block;

/* Merges a query's lists, which are in target order. A target that made only one strand's list may
 * score higher on the other, but then `keep` others beat it there, and it is dropped in the end. */
static void report_query(const scored_block *self, size_t row)
{
    const call *owner = self->plan->owner;
    const score_listener *listener = self->plan->listener;
    const ranking *block = &self->slot->block;
    const hit *first = block->hits + row * block->keep, *const first_end = first + block->keep;
    const hit *second = first_end, *const second_end = first + ranked_strands(owner) * block->keep;
    const size_t *const columns = self->slot->columns, place = self->slot->query_places.at[row];
    const bool reverse = owner->options.strand == ADIAG_STRAND_REVERSE;
    while (first < first_end || second < second_end) {
        const uint32_t target = MIN(first < first_end ? first->target : UINT32_MAX,
                                    second < second_end ? second->target : UINT32_MAX);
        candidate found = exact_candidate(columns[target], INT32_MIN, reverse);
        if (first < first_end && first->target == target)
            found.bound = first++->score;
        if (second < second_end && second->target == target) {
            found.reverse = second->score >= score_to_beat(true, found.bound);
            if (found.reverse && owner->options.strand == ADIAG_STRAND_AUTO)
                found.reverse = second->score >=
                                turning_score(owner->scoring, (size_t)block->queries[row].length,
                                              (size_t)block->targets[target].length, found.bound);
            found.bound = found.reverse ? second->score : found.bound;
            second++;
        }
        listener->take(listener->user, place, &found);
    }
}

/* Runs of the pool take turns, which keeps two engines from reporting on one query at once. */
static adiag_status report_queries(void *shared, size_t task, int worker, adiag_error *error)
{
    (void)worker, (void)error;
    const scored_block *self = shared;
    const size_t end = MIN((task + 1) * self->rows_per_task, self->slot->block.query_count);
    for (size_t row = task * self->rows_per_task; row < end;
         row += ranked_strands(self->plan->owner))
        report_query(self, row);
    return ADIAG_OK;
}

/* Moves a job's codes, and the queries in them, into the room behind a database's. */
static void put_behind_targets(const struct adiag_database *database, job *work, engine_slot *slot)
{
    const chunk *targets = &database->encoded;
    memcpy(targets->codes.at + targets->code_count, work->codes,
           work->code_count + CHUNK_READABLE_PAST_END);
    for (size_t at = 0; at < slot->block.query_count; at++)
        slot->queries.at[at].offset += targets->code_count;
    work->codes = targets->codes.at;
    work->code_count += targets->code_count;
    work->codes_used = MAX(work->codes_used, database->codes_used);
}

static adiag_status perform_block(void *shared, engine_slot *slot, adiag_error *error)
{
    const block_planner *plan = shared;
    const call *owner = plan->owner;
    ranking *block = &slot->block;
    job work;
    TRY(chunk_encode(&slot->chunk, owner->scoring, owner->context->pool, &work, error));
    TRY(RESERVE(slot->hits, block->query_count * block->keep, error));
    block->hits = slot->hits.at;
    if (plan->database)
        put_behind_targets(plan->database, &work, slot);
    work.held = plan->held;
    if (block->query_count)
        TRY(slot->engine->rank(slot->engine, &work, block, error));
    const size_t each = ROUND_UP(HITS_PER_TASK / block->keep + 1, ranked_strands(owner));
    return workers_run(owner->context->pool, DIVIDE_UP(block->query_count, each), report_queries,
                       &(scored_block){plan, slot, each}, error);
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
    if (gpu && !database->held) {
        const job targets = {.codes = database->encoded.codes.at,
                             .code_count = database->encoded.code_count};
        database->gpu = gpu;
        TRY(hold_targets(gpu, &targets, database->spans, database->ranked.count,
                         DATABASE_QUERY_ROOM, &database->held, error));
    }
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
    return engine_set_share_out(engines, (chunk_operations){plan_block, perform_block, &plan},
                                error);
}

adiag_status score_triangle(const call *owner, const score_listener *listener, bool *scored,
                            adiag_error *error)
{
    const adiag_batch *batch = &owner->batch;
    *scored = false;
    for (size_t index = 0; index < batch->target_count; index++)
        if (!is_ranked(owner, index) ||
            (index < batch->query_count && !is_ranked_query(owner, 0, index)))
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
    block_planner plan = {owner, listener, &overlapped, .next_target = 1};
    *scored = true;
    return engine_set_share_out(&overlapped, (chunk_operations){plan_block, perform_block, &plan},
                                error);
}
