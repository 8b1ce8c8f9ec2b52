/* The vector engine: shares a call's pairs among the two kernels and the threads. They go through
 * three rounds, each over all threads: inter-sequence in 8 bits, inter-sequence in 16 bits, and
 * intra-sequence for whatever overflowed or did not suit a group. */
#include "core/ranking.h"
#include "cpu/plan.h"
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

typedef struct cpu_engine {
    engine base;
    cpu_call call;
    workspace spaces[];
} cpu_engine;

static cpu_call *begin_call(engine *base, const job *work)
{
    cpu_call *call = &((cpu_engine *)base)->call;
    call->work = work;
    call->task = TASK_SCORE;
    call->runs = NULL;
    call->edits = edit_costs_of(work->scheme);
    if (call->simd)
        tables_init(&call->scores, work->scheme, work->codes_used, call->simd);
    return call;
}

/* Whether there are vectors, and a workspace for whichever of the pool's threads takes a task. */
static bool has_every_thread(const cpu_call *call)
{
    return call->simd && call->threads == workers_count(call->pool);
}

static void release_spaces(const cpu_call *call)
{
    for (workspace *space = call->spaces; space < call->spaces + call->threads; space++) {
        list_free(&space->scratch);
        list_free(&space->strips);
        list_free(&space->boundaries);
        list_free(&space->stretches);
        list_free(&space->runs);
    }
}

static void load_item(dp_pair *dp, const pair_batch *self, const plan_item *item)
{
    dp_pair_set(dp, &self->pairs[item->index]);
    if (self->known)
        dp->known = self->known[item->index];
}

static adiag_status align_group(const pair_batch *self, plan_item *first, const dp_pair *blank,
                                adiag_error *error)
{
    const int count = first->grouped;
    group_member members[WIDEST_VECTOR];
    group_shape shape = {.bytes = self->bytes};
    workspace *space = blank->spaces;
    for (int lane = 0; lane < count; lane++) {
        members[lane].dp = *blank;
        load_item(&members[lane].dp, self, first + lane);
        members[lane].result = &self->paths[first[lane].index];
        plan_widen(&shape, self, first, first + lane);
    }
    if (space->backoff && !group_is_safe(self->call, shape)) {
        space->backoff--;
        return ADIAG_OK;
    }
    TRY(inter_align(members, count, shape, error));
    int done = 0;
    for (int lane = 0; lane < count; lane++) {
        first[lane].done = !members[lane].overflowed;
        done += first[lane].done;
    }
    if (2 * done < count)
        space->backoff = OVERFLOW_BACKOFF;
    return ADIAG_OK;
}

static adiag_status align_singly(const pair_batch *self, const plan_item *item, dp_pair dp,
                                 adiag_error *error)
{
    load_item(&dp, self, item);
    bool done = false;
    if (self->call->edits.unit && dp.threads <= EDIT_GAIN)
        TRY(edit_align(&dp, &self->paths[item->index], &done, error));
    return done ? ADIAG_OK : intra_align(&dp, &self->paths[item->index], error);
}

/* Claims the next group, or in the last round the next pair. NULL when there is none. */
static plan_item *claim(pair_batch *self)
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
    pair_batch *self = shared;
    workspace *space = &self->call->spaces[worker];
    const dp_pair blank = blank_pair(
        self->call, space, self->bytes ? group_pair_budget(self->call) : self->call->line_share);
    space->backoff = 0;
    adiag_status status = ADIAG_OK;
    for (plan_item *next = NULL; status == ADIAG_OK && (next = claim(self));)
        status = self->bytes ? align_group(self, next, &blank, error)
                             : align_singly(self, next, blank, error);
    __atomic_store_n(&self->next, self->count, __ATOMIC_RELAXED);
    list_free(&space->checkpoints);
    return status;
}

static adiag_status run_round(pair_batch *self, size_t tasks, adiag_error *error)
{
    const size_t useful = (size_t)MIN(self->cells / CELLS_EACH + 1, self->call->threads);
    self->next = 0;
    return workers_run(self->call->pool, MIN(tasks, useful), run_claims, self, error);
}

/* Aligns, one after another, the pairs that should have every thread or need the whole budget. */
static adiag_status align_large(pair_batch *self, adiag_error *error)
{
    const cpu_call *call = self->call;
    for (plan_item *next = self->items; next < self->items + self->count; next++) {
        const pair *subject = &self->pairs[next->index];
        const int32_t rows = subject->query.length, columns = subject->target.length;
        const size_t budget = intra_budget(call, rows, columns);
        const double cells = plan_cells(self, next);
        const int threads = sweep_threads(call->threads, rows, (int32_t)(cells / rows));
        next->grouped = 1;
        next->done = budget > call->line_share || 0.75 * threads * cells > self->cells ||
                     (threads == call->threads && cells > HUGE_PAIR);
        if (budget > call->line_budget) {
            release_spaces(call);
            const align_request one = {call->task, subject, NULL, 1, &self->paths[next->index],
                                       call->runs};
            TRY(scalar_align(call, &one, error));
        } else if (next->done) {
            dp_pair whole = blank_pair(call, call->spaces, call->line_budget);
            const size_t shared_row = line_bytes(columns) - sweep_budget(call, rows, columns);
            if (budget + shared_row <= whole.budget) {
                whole.budget -= shared_row;
                whole.threads = call->threads;
            }
            TRY(align_singly(self, next, whole, error));
        }
    }
    return ADIAG_OK;
}

static adiag_status align_batch(pair_batch *self, adiag_error *error)
{
    TRY(plan_order(self, error));
    for (self->bytes = 1; self->bytes <= 2; self->bytes++) {
        TRY(run_round(self, plan_groups(self), error));
        plan_the_rest(self);
    }
    self->bytes = 0;
    TRY(align_large(self, error));
    plan_the_rest(self);
    return run_round(self, self->count, error);
}

/* Aligns only what the sieve leaves of each pair, which it puts in `left`. */
static adiag_status sieve_batch(pair_batch *self, pair *left, adiag_error *error)
{
    const pair_batch whole = *self;
    TRY(sieve_pairs(&whole, left, error));
    self->pairs = left;
    path *paths = memset(self->paths, 0, whole.count * sizeof *paths);
    TRY(align_batch(self, error));
    for (size_t k = 0; k < whole.count; k++)
        if (paths[k].target_end)
            paths[k].target_end += (int32_t)(left[k].target.offset - whole.pairs[k].target.offset);
    return ADIAG_OK;
}

/* For a call that has begun, and as rank_by_scoring's scorer. */
static adiag_status align_pairs(void *base, const align_request *wanted, adiag_error *error)
{
    cpu_engine *self = base;
    cpu_call *call = &self->call;
    call->task = wanted->task;
    call->runs = wanted->runs;
    for (int thread = 0; thread < call->threads; thread++)
        self->spaces[thread].cigars = (cigar_pool){.store = wanted->runs};
    const pair_facts *known = call->work->prune ? wanted->known : NULL;
    const bool sieves =
        known && !wanted->runs && may_fill_coarsely(call->work) && has_every_thread(call);
    const size_t most = MIN(MIN(call->budget / 16 / PLAN_BYTES, MOST_ITEMS), wanted->count);
    FREED_BY(arena_free) arena memory = {0};
    pair_batch part = {.call = call};
    pair *left = NULL;
    TRY(TAKE(&memory, part.items, most, error));
    if (known)
        TRY(TAKE(&memory, part.bands, most, error));
    if (sieves)
        TRY(TAKE(&memory, left, most, error));
    for (size_t first = 0; first < wanted->count; first += most) {
        part.pairs = wanted->pairs + first;
        part.known = known ? known + first : NULL;
        part.paths = wanted->paths + first;
        part.count = MIN(most, wanted->count - first);
        TRY(sieves ? sieve_batch(&part, left, error) : align_batch(&part, error));
    }
    for (workspace *space = self->spaces; space < self->spaces + call->threads; space++) {
        self->base.pruned_cells += space->pruned_cells;
        self->base.ruled_out_cells += space->ruled_out_cells;
        space->pruned_cells = space->ruled_out_cells = 0;
    }
    return ADIAG_OK;
}

static adiag_status align(engine *base, const job *work, const align_request *wanted,
                          adiag_error *error)
{
    const cpu_call *call = begin_call(base, work);
    return call->simd ? align_pairs(base, wanted, error) : scalar_align(call, wanted, error);
}

static adiag_status rank(engine *base, const job *work, const ranking *wanted, adiag_error *error)
{
    const cpu_call *call = begin_call(base, work);
    bool done = false;
    if (has_every_thread(call))
        TRY(rank_in_lanes(call, wanted, &done, error));
    const pair_scorer scorer = {align_pairs, base, call->pool, call->budget / 16, MOST_RANKED};
    return done ? ADIAG_OK : rank_by_scoring(&scorer, wanted, error);
}

adiag_status cpu_sift(engine *base, const job *work, const sifting *wanted, bool *done,
                      adiag_error *error)
{
    *done = false;
    if (base->align != align || !has_every_thread(&((cpu_engine *)base)->call) ||
        !may_fill_coarsely(work) || work->scheme->highest < 1)
        return ADIAG_OK;
    return find_islands(begin_call(base, work), wanted, done, error);
}

static adiag_status dump(engine *base, const job *work, const pair *subject, const rectangle *part,
                         adiag_error *error)
{
    const cpu_call *call = &((cpu_engine *)base)->call;
    pair corner = {{subject->query.offset, part->last_row},
                   {subject->target.offset, part->last_column}};
    const bool transposed = part->show == ADIAG_SHOW_F;
    if (!call->simd ||
        line_bytes(transposed ? part->last_row : part->last_column) > call->line_budget) {
        release_spaces(call);
        return scalar_dump(begin_call(base, work), &corner, part, error);
    }
    const scoring_scheme mirror = mirror_of(work->scheme);
    job swept = *work;
    if (transposed) {
        swept.scheme = &mirror;
        corner = (pair){corner.target, corner.query};
    }
    dp_pair whole = blank_pair(begin_call(base, &swept), call->spaces, call->line_budget);
    dp_pair_set(&whole, &corner);
    whole.threads = call->threads;
    return dump_tiles(&whole, *part, error);
}

static void destroy(engine *base)
{
    release_spaces(&((cpu_engine *)base)->call);
    free(base);
}

adiag_status cpu_engine_create(const char *simd, workers *pool, size_t budget, engine **created,
                               adiag_error *error)
{
    const instruction_set *set = budget / 2 < LEAST_SCRATCH ? NULL : instruction_set_named(simd);
    const size_t all = (size_t)workers_count(pool),
                 threads = MAX(MIN(budget / 2 / GOOD_SCRATCH, all), 1);
    cpu_engine *self = allocate_zeroed(1, sizeof *self + threads * sizeof(workspace), error);
    if (!self)
        return ADIAG_ERROR_MEMORY;
    self->base = (engine){.align = align,
                          .rank = set ? rank : NULL,
                          .dump = dump,
                          .destroy = destroy,
                          .lanes = set ? threads * (size_t)set->vector : all};
    self->call = (cpu_call){.simd = set,
                            .pool = pool,
                            .threads = (int)threads,
                            .spaces = self->spaces,
                            .budget = budget,
                            .line_budget = budget / 8 * 3,
                            .line_share = budget / 8 * 3 / threads,
                            .scratch = budget / 2 / threads};
    *created = &self->base;
    return ADIAG_OK;
}
