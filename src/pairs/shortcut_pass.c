/* Tries the shortcuts on a list of pairs, on all threads. */
#include "base/numbers.h"
#include "base/status.h"
#include "pairs/stages.h"

#include <stdlib.h>

enum {
    SAMPLED = 8, /* pairs */
    FEW_PAIRS = 4,
    MANY_PAIRS = 2048,
    /* For a pair, below which even passing over it costs a share that counts. Proteins seldom
     * repay the pass. */
    QUICK_FILL_TIME = 2000,
    QUICK_PROTEIN_FILL_TIME = 8000,
    MOST_PER_TASK = 4096,
    TASKS_PER_THREAD = 32,
    PAIRS_TO_SHARE = 8,  /* with one target, from which an index of it is quicker than scans */
    KEPT_DIVISOR = 32,   /* the share of the budget that the spaces keep while engines run */
    THREAD_TIME = 30000, /* the least work that repays a thread's waking */
    SETTLED = INT32_MAX  /* in place of a least score: the pair needs no fill of its own */
};

typedef struct pass_thread {
    _Alignas(64) cigar_pool finished;
    cigar_pool partial;
    size_t settled, bounded;
    double settled_cells, pruned_cells; /* of one strand */
    double spared_cells;                /* of all strands, that no engine is asked for */
} pass_thread;

typedef struct shortcut_pass {
    const call *owner;
    const pair_list *list;
    shortcut_tools *tools;
    shortcut_setting setting;
    double fill_time; /* that the engines would take over the list, in nanoseconds */
    size_t thread_count, per_task;
    pass_thread *threads;
    int32_t *least_scores;
    shared_target *shared; /* for each target, or NULL */
    leftovers *left;
} shortcut_pass;

/* An index is built by one thread while the others wait, so it must cost little beside the fill. */
static adiag_status share_targets(shortcut_pass *self, adiag_error *error)
{
    const adiag_batch *batch = &self->owner->batch;
    if (self->list->sliced || self->list->count / PAIRS_TO_SHARE < batch->target_count)
        return ADIAG_OK;
    size_t letters = 0, bytes = 0;
    for (size_t query = 0; query < batch->query_count; query++)
        letters += batch->queries[query].length;
    shared_target *shared =
        arena_take(self->left->memory, batch->target_count, sizeof *shared, error);
    if (!shared)
        return ADIAG_ERROR_MEMORY;
    double time = 0;
    for (size_t at = 0; at < batch->target_count; at++) {
        const size_t length = target_slice(self->owner, at).length;
        shared[at] = shared_target_for(&self->setting, batch, letters, length);
        time += SCAN_TIME * (double)length + INDEX_TIME * shared[at].words;
        bytes += sizeof *shared + shared[at].bytes;
    }
    time /= (double)MIN(self->thread_count, batch->target_count);
    if (bytes > self->owner->context->budget / 2 ||
        (time > 4 * WASTED_SHARE * self->fill_time && !self->setting.forced.method))
        return ADIAG_OK;
    self->shared = shared;
    self->setting.budget -= bytes / self->thread_count;
    return ADIAG_OK;
}

static adiag_status keep_narrowed(shortcut_pass *self, int worker, size_t index,
                                  shortcut_result result, adiag_error *error)
{
    const shortcut_space *space = &self->tools->spaces[worker];
    pass_thread *thread = &self->threads[worker];
    const bool holed = result.outcome == HAS_HOLES;
    TRY(cigar_keep(&thread->partial, &result.found, error));
    narrowed_pair *kept =
        arena_take(self->left->memory, 1, sizeof *kept + space->holes.count * sizeof(hole), error);
    if (!kept)
        return ADIAG_ERROR_MEMORY;
    *kept = (narrowed_pair){NULL, index, result, holed ? space->holes.count : 0};
    kept->next = __atomic_exchange_n(holed ? &self->left->holed : &self->left->lapped, kept,
                                     __ATOMIC_RELAXED);
    for (size_t at = 0; at < kept->hole_count; at++) {
        kept->holes[at] = space->holes.at[at];
        thread->spared_cells -= (double)kept->holes[at].m * kept->holes[at].n;
    }
    return ADIAG_OK;
}

static shortcut_pair pair_of(const shortcut_pass *self, size_t index)
{
    const pair_list *list = self->list;
    const slice_pair both = slices_at(list, index);
    return (shortcut_pair){
        both.query,
        both.target,
        self->shared ? &self->shared[both.target.whole - self->owner->batch.targets] : NULL,
        strands_in(list) == 2,
        may_turn(list),
        least_score_at(list, index)};
}

static adiag_status try_pair(shortcut_pass *self, int worker, size_t index, adiag_error *error)
{
    pass_thread *thread = &self->threads[worker];
    shortcut_space *space = &self->tools->spaces[worker];
    const shortcut_pair subject = pair_of(self, index);
    space->holes.count = 0;
    shortcut_result result;
    TRY(try_shortcuts(space, &subject, &result, error));
    if (result.outcome == LEFT_TO_FILL) {
        self->least_scores[index] = MIN(result.found.score, SETTLED - 1);
        thread->bounded += result.found.score != ANY_SCORE;
        thread->pruned_cells += result.pruned_cells;
        return ADIAG_OK;
    }
    self->least_scores[index] = SETTLED;
    thread->settled++;
    const double cells = (double)subject.query.length * (double)subject.target.length;
    thread->settled_cells += cells;
    thread->spared_cells += cells * (double)strands_in(self->list);
    if (result.outcome == HAS_HOLES || result.outcome == IN_SOME_LAP)
        return keep_narrowed(self, worker, index, result, error);
    TRY(cigar_keep(&thread->finished, &result.found, error));
    complete_row(self->list, index, result.reverse, result.found);
    return ADIAG_OK;
}

static adiag_status try_pairs(void *shared, size_t task, int worker, adiag_error *error)
{
    shortcut_pass *self = shared;
    const pass_thread *thread = &self->threads[worker];
    const shortcut_space *space = &self->tools->spaces[worker];
    const size_t end = MIN((task + 1) * self->per_task, self->list->count);
    for (size_t index = task * self->per_task; index < end;) {
        const double spared = thread->spared_cells, until = space->time + POLL_TIME;
        for (; index < end && space->time < until; index++)
            TRY(try_pair(self, worker, index, error));
        TRY(monitor_advance(self->setting.monitor, (uint64_t)(thread->spared_cells - spared),
                            error));
    }
    return ADIAG_OK;
}

/* Runs the pass, and leaves in the spaces only a little memory. */
static adiag_status run_pass(shortcut_pass *self, adiag_error *error)
{
    const pair_list *list = self->list;
    shortcut_space *spaces = self->tools->spaces;
    for (size_t at = 0; at < self->thread_count; at++) {
        self->threads[at] =
            (pass_thread){.finished.store = runs_of(list), .partial.store = self->left->memory};
        shortcut_space_begin(&spaces[at], &self->setting);
    }
    const uint64_t done = self->setting.monitor->done;
    const adiag_status status = workers_run(
        self->owner->context->pool, DIVIDE_UP(list->count, self->per_task), try_pairs, self, error);
    self->owner->context->requested_cells -= (double)(self->setting.monitor->done - done);
    for (size_t at = 0; self->shared && at < self->owner->batch.target_count; at++)
        free(self->shared[at].memory.data);
    for (size_t at = 0; at < self->thread_count; at++) {
        shortcut_space_trim(&spaces[at], self->owner->context->budget / KEPT_DIVISOR /
                                             (size_t)self->owner->context->options.threads);
        self->tools->filled_cells += spaces[at].filled_cells;
        self->tools->skipped_cells +=
            fmax(self->threads[at].spared_cells - spaces[at].filled_cells, 0);
    }
    return status;
}

static adiag_status list_the_rest(shortcut_pass *self, adiag_error *error)
{
    pair_list *rest = &self->left->rest;
    size_t bounded = 0;
    double pruned_cells = 0;
    for (const pass_thread *thread = self->threads; thread < self->threads + self->thread_count;
         thread++) {
        rest->count -= thread->settled;
        rest->cells -= thread->settled_cells;
        bounded += thread->bounded;
        pruned_cells += thread->pruned_cells;
    }
    rest->cells = fmax(rest->cells, 1);
    rest->pruned_share = fmin(pruned_cells / rest->cells, 1);
    rest->least_scores = bounded ? self->least_scores : NULL;
    if (rest->count == 0 || rest->count == self->list->count)
        return ADIAG_OK;
    TRY(TAKE(self->left->memory, self->left->chosen, rest->count, error));
    for (size_t index = 0, place = 0; place < rest->count; index++) {
        self->left->chosen[place] = index;
        self->least_scores[place] = self->least_scores[index];
        place += self->least_scores[index] != SETTLED;
    }
    return ADIAG_OK;
}

/* The shortcuts take a thread for each pair, where an engine may spread one pair over all. */
static shortcut_pass plan_pass(const pair_list *list)
{
    adiag_context *context = list->owner->context;
    const double cells = fmax(list->cells * (double)strands_in(list), 1),
                 count = (double)list->count;
    const double fill_time = 1e9 * context_fill_seconds(context, cells, count, list->keeper);
    const double least_time = count * (ATTEMPT_TIME + SEED_TIME * sqrt(cells / count));
    const size_t threads = (size_t)context->options.threads;
    const size_t useful = (size_t)fmin(least_time / THREAD_TIME + 1, count);
    shortcut_pass self = {list->owner, list, &context->shortcuts, .fill_time = fill_time,
                          .thread_count = MAX(MIN(threads, useful), 1)};
    self.per_task = self.thread_count < threads || threads == 1
                        ? DIVIDE_UP(list->count, self.thread_count)
                        : MIN(DIVIDE_UP(list->count, threads * TASKS_PER_THREAD), MOST_PER_TASK);
    self.setting = (shortcut_setting){.scoring = list->scoring,
                                      .scheme = list->scoring->masks,
                                      .kernels = self.tools->kernels,
                                      .monitor = list->owner->monitor,
                                      .cell_time = fill_time * (double)self.thread_count / cells,
                                      .in_bits = edit_costs_of(&list->scoring->scheme).unit,
                                      .budget = context->budget / 4 * 3 / self.thread_count,
                                      .traced = list->keeper,
                                      .one_lap = list->one_lap,
                                      .few_pairs = list->count <= FEW_PAIRS,
                                      .forced = self.tools->forced};
    return self;
}

/* Whether most of a few pairs, spread over the list by the golden ratio, are spared most cells at a
 * gain. */
static adiag_status try_sample(shortcut_pass *self, bool *suit, adiag_error *error)
{
    shortcut_space *space = self->tools->spaces;
    adiag_status status = ADIAG_OK;
    size_t settled = 0, tried = 0;
    for (; status == ADIAG_OK && tried < SAMPLED && tried - settled <= SAMPLED / 2; tried++) {
        const size_t index =
            (size_t)(fmod(0.618034 * (double)(tried + 1), 1) * (double)self->list->count);
        const shortcut_pair subject = pair_of(self, index);
        shortcut_result result = {0};
        shortcut_space_begin(space, &self->setting);
        space->allowance = 0;
        status = try_shortcuts(space, &subject, &result, error);
        settled += space->allowance > 0 &&
                   (result.outcome != LEFT_TO_FILL ||
                    result.pruned_cells > 0.5 * cells_in_slices(slices_at(self->list, index)));
    }
    shortcut_space_trim(space, 0);
    *suit = settled > SAMPLED / 2;
    return status;
}

adiag_status pass_shortcuts(const pair_list *list, leftovers *left, adiag_error *error)
{
    if (!list->owner->context->shortcuts.kernels)
        return ADIAG_OK;
    shortcut_pass self = plan_pass(list);
    const bool protein = list->scoring->alphabet.kind == ADIAG_ALPHABET_PROTEIN;
    const double quick = protein ? QUICK_PROTEIN_FILL_TIME : QUICK_FILL_TIME;
    bool suit = true;
    if (list->count >= MANY_PAIRS &&
        self.fill_time * (double)self.thread_count < quick * (double)list->count)
        TRY(try_sample(&self, &suit, error));
    if (!suit)
        return ADIAG_OK;
    self.left = left;
    const size_t bytes =
        self.thread_count * sizeof *self.threads + list->count * sizeof *self.least_scores;
    self.threads = arena_take(left->memory, 1, bytes, error);
    if (!self.threads)
        return ADIAG_ERROR_MEMORY;
    self.least_scores = (int32_t *)(self.threads + self.thread_count);
    TRY(share_targets(&self, error));
    TRY(run_pass(&self, error));
    return list_the_rest(&self, error);
}

adiag_status shortcuts_suit(const call *owner, bool *suit, adiag_error *error)
{
    const pair_list list = {.owner = owner,
                            .scoring = owner->scoring,
                            .count = owner->pair_count,
                            .cells = owner->cells};
    *suit = false;
    if (!owner->context->shortcuts.kernels || owner->scoring->alphabet.kind != ADIAG_ALPHABET_DNA ||
        list.count == 0)
        return ADIAG_OK;
    shortcut_pass self = plan_pass(&list);
    return try_sample(&self, suit, error);
}
