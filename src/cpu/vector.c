/* The vector engine. A call's pairs go through up to three rounds, each over all threads: bundles
 * in 8 bits, bundles in 16 bits, and then whatever is left, singly. */
#include "cpu/cpu.h"

#include "base/status.h"
#include "core/ranking.h"
#include "cpu/bundles.h"
#include "cpu/dump.h"
#include "cpu/plan.h"
#include "cpu/single.h"
#include "cpu/sweep.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_SCRATCH = 128 << 10, /* holds the smallest tiles */
    GOOD_SCRATCH = 512 << 10,  /* fewer threads are used rather than less than this for each */
    MOST_ENTRIES = 1 << 20,    /* planned at a time */
    MOST_RANKED = 1 << 18,     /* pairs at a time */
    CELLS_EACH = 1 << 21,      /* repay a thread's waking */
    DOUBT = 15                 /* bundles passed over after most of one overflowed */
};

/* Such a pair keeps any number of threads busy to its end. */
static const double HUGE_PAIR = 1e10;

/* Half of the budget is scratch, three eighths are room for lines, and the rest lists the pairs. */
typedef struct vector_engine {
    engine base;
    const instruction_set *simd;
    engine *scalar; /* takes the pairs that the budget is too small for */
    workers *pool;
    size_t budget, room;
    int threads;
    workspace spaces[];
} vector_engine;

typedef struct batch {
    vector_engine *owner;
    setting call;
    const pair *pairs;
    path *paths;
    entry *entries; /* the pairs not yet done */
    size_t count, next;
    int bytes;   /* of a lane in this round; 0 in the last */
    size_t room; /* for each thread */
} batch;

static double cells_of(const pair *subject)
{
    return (double)subject->query.length * subject->target.length;
}

static void setting_init(setting *call, const vector_engine *self, const job *work, arena *runs)
{
    call->work = work;
    call->simd = self->simd;
    call->runs = runs;
    call->scratch = self->budget / 2 / (size_t)self->threads;
    tables_init(&call->scores, work->scheme, work->codes_used, self->simd->wraps,
                self->simd->block);
}

/* With the whole budget. Every thread works on it if what they take beyond one thread's `room`
 * fits too. */
static problem alone(vector_engine *self, const setting *call, const pair *subject, size_t room,
                     size_t beyond)
{
    problem whole = problem_of(call, subject, self->spaces, self->room);
    if (room + beyond <= self->room) {
        whole.room -= beyond;
        whole.pool = self->pool;
        whole.threads = self->threads;
    }
    return whole;
}

static engine *last_resort(vector_engine *self)
{
    for (int thread = 0; thread < self->threads; thread++)
        workspace_release(&self->spaces[thread]);
    return self->scalar;
}

static size_t room_beside_lines(const batch *self)
{
    return self->room - bundle_line_room(&self->call);
}

static adiag_status align_bundle(const batch *self, entry *first, workspace *space,
                                 adiag_error *error)
{
    const int count = MAX(first->bundled, 1);
    problem tasks[WIDEST_VECTOR];
    path *results[WIDEST_VECTOR];
    bundle_shape shape = {.bytes = self->bytes};
    for (int lane = 0; lane < count; lane++) {
        const pair *subject = &self->pairs[first[lane].index];
        tasks[lane] = problem_of(&self->call, subject, space, room_beside_lines(self));
        results[lane] = &self->paths[first[lane].index];
        plan_widen(&shape, self->pairs, first, first + lane);
    }
    if (space->doubt && !bundle_is_safe(&self->call, shape)) {
        space->doubt--;
        return ADIAG_OK;
    }
    TRY(bundle_align(tasks, results, count, shape, error));
    int done = 0;
    for (int lane = 0; lane < count; lane++) {
        first[lane].done = !results[lane];
        done += first[lane].done;
    }
    if (2 * done < count)
        space->doubt = DOUBT;
    return ADIAG_OK;
}

/* Claims the next bundle, or in the last round the next pair. NULL when there is none. */
static entry *claim(batch *self)
{
    size_t seen = __atomic_load_n(&self->next, __ATOMIC_RELAXED), first = 0;
    do {
        for (first = seen; first < self->count && !self->entries[first].bundled;)
            first++;
        if (first == self->count)
            return NULL;
    } while (!__atomic_compare_exchange_n(&self->next, &seen, first + self->entries[first].bundled,
                                          true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    return &self->entries[first];
}

static adiag_status take_turns(void *shared, size_t index, int worker, adiag_error *error)
{
    (void)index;
    batch *self = shared;
    workspace *space = &self->owner->spaces[worker];
    space->doubt = 0;
    adiag_status status = ADIAG_OK;
    for (entry *next = NULL; status == ADIAG_OK && (next = claim(self));) {
        if (self->bytes) {
            status = align_bundle(self, next, space, error);
        } else {
            const problem one =
                problem_of(&self->call, &self->pairs[next->index], space, self->room);
            status = single_align(&one, &self->paths[next->index], error);
        }
    }
    __atomic_store_n(&self->next, self->count, __ATOMIC_RELAXED);
    free(space->lines.data);
    space->lines = (growable){0};
    return status;
}

/* Drops the entries that are done, and returns the cells of the rest. */
static double compact(batch *self)
{
    size_t left = 0;
    double cells = 0;
    for (size_t k = 0; k < self->count; k++) {
        if (!self->entries[k].done) {
            cells += cells_of(&self->pairs[self->entries[k].index]);
            self->entries[left++] = self->entries[k];
        }
    }
    self->count = left;
    return cells;
}

static adiag_status run_round(batch *self, size_t tasks, double cells, adiag_error *error)
{
    const size_t useful = (size_t)MIN(cells / CELLS_EACH + 1, self->owner->threads);
    self->next = 0;
    return workers_run(self->owner->pool, MIN(tasks, useful), take_turns, self, error);
}

/* Aligns, one after another, the pairs that should have every thread or need the whole budget. */
static adiag_status align_large(batch *self, double all_cells, adiag_error *error)
{
    vector_engine *owner = self->owner;
    for (entry *next = self->entries; next < self->entries + self->count; next++) {
        const pair *subject = &self->pairs[next->index];
        const int32_t rows = subject->query.length, columns = subject->target.length;
        const size_t room = single_room(&self->call, rows, columns);
        const int threads = sweep_threads(owner->threads, rows, columns);
        const double cells = cells_of(subject);
        next->bundled = 1;
        next->done = room > self->room || 0.75 * threads * cells > all_cells ||
                     (threads == owner->threads && cells > HUGE_PAIR);
        if (room > owner->room) {
            engine *scalar = last_resort(owner);
            const align_request one = {self->call.runs ? TASK_PATH : TASK_SCORE,
                                       subject,
                                       NULL,
                                       1,
                                       &self->paths[next->index],
                                       self->call.runs};
            TRY(scalar->align(scalar, self->call.work, &one, error));
        } else if (next->done) {
            const size_t shared_row = line_bytes(columns) - sweep_room(&self->call, rows, columns);
            const problem whole = alone(owner, &self->call, subject, room, shared_row);
            TRY(single_align(&whole, &self->paths[next->index], error));
        }
    }
    return ADIAG_OK;
}

static adiag_status align_batch(batch *self, adiag_error *error)
{
    double cells = 0;
    for (size_t k = 0; k < self->count; k++)
        cells += cells_of(&self->pairs[k]);
    for (self->bytes = 1; self->bytes <= 2; self->bytes++) {
        const size_t bundles =
            plan_bundles(&self->call, self->owner->pool, self->pairs, self->entries, self->count,
                         self->bytes, cells / self->owner->threads, room_beside_lines(self));
        TRY(run_round(self, bundles, cells, error));
        cells = compact(self);
    }
    self->bytes = 0;
    TRY(align_large(self, cells, error));
    cells = compact(self);
    return run_round(self, self->count, cells, error);
}

static adiag_status align(engine *base, const job *work, const align_request *wanted,
                          adiag_error *error)
{
    vector_engine *self = (vector_engine *)base;
    const size_t most = MIN(MIN(self->budget / 16 / PLAN_BYTES, MOST_ENTRIES), wanted->count);
    entry *entries = allocate(most, sizeof *entries, error);
    if (!entries)
        return ADIAG_ERROR_MEMORY;
    batch part = {.owner = self, .entries = entries, .room = self->room / (size_t)self->threads};
    setting_init(&part.call, self, work, wanted->runs);
    for (int thread = 0; thread < self->threads; thread++)
        self->spaces[thread].cigars = (cigar_pool){.store = wanted->runs};
    adiag_status status = ADIAG_OK;
    for (size_t first = 0; status == ADIAG_OK && first < wanted->count; first += most) {
        part.pairs = wanted->pairs + first;
        part.paths = wanted->paths + first;
        part.count = MIN(most, wanted->count - first);
        status = plan_order(&part.call, self->pool, part.pairs, part.count, entries, error);
        if (status == ADIAG_OK)
            status = align_batch(&part, error);
    }
    free(entries);
    for (workspace *space = self->spaces; space < self->spaces + self->threads; space++) {
        base->pruned_cells += space->pruned_cells;
        space->pruned_cells = 0;
    }
    return status;
}

typedef struct scoring_call {
    engine *base;
    const job *work;
} scoring_call;

static adiag_status score(void *user, const pair *pairs, size_t count, path *paths,
                          adiag_error *error)
{
    const scoring_call *call = user;
    const align_request wanted = {.pairs = pairs, .count = count, .paths = paths};
    return align(call->base, call->work, &wanted, error);
}

static adiag_status rank(engine *base, const job *work, const ranking *wanted, adiag_error *error)
{
    const vector_engine *self = (vector_engine *)base;
    const pair_scorer scorer = {score, &(scoring_call){base, work}, self->pool, self->budget / 16,
                                MOST_RANKED};
    return rank_by_scoring(&scorer, wanted, error);
}

static adiag_status dump(engine *base, const job *work, const pair *subject, const view *part,
                         adiag_error *error)
{
    vector_engine *self = (vector_engine *)base;
    if (dump_room(part) > self->room)
        return last_resort(self)->dump(self->scalar, work, subject, part, error);
    setting call;
    setting_init(&call, self, work, NULL);
    const problem whole = alone(self, &call, subject, dump_room(part), 0);
    return dump_tiles(&whole, part, error);
}

static void destroy(engine *base)
{
    engine *scalar = last_resort((vector_engine *)base);
    scalar->destroy(scalar);
    free(base);
}

static const instruction_set *find_instruction_set(const char *name)
{
    const instruction_set *set = NULL;
    for (size_t index = 0; (set = instruction_set_at(index)) && strcmp(set->name, name) != 0;)
        index++;
    return set;
}

adiag_status cpu_engine_create(const char *simd, workers *pool, size_t budget, engine **created,
                               adiag_error *error)
{
    const instruction_set *set = find_instruction_set(simd);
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
                            .room = budget / 8 * 3,
                            .threads = (int)threads};
    const adiag_status status = scalar_engine_create(pool, budget, &self->scalar, error);
    if (status == ADIAG_OK)
        *created = &self->base;
    else
        free(self);
    return status;
}
