#include "gpu/batch.h"

#include "gpu/wave.h"

enum {
    MOST_PAIRS = 1 << 22,
    MOST_POOL_RUNS = 1 << 26,
    MOST_SAMPLED = 1024,
    SAMPLE_STREAMS = 16, /* a sample is planned as for a shared card, which keeps it in the batch */
    /* On the device, apart from the slots and the pool. */
    PAIR_BYTES = sizeof(pair) + sizeof(batch_task) + sizeof(batch_outcome) + 2 * sizeof(uint32_t)
};

adiag_status run_batch_plan(const gpu_call *self, const batch_plan *plan, batch_arguments to)
{
    const bool trace = to.outcomes != NULL;
    size_t *needs = NULL;
    TRY(TAKE_ON_HOST(self, needs, plan->task_count));
    to.scheme = self->scheme;
    to.codes = self->codes;
    to.shared_query = plan->shared_query;
    TRY(gpu_put(self, plan->tasks, plan->task_count * sizeof *to.tasks, (void *)&to.tasks));
    const batch_task *task = plan->tasks;
    for (const batch_launch *next = plan->launches; task < plan->tasks + plan->task_count; next++) {
        for (size_t at = 0; at < next->tasks; at++)
            needs[at] = batch_slot_bytes(task++, next->rows, trace);
        const launch what = {"the batch kernel",
                             batch_kernel(next->rows, self->scheme.local, trace, self->coarse), &to,
                             .threads = WARP, .shared_bytes = next->shared_bytes};
        if (next->tasks)
            TRY(gpu_run_in_slots(self, what, &to.slots, needs, next->tasks, next->cells));
        to.tasks += next->tasks;
    }
    return ADIAG_OK;
}

static adiag_status make_pool(const gpu_call *self, const align_request *wanted,
                              const batch_plan *plan, run_pool *pool)
{
    pool->totals_only = self->work->totals_only || wanted->task == TASK_END_CELL;
    for (size_t at = 0; at < plan->batched; at++) {
        const pair *subject = &wanted->pairs[plan->order[at]];
        pool->capacity +=
            pool->totals_only ? 4 : most_runs(subject->query.length, subject->target.length);
    }
    pool->capacity = MIN(pool->capacity, MOST_POOL_RUNS);
    pool->capacity = MIN(pool->capacity, device_available(self->gpu) / 4 / sizeof *pool->runs);
    TRY(gpu_allocate(self, pool->capacity * sizeof *pool->runs, (void *)&pool->runs));
    /* A fill would have to wait for a sibling's kernel, and hold up the copies after it. */
    const unsigned long long none = 0;
    return gpu_put(self, &none, sizeof none, (void *)&pool->used);
}

/* Moves the pairs that the kernel could not finish to the front of the order, and counts them. */
static adiag_status collect(gpu_call *self, const align_request *wanted, const batch_plan *plan,
                            const batch_arguments *from, size_t *unfinished)
{
    const int32_t *scores = NULL;
    const batch_outcome *outcomes = NULL;
    const adiag_run *runs = NULL;
    TRY(gpu_fetch(self, self->memory, from->scores, plan->batched * sizeof *scores,
                  (void *)&scores));
    if (from->outcomes) {
        unsigned long long used = 0;
        TRY(device_download(self->gpu, &used, from->pool.used, sizeof used, self->error));
        TRY(gpu_fetch(self, wanted->runs ? wanted->runs : self->memory, from->pool.runs,
                      MIN(used, from->pool.capacity) * sizeof *runs, (void *)&runs));
        TRY(gpu_fetch(self, self->memory, from->outcomes, plan->batched * sizeof *outcomes,
                      (void *)&outcomes));
    }
    const pair_facts *known = self->coarse ? wanted->known : NULL;
    for (size_t at = 0; at < plan->batched; at++) {
        const uint32_t index = plan->order[at];
        const int32_t score = scores[at];
        const batch_outcome *found = outcomes ? &outcomes[at] : NULL;
        path *result = &wanted->paths[index];
        if (score == BATCH_LOST)
            return lost_path(self->error);
        const bool reaches = known && score >= MIN(known[index].least_score, HIGHEST_BOUND);
        if (known && !reaches)
            self->ruled_out_cells += (double)cells_in_pair(&wanted->pairs[index]);
        if (reaches || score == BATCH_OVERFLOWED || score == BATCH_POOL_FULL)
            plan->order[(*unfinished)++] = index;
        else if (!found || found->run_count == 0)
            *result = (path){.score = score};
        else if (wanted->task == TASK_END_CELL)
            *result = (path){score, .query_end = found->query_end, .target_end = found->target_end};
        else
            *result = (path){score,
                             found->query_start,
                             found->query_end,
                             found->target_start,
                             found->target_end,
                             found->run_count,
                             runs + found->first_run};
    }
    return ADIAG_OK;
}

static adiag_status run_batched(gpu_call *self, const align_request *wanted, const batch_plan *plan,
                                bool trace, size_t *unfinished)
{
    GPU_SCOPE(self);
    batch_arguments to = {0};
    TRY(gpu_put(self, wanted->pairs, wanted->count * sizeof *to.pairs, (void *)&to.pairs));
    TRY(gpu_put(self, plan->order, plan->batched * sizeof *to.order, (void *)&to.order));
    TRY(gpu_allocate(self, plan->batched * sizeof *to.scores, (void *)&to.scores));
    if (trace) {
        TRY(gpu_allocate(self, plan->batched * sizeof *to.outcomes, (void *)&to.outcomes));
        TRY(make_pool(self, wanted, plan, &to.pool));
    }
    TRY(run_batch_plan(self, plan, to));
    return collect(self, wanted, plan, &to, unfinished);
}

/* Cuts off what lies beyond known end cells. With free ends on both sides a cut would make a new
 * last row or column, in which a better alignment could end. */
static adiag_status cut_at_ends(gpu_call *self, align_request *wanted)
{
    const scoring_scheme *scheme = self->work->scheme;
    if (!wanted->known ||
        (!scheme->local && is_free(scheme, ADIAG_FREE_QUERY_END | ADIAG_FREE_TARGET_END)))
        return ADIAG_OK;
    pair *cut = NULL;
    TRY(TAKE_ON_HOST(self, cut, wanted->count));
    uint64_t spared = 0;
    for (size_t at = 0; at < wanted->count; at++) {
        cut[at] = cut_at_end(wanted->pairs[at], &wanted->known[at]);
        spared += (uint64_t)(cells_in_pair(&wanted->pairs[at]) - cells_in_pair(&cut[at]));
    }
    wanted->pairs = cut;
    self->pruned_cells += self->work->prune ? (double)spared : 0;
    return monitor_advance(self->work->monitor, spared, self->error);
}

adiag_status align_aside(const gpu_call *self, bool coarse, const align_request *wanted)
{
    gpu_call aside = *self;
    aside.aside = true;
    aside.coarse = coarse;
    aside.other_streams = coarse ? SAMPLE_STREAMS : self->other_streams;
    return align_any_pairs(&aside, wanted);
}

/* Aligns the pairs whose bounds reach their least scores. */
static adiag_status redo_exactly(const gpu_call *self, const align_request *wanted,
                                 const uint32_t *chosen, size_t count)
{
    pair *pairs = NULL;
    TRY(TAKE_ON_HOST(self, pairs, count));
    path *paths = NULL;
    TRY(TAKE_ON_HOST(self, paths, count));
    for (size_t at = 0; at < count; at++)
        pairs[at] = wanted->pairs[chosen[at]];
    TRY(align_aside(self, false, &(align_request){wanted->task, pairs, NULL, count, paths, NULL}));
    for (size_t at = 0; at < count; at++)
        wanted->paths[chosen[at]] = paths[at];
    return ADIAG_OK;
}

/* For as many pairs as go to the device at once. */
static adiag_status align_part(gpu_call *self, align_request part)
{
    GPU_SCOPE(self);
    /* An end cell is traced too, since in local mode only the stored cells tell its row. */
    const bool trace = part.task != TASK_SCORE && !self->coarse;
    batch_plan plan;
    size_t unfinished = 0;
    TRY(cut_at_ends(self, &part));
    TRY(plan_batch(self, part.pairs, part.count, trace, device_available(self->gpu) / 2, &plan));
    if (plan.batched > 0)
        TRY(run_batched(self, &part, &plan, trace, &unfinished));
    TRY(align_long_pairs(self, &part, plan.order + plan.batched, part.count - plan.batched));
    if (self->coarse)
        return redo_exactly(self, &part, plan.order, unfinished);
    gpu_call again = *self;
    again.aside = true;
    return align_long_pairs(&again, &part, plan.order, unfinished);
}

adiag_status align_any_pairs(gpu_call *self, const align_request *wanted)
{
    const size_t most = MIN(device_available(self->gpu) / 4 / PAIR_BYTES + 1, MOST_PAIRS);
    for (size_t first = 0; first < wanted->count; first += most)
        TRY(align_part(self, (align_request){wanted->task, wanted->pairs + first,
                                             wanted->known ? wanted->known + first : NULL,
                                             MIN(most, wanted->count - first),
                                             wanted->paths + first, wanted->runs}));
    return ADIAG_OK;
}

adiag_status choose_coarse(gpu_call *self, const align_request *listed, const ranking *crossed)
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
    TRY(align_aside(self, true, &trial));
    for (size_t k = 0; k < sampled; k++)
        if (bounds[k].score >= MIN(least[k], SAFE_GOAL * self->scheme.highest))
            left += cells[k] * cells[k] / (double)cells_in_pair(&drawn[k]);
    self->coarse = left < all / 4;
    return ADIAG_OK;
}

adiag_status sieve_any_pairs(gpu_call *self, const align_request *wanted)
{
    /* Fewer pairs go to the wavefront. */
    self->coarse = false;
    if (!wanted->runs && wanted->count >= 2 * (size_t)card_warps(&self->card))
        TRY(choose_coarse(self, wanted, NULL));
    return align_any_pairs(self, wanted);
}
