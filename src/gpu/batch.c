#include "gpu/batch.h"

#include "base/numbers.h"
#include "base/status.h"
#include "core/cigar.h"
#include "core/recurrence.h"
#include "gpu/bound.h"
#include "gpu/long_pairs.h"

enum {
    MOST_PAIRS = 1 << 22,
    MOST_POOL_RUNS = 1 << 26,
    MOST_SAMPLED = 1024,
    SAMPLE_STREAMS = 16, /* a sample is planned as for a shared card, which keeps it in the batch */
    /* On the device, apart from the slots and the pool. */
    PAIR_BYTES = sizeof(pair) + sizeof(batch_task) + sizeof(batch_outcome) + 2 * sizeof(uint32_t)
};

/* As many pairs as go to the device at once. */
typedef struct batch_part {
    gpu_call *owner;
    align_request wanted;
    bool trace; /* also for an end cell, whose row in local mode only the stored cells tell */
    arena memory;
    batch_plan plan;
    batch_arguments arguments;
    size_t redo; /* pairs, at the front of the order, that the batch kernel could not finish */
} batch_part;

static adiag_status make_pool(batch_part *self, adiag_error *error)
{
    const gpu_call *owner = self->owner;
    run_pool *pool = &self->arguments.pool;
    pool->totals_only = owner->work->totals_only || self->wanted.task == TASK_END_CELL;
    pool->capacity = pool->totals_only ? 4 * self->plan.batched : 0;
    for (size_t at = 0; at < self->plan.batched && !pool->totals_only; at++) {
        const pair *subject = &self->wanted.pairs[self->plan.order[at]];
        pool->capacity += most_runs(subject->query.length, subject->target.length);
    }
    pool->capacity = MIN(pool->capacity, MOST_POOL_RUNS);
    pool->capacity = MIN(pool->capacity, device_available(owner->gpu) / 4 / sizeof *pool->runs);
    TRY(gpu_allocate(owner->gpu, pool->capacity * sizeof *pool->runs, (void *)&pool->runs, error));
    /* A fill would have to wait for a sibling's kernel, and hold up the copies after it. */
    const unsigned long long none = 0;
    return device_put(owner->gpu, &none, sizeof none, (void *)&pool->used, error);
}

static adiag_status send_plan(batch_part *self, adiag_error *error)
{
    const gpu_call *owner = self->owner;
    const batch_plan *plan = &self->plan;
    batch_arguments *to = &self->arguments;
    *to = (batch_arguments){
        .scheme = owner->scheme, .codes = owner->codes, .shared_query = plan->shared_query};
    TRY(gpu_call_put(owner, self->wanted.pairs, self->wanted.count * sizeof *to->pairs,
                     (void *)&to->pairs, error));
    TRY(gpu_call_put(owner, plan->order, plan->batched * sizeof *to->order, (void *)&to->order,
                     error));
    TRY(gpu_allocate(owner->gpu, plan->batched * sizeof *to->scores, (void *)&to->scores, error));
    if (!self->trace)
        return ADIAG_OK;
    TRY(gpu_allocate(owner->gpu, plan->batched * sizeof *to->outcomes, (void *)&to->outcomes,
                     error));
    return make_pool(self, error);
}

adiag_status run_batch_plan(const gpu_call *self, const batch_plan *plan, batch_arguments arguments,
                            arena *memory, adiag_error *error)
{
    const bool trace = arguments.outcomes != NULL;
    size_t *needs = arena_take(memory, plan->task_count, sizeof *needs, error);
    if (!needs)
        return ADIAG_ERROR_MEMORY;
    const batch_task *tasks = NULL;
    TRY(gpu_call_put(self, plan->tasks, plan->task_count * sizeof *tasks, (void *)&tasks, error));
    for (const batch_launch *next = plan->launches; next < plan->launches + plan->launch_count;
         next++) {
        for (size_t at = 0; at < next->tasks; at++)
            needs[at] = batch_slot_bytes(&plan->tasks[next->first_task + at], next->rows, trace);
        arguments.tasks = tasks + next->first_task;
        launch what = {"the batch kernel",
                       batch_kernel(next->rows, self->scheme.local, trace, self->coarse),
                       &arguments, .threads = WARP, .shared_bytes = next->shared_bytes};
        TRY(gpu_call_run_in_slots(self, &what, &arguments.slots, needs, next->tasks, next->cells,
                                  error));
    }
    return ADIAG_OK;
}

static adiag_status fetch(const batch_part *self, arena *into, const void *from, size_t bytes,
                          void **fetched, adiag_error *error)
{
    *fetched = arena_take(into, bytes, 1, error);
    if (!*fetched)
        return ADIAG_ERROR_MEMORY;
    return device_download(self->owner->gpu, *fetched, from, bytes, error);
}

static adiag_status fetch_traces(batch_part *self, void **outcomes, void **runs, adiag_error *error)
{
    const run_pool *pool = &self->arguments.pool;
    unsigned long long used = 0;
    TRY(device_download(self->owner->gpu, &used, pool->used, sizeof used, error));
    TRY(fetch(self, self->wanted.runs ? self->wanted.runs : &self->memory, pool->runs,
              MIN(used, pool->capacity) * sizeof *pool->runs, runs, error));
    return fetch(self, &self->memory, self->arguments.outcomes,
                 self->plan.batched * sizeof(batch_outcome), outcomes, error);
}

static adiag_status collect(batch_part *self, adiag_error *error)
{
    void *scores = NULL;
    void *outcomes = NULL;
    void *runs = NULL;
    TRY(fetch(self, &self->memory, self->arguments.scores, self->plan.batched * sizeof(int32_t),
              &scores, error));
    if (self->trace)
        TRY(fetch_traces(self, &outcomes, &runs, error));
    for (size_t at = 0; at < self->plan.batched; at++) {
        const uint32_t index = self->plan.order[at];
        const int32_t score = ((const int32_t *)scores)[at];
        const batch_outcome *found = outcomes ? (const batch_outcome *)outcomes + at : NULL;
        path *result = &self->wanted.paths[index];
        if (score == BATCH_LOST)
            return lost_path(error);
        const pair_facts *known = self->owner->coarse ? self->wanted.known : NULL;
        const bool reaches = known && score >= MIN(known[index].least_score, HIGHEST_BOUND);
        if (known && !reaches)
            self->owner->ruled_out_cells += (double)cells_in_pair(&self->wanted.pairs[index]);
        if (reaches || score == BATCH_OVERFLOWED || score == BATCH_POOL_FULL)
            self->plan.order[self->redo++] = index;
        else if (!found || found->run_count == 0)
            *result = (path){.score = score};
        else if (self->wanted.task == TASK_END_CELL)
            *result = (path){score, .query_end = found->query_end, .target_end = found->target_end};
        else
            *result = (path){score,
                             found->query_start,
                             found->query_end,
                             found->target_start,
                             found->target_end,
                             found->run_count,
                             (const adiag_run *)runs + found->first_run};
    }
    return ADIAG_OK;
}

static adiag_status run_batched(batch_part *self, adiag_error *error)
{
    TRY(send_plan(self, error));
    TRY(run_batch_plan(self->owner, &self->plan, self->arguments, &self->memory, error));
    return collect(self, error);
}

/* Cuts off what lies beyond known end cells. With free ends on both sides a cut would make a new
 * last row or column, in which a better alignment could end. */
static adiag_status cut_at_ends(batch_part *self, adiag_error *error)
{
    gpu_call *owner = self->owner;
    const scoring_scheme *scheme = owner->work->scheme;
    if (!self->wanted.known ||
        (!scheme->local && is_free(scheme, ADIAG_FREE_QUERY_END | ADIAG_FREE_TARGET_END)))
        return ADIAG_OK;
    pair *cut = arena_take(&self->memory, self->wanted.count, sizeof *cut, error);
    if (!cut)
        return ADIAG_ERROR_MEMORY;
    uint64_t spared = 0;
    for (size_t at = 0; at < self->wanted.count; at++) {
        cut[at] = cut_at_end(self->wanted.pairs[at], &self->wanted.known[at]);
        spared += (uint64_t)(cells_in_pair(&self->wanted.pairs[at]) - cells_in_pair(&cut[at]));
    }
    self->wanted.pairs = cut;
    owner->pruned_cells += owner->work->prune ? (double)spared : 0;
    return monitor_advance(owner->work->monitor, spared, error);
}

static bool goes_on(void *watcher, double fraction)
{
    (void)fraction;
    return monitor_advance(watcher, 0, NULL) == ADIAG_OK;
}

adiag_status align_aside(const gpu_call *self, bool coarse, const align_request *wanted,
                         adiag_error *error)
{
    job work = *self->work;
    work.monitor =
        &(monitor){.callback = work.monitor->callback ? goes_on : NULL, .user = work.monitor};
    work.other_streams = coarse ? SAMPLE_STREAMS : work.other_streams;
    gpu_call aside = *self;
    aside.work = &work;
    aside.coarse = coarse;
    return align_any_pairs(&aside, wanted, error);
}

/* Aligns the pairs whose bounds reach their least scores. */
static adiag_status redo_exactly(batch_part *self, adiag_error *error)
{
    pair *pairs = arena_take(&self->memory, self->redo, sizeof *pairs, error);
    path *paths = arena_take(&self->memory, self->redo, sizeof *paths, error);
    if (!pairs || !paths)
        return ADIAG_ERROR_MEMORY;
    for (size_t at = 0; at < self->redo; at++)
        pairs[at] = self->wanted.pairs[self->plan.order[at]];
    const align_request rest = {self->wanted.task, pairs, .count = self->redo, .paths = paths};
    TRY(align_aside(self->owner, false, &rest, error));
    for (size_t at = 0; at < self->redo; at++)
        self->wanted.paths[self->plan.order[at]] = paths[at];
    return ADIAG_OK;
}

static adiag_status align_part(batch_part *self, adiag_error *error)
{
    gpu_call *owner = self->owner;
    const batch_request request = {owner->work->scheme,
                                   owner->scheme.padding,
                                   owner->model,
                                   self->trace,
                                   .room = device_available(owner->gpu) / 2,
                                   .other_streams = owner->work->other_streams};
    TRY(cut_at_ends(self, error));
    TRY(plan_batch(&request, self->wanted.pairs, self->wanted.count, &self->memory, &self->plan,
                   error));
    if (self->plan.batched > 0) {
        const size_t mark = device_mark(owner->gpu);
        const adiag_status status = run_batched(self, error);
        device_release(owner->gpu, mark);
        TRY(status);
    }
    const long_pairs rest = {&self->wanted, self->plan.order + self->plan.batched,
                             self->wanted.count - self->plan.batched, .counted = true};
    TRY(align_long_pairs(owner, &rest, error));
    const long_pairs redone = {&self->wanted, self->plan.order, self->redo, .counted = false};
    return owner->coarse ? redo_exactly(self, error) : align_long_pairs(owner, &redone, error);
}

adiag_status align_any_pairs(gpu_call *self, const align_request *wanted, adiag_error *error)
{
    const size_t most = MIN(device_available(self->gpu) / 4 / PAIR_BYTES + 1, MOST_PAIRS);
    for (size_t first = 0; first < wanted->count; first += most) {
        batch_part part = {self, *wanted, .trace = wanted->task != TASK_SCORE && !self->coarse};
        part.wanted.pairs += first;
        part.wanted.paths += first;
        part.wanted.known = wanted->known ? wanted->known + first : NULL;
        part.wanted.count = MIN(most, wanted->count - first);
        const adiag_status status = align_part(&part, error);
        arena_free(&part.memory);
        TRY(status);
    }
    return ADIAG_OK;
}

adiag_status choose_coarse(gpu_call *self, const align_request *listed, const ranking *crossed,
                           adiag_error *error)
{
    self->coarse = false;
    if (!may_fill_coarsely(self->work) || (listed ? !listed->known : !crossed->least_scores))
        return ADIAG_OK;
    const size_t count = listed ? listed->count : crossed->query_count * crossed->target_count;
    const size_t sampled = MIN(count / 16 + 1, MOST_SAMPLED);
    pair drawn[MOST_SAMPLED];
    int32_t least[MOST_SAMPLED];
    double cells[MOST_SAMPLED], all = 0, left = 0;
    for (uint32_t k = 0; k < sampled; k++) {
        const size_t at = (size_t)(k * 0x9e3779b1U * (uint64_t)count >> 32);
        const size_t query = listed ? 0 : at / crossed->target_count;
        drawn[k] =
            listed ? listed->pairs[at]
                   : (pair){crossed->queries[query], crossed->targets[at % crossed->target_count]};
        least[k] = listed ? listed->known[at].least_score : crossed->least_scores[query];
        all += cells[k] = (double)cells_in_pair(&drawn[k]);
        /* Of a long target only the start is tried, which then stands for all of it. */
        const int32_t columns = MIN(drawn[k].target.length, BATCH_MAX_TARGET);
        drawn[k].target.length = MIN(columns, MAX(columns / 32, 1024));
        drawn[k].query.length = MIN(drawn[k].query.length, BATCH_MAX_QUERY);
    }
    /* Small pairs that come in a list wait for the host, and not for their cells. */
    if (all / (double)sampled * (double)(listed ? MIN(count, 1 << 16) : count) <
        self->fewest_coarse_cells)
        return ADIAG_OK;
    path bounds[MOST_SAMPLED];
    const align_request trial = {TASK_SCORE, drawn, .count = sampled, .paths = bounds};
    TRY(align_aside(self, true, &trial, error));
    for (size_t k = 0; k < sampled; k++)
        if (bounds[k].score >= MIN(least[k], SAFE_GOAL * self->scheme.highest))
            left += cells[k] * cells[k] / (double)cells_in_pair(&drawn[k]);
    self->coarse = left < all / 4;
    return ADIAG_OK;
}

adiag_status sieve_any_pairs(gpu_call *self, const align_request *wanted, adiag_error *error)
{
    /* Fewer pairs go to the wavefront. */
    self->coarse = false;
    if (!wanted->runs && wanted->count >= 2 * (size_t)card_warps(&self->model))
        TRY(choose_coarse(self, wanted, NULL, error));
    return align_any_pairs(self, wanted, error);
}
