/* The vector engine: shares a call's pairs among the two kernels and the threads. They go through
 * three rounds, each over all threads: inter-sequence in 8 bits, inter-sequence in 16 bits, and
 * intra-sequence for whatever overflowed or did not suit a group. */
#include "cpu/cpu.h"

#include "base/status.h"
#include "core/ranking.h"
#include "cpu/dump.h"
#include "cpu/edit_pair.h"
#include "cpu/inter_sequence.h"
#include "cpu/intra_sequence.h"
#include "cpu/plan.h"
#include "cpu/rank.h"
#include "cpu/sweep.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_SCRATCH = 128 << 10, /* holds the smallest tiles */
    GOOD_SCRATCH = 512 << 10,  /* fewer threads are used rather than less than this for each */
    MOST_ITEMS = 1 << 20,      /* planned at a time */
    MOST_RANKED = 1 << 18,     /* pairs at a time */
    CELLS_EACH = 1 << 21,      /* repay a thread's waking */
    OVERFLOW_BACKOFF = 15      /* groups that skip a round after most of one overflowed */
};

/* Such a pair keeps any number of threads busy to its end. */
static const double HUGE_PAIR = 1e10;

/* Half of the budget is scratch, three eighths are for boundaries that span a matrix, and
 * the rest lists the pairs. */
typedef struct vector_engine {
    engine base;
    const instruction_set *simd;
    engine *scalar; /* takes the pairs that the budget is too small for */
    workers *pool;
    size_t budget, line_budget;
    int threads;
    workspace spaces[];
} vector_engine;

typedef struct vector_batch {
    vector_engine *owner;
    cpu_call call;
    plan_input input;
    path *paths;
    plan_item *items; /* the pairs not yet done */
    size_t count, next;
    int bytes;     /* of a lane in this round; 0 in the last */
    size_t budget; /* for each thread */
} vector_batch;

static void call_init(cpu_call *call, const vector_engine *self, const job *work)
{
    call->work = work;
    call->simd = self->simd;
    call->task = TASK_SCORE;
    call->runs = NULL;
    call->scratch = self->budget / 2 / (size_t)self->threads;
    call->edits = edit_costs_of(work->scheme);
    tables_init(&call->scores, work->scheme, work->codes_used, self->simd->wraps,
                self->simd->block);
}

static dp_pair dp_of_item(const vector_batch *self, const plan_item *item, workspace *space,
                          size_t budget)
{
    dp_pair dp = dp_pair_of(&self->call, &self->input.pairs[item->index], space, budget);
    if (self->input.known)
        dp.known = self->input.known[item->index];
    return dp;
}

/* Gives a pair that has the whole budget every thread, if what they take beyond one thread's
 * `needed` fits too. */
static dp_pair on_all_threads(const vector_engine *self, dp_pair dp, size_t needed, size_t beyond)
{
    if (needed + beyond <= dp.budget) {
        dp.budget -= beyond;
        dp.pool = self->pool;
        dp.threads = self->threads;
    }
    return dp;
}

static void release_spaces(vector_engine *self)
{
    for (int thread = 0; thread < self->threads; thread++)
        workspace_release(&self->spaces[thread]);
}

/* The scalar engine counts on the whole budget. */
static engine *fall_back_to_scalar(vector_engine *self)
{
    release_spaces(self);
    return self->scalar;
}

static size_t budget_beside_lines(const vector_batch *self)
{
    return self->budget - group_line_budget(&self->call);
}

static adiag_status align_group(const vector_batch *self, plan_item *first, workspace *space,
                                adiag_error *error)
{
    const int count = first->grouped;
    dp_pair pairs[WIDEST_VECTOR];
    path *results[WIDEST_VECTOR];
    group_shape shape = {.bytes = self->bytes};
    /* Copying one is much faster than building each, which the shortest pairs would feel. */
    const dp_pair model = dp_of_item(self, first, space, budget_beside_lines(self));
    for (int lane = 0; lane < count; lane++) {
        pairs[lane] = model;
        dp_pair_set(&pairs[lane], &self->input.pairs[first[lane].index]);
        if (self->input.known)
            pairs[lane].known = self->input.known[first[lane].index];
        results[lane] = &self->paths[first[lane].index];
        plan_widen(&shape, &self->input, first, first + lane);
    }
    if (space->backoff && !group_is_safe(&self->call, shape)) {
        space->backoff--;
        return ADIAG_OK;
    }
    TRY(inter_align(pairs, results, count, shape, error));
    int done = 0;
    for (int lane = 0; lane < count; lane++) {
        first[lane].done = !results[lane];
        done += first[lane].done;
    }
    if (2 * done < count)
        space->backoff = OVERFLOW_BACKOFF;
    return ADIAG_OK;
}

static adiag_status align_singly(const dp_pair *dp, path *result, adiag_error *error)
{
    bool done = false;
    if (dp->call->edits.unit && dp->threads <= EDIT_GAIN)
        TRY(edit_align(dp, result, &done, error));
    return done ? ADIAG_OK : intra_align(dp, result, error);
}

/* Claims the next group, or in the last round the next pair. NULL when there is none. */
static plan_item *claim(vector_batch *self)
{
    size_t seen = __atomic_load_n(&self->next, __ATOMIC_RELAXED), first = 0;
    do {
        for (first = seen; first < self->count && !self->items[first].grouped;)
            first++;
        if (first == self->count)
            return NULL;
    } while (!__atomic_compare_exchange_n(&self->next, &seen, first + self->items[first].grouped,
                                          true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    return &self->items[first];
}

static adiag_status run_claims(void *shared, size_t index, int worker, adiag_error *error)
{
    (void)index;
    vector_batch *self = shared;
    workspace *space = &self->owner->spaces[worker];
    space->backoff = 0;
    adiag_status status = ADIAG_OK;
    for (plan_item *next = NULL; status == ADIAG_OK && (next = claim(self));) {
        if (self->bytes) {
            status = align_group(self, next, space, error);
        } else {
            const dp_pair one = dp_of_item(self, next, space, self->budget);
            status = align_singly(&one, &self->paths[next->index], error);
        }
    }
    __atomic_store_n(&self->next, self->count, __ATOMIC_RELAXED);
    free(space->checkpoints.at);
    space->checkpoints.memory = (growable){0};
    return status;
}

/* Drops the items that are done, and returns the cells of the rest. */
static double compact(vector_batch *self)
{
    size_t left = 0;
    double cells = 0;
    for (size_t k = 0; k < self->count; k++) {
        if (!self->items[k].done) {
            cells += plan_cells(&self->input, &self->items[k]);
            self->items[left++] = self->items[k];
        }
    }
    self->count = left;
    return cells;
}

static adiag_status run_round(vector_batch *self, size_t tasks, double cells, adiag_error *error)
{
    const size_t useful = (size_t)MIN(cells / CELLS_EACH + 1, self->owner->threads);
    self->next = 0;
    return workers_run(self->owner->pool, MIN(tasks, useful), run_claims, self, error);
}

/* Aligns, one after another, the pairs that should have every thread or need the whole budget. */
static adiag_status align_large(vector_batch *self, double all_cells, adiag_error *error)
{
    vector_engine *owner = self->owner;
    for (plan_item *next = self->items; next < self->items + self->count; next++) {
        const pair *subject = &self->input.pairs[next->index];
        const int32_t rows = subject->query.length, columns = subject->target.length;
        const size_t budget = intra_budget(&self->call, rows, columns);
        const double cells = plan_cells(&self->input, next);
        const int threads = sweep_threads(owner->threads, rows, (int32_t)(cells / rows));
        next->grouped = 1;
        next->done = budget > self->budget || 0.75 * threads * cells > all_cells ||
                     (threads == owner->threads && cells > HUGE_PAIR);
        if (budget > owner->line_budget) {
            engine *scalar = fall_back_to_scalar(owner);
            const align_request one = {self->call.task,           subject,        NULL, 1,
                                       &self->paths[next->index], self->call.runs};
            TRY(scalar->align(scalar, self->call.work, &one, error));
        } else if (next->done) {
            const size_t shared_row =
                line_bytes(columns) - sweep_budget(&self->call, rows, columns);
            const dp_pair whole =
                on_all_threads(owner, dp_of_item(self, next, owner->spaces, owner->line_budget),
                               budget, shared_row);
            TRY(align_singly(&whole, &self->paths[next->index], error));
        }
    }
    return ADIAG_OK;
}

static adiag_status align_batch(vector_batch *self, adiag_error *error)
{
    TRY(plan_order(&self->input, &self->count, self->items, error));
    double cells = compact(self);
    for (self->bytes = 1; self->bytes <= 2; self->bytes++) {
        const size_t groups = plan_groups(&self->input, self->items, self->count, self->bytes,
                                          cells / self->owner->threads, budget_beside_lines(self));
        TRY(run_round(self, groups, cells, error));
        cells = compact(self);
    }
    self->bytes = 0;
    TRY(align_large(self, cells, error));
    cells = compact(self);
    return run_round(self, self->count, cells, error);
}

/* Aligns only what the sieve leaves of each pair. */
static adiag_status sieve_batch(vector_batch *self, adiag_error *error)
{
    const plan_input whole = self->input;
    const size_t count = self->count;
    pair *left = allocate(count, sizeof *left, error);
    adiag_status status =
        left ? sieve_pairs(&whole, count, self->owner->spaces, left, error) : ADIAG_ERROR_MEMORY;
    self->input.pairs = left;
    path *paths = memset(self->paths, 0, count * sizeof *paths);
    if (status == ADIAG_OK)
        status = align_batch(self, error);
    for (size_t k = 0; status == ADIAG_OK && k < count; k++)
        if (paths[k].target_end)
            paths[k].target_end += (int32_t)(left[k].target.offset - whole.pairs[k].target.offset);
    free(left);
    return status;
}

static adiag_status align(engine *base, const job *work, const align_request *wanted,
                          adiag_error *error)
{
    vector_engine *self = (vector_engine *)base;
    const size_t most = MIN(MIN(self->budget / 16 / PLAN_BYTES, MOST_ITEMS), wanted->count);
    plan_item *items = allocate(most, sizeof *items, error);
    const pair_facts *known = work->prune ? wanted->known : NULL;
    score_band *bands = known ? allocate(most, sizeof *bands, error) : NULL;
    vector_batch part = {
        .owner = self, .items = items, .budget = self->line_budget / (size_t)self->threads};
    call_init(&part.call, self, work);
    part.call.task = wanted->task;
    part.call.runs = wanted->runs;
    for (int thread = 0; thread < self->threads; thread++)
        self->spaces[thread].cigars = (cigar_pool){.store = wanted->runs};
    const bool sieves = known && !wanted->runs && may_fill_coarsely(work) &&
                        self->threads == workers_count(self->pool);
    adiag_status status = items && (bands || !known) ? ADIAG_OK : ADIAG_ERROR_MEMORY;
    for (size_t first = 0; status == ADIAG_OK && first < wanted->count; first += most) {
        part.input = (plan_input){&part.call, self->pool, wanted->pairs + first,
                                  known ? known + first : NULL, bands};
        part.paths = wanted->paths + first;
        part.count = MIN(most, wanted->count - first);
        status = (sieves ? sieve_batch : align_batch)(&part, error);
    }
    free(items);
    free(bands);
    for (workspace *space = self->spaces; space < self->spaces + self->threads; space++) {
        base->pruned_cells += space->pruned_cells;
        base->ruled_out_cells += space->ruled_out_cells;
        space->pruned_cells = space->ruled_out_cells = 0;
    }
    return status;
}

typedef struct scoring_call {
    engine *base;
    const job *work;
} scoring_call;

static adiag_status score(void *user, const align_request *wanted, adiag_error *error)
{
    const scoring_call *call = user;
    return align(call->base, call->work, wanted, error);
}

static adiag_status rank(engine *base, const job *work, const ranking *wanted, adiag_error *error)
{
    vector_engine *self = (vector_engine *)base;
    cpu_call call;
    call_init(&call, self, work);
    bool done = false;
    if (self->threads == workers_count(self->pool)) /* any of them may take a task */
        TRY(rank_in_lanes(&call, wanted, self->pool, self->spaces, self->budget / 16, &done,
                          error));
    const pair_scorer scorer = {score, &(scoring_call){base, work}, self->pool, self->budget / 16,
                                MOST_RANKED};
    return done ? ADIAG_OK : rank_by_scoring(&scorer, wanted, error);
}

adiag_status cpu_sift(engine *base, const job *work, const sifting *wanted, bool *done,
                      adiag_error *error)
{
    vector_engine *self = (vector_engine *)base;
    *done = false;
    if (base->align != align || !may_fill_coarsely(work) || work->scheme->highest < 1 ||
        self->threads != workers_count(self->pool))
        return ADIAG_OK;
    cpu_call call;
    call_init(&call, self, work);
    return find_islands(&call, self->pool, self->spaces, wanted, done, error);
}

static adiag_status dump(engine *base, const job *work, const pair *subject, const rectangle *part,
                         adiag_error *error)
{
    vector_engine *self = (vector_engine *)base;
    if (dump_budget(part) > self->line_budget)
        return fall_back_to_scalar(self)->dump(self->scalar, work, subject, part, error);
    cpu_call call;
    call_init(&call, self, work);
    const dp_pair whole = on_all_threads(
        self, dp_pair_of(&call, subject, self->spaces, self->line_budget), dump_budget(part), 0);
    return dump_tiles(&whole, part, error);
}

static void destroy(engine *base)
{
    vector_engine *self = (vector_engine *)base;
    release_spaces(self);
    self->scalar->destroy(self->scalar);
    free(self);
}

adiag_status cpu_engine_create(const char *simd, workers *pool, size_t budget, engine **created,
                               adiag_error *error)
{
    const instruction_set *set = NULL;
    for (size_t index = 0; (set = instruction_set_at(index)) && strcmp(set->name, simd) != 0;)
        index++;
    if (!set && strcmp(simd, "scalar") != 0)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "this processor cannot run %s", simd);
    if (!set || budget / 2 < LEAST_SCRATCH)
        return scalar_engine_create(pool, budget, created, error);
    const size_t threads = MAX(MIN(budget / 2 / GOOD_SCRATCH, (size_t)workers_count(pool)), 1);
    vector_engine *self = allocate_zeroed(1, sizeof *self + threads * sizeof(workspace), error);
    if (!self)
        return ADIAG_ERROR_MEMORY;
    *self = (vector_engine){.base = {.align = align,
                                     .rank = rank,
                                     .dump = dump,
                                     .destroy = destroy,
                                     .lanes = threads * (size_t)set->vector},
                            .simd = set,
                            .pool = pool,
                            .budget = budget,
                            .line_budget = budget / 8 * 3,
                            .threads = (int)threads};
    const adiag_status status = scalar_engine_create(pool, budget, &self->scalar, error);
    if (status == ADIAG_OK)
        *created = &self->base;
    else
        free(self);
    return status;
}
