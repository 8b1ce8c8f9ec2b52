#include "pairs/shortcut_pass.h"

#include "base/numbers.h"
#include "base/status.h"
#include "pairs/fill.h"
#include "pairs/holes.h"
#include "pairs/laps.h"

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
    lap_rows laps;
    size_t settled, bounded;
    double settled_cells, pruned_cells; /* of one strand */
    double spared_cells;                /* of all strands, that no engine is asked for */
} pass_thread;

typedef struct shortcut_pass {
    const call *owner;
    const pair_list *list;
    shortcut_tools *tools;
    shortcut_setting setting;
    size_t thread_count, per_task;
    pass_thread *threads;
    holed_pairs *holed;
    int32_t *least_scores;
    shared_target *shared; /* for each target, or NULL */
    arena memory;
} shortcut_pass;

/* An index is built by one thread while the others wait, so it must cost little beside the fill. */
static adiag_status share_targets(shortcut_pass *self, double fill_time, adiag_error *error)
{
    const adiag_batch *batch = &self->owner->batch;
    if (self->list->sliced || self->list->count / PAIRS_TO_SHARE < batch->target_count)
        return ADIAG_OK;
    size_t letters = 0, bytes = 0;
    for (size_t query = 0; query < batch->query_count; query++)
        letters += batch->queries[query].length;
    shared_target *shared = arena_take(&self->memory, batch->target_count, sizeof *shared, error);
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
        (time > 4 * WASTED_SHARE * fill_time && !self->setting.forced.method))
        return ADIAG_OK;
    self->shared = shared;
    self->setting.budget -= bytes / self->thread_count;
    return ADIAG_OK;
}

static adiag_status keep_holed_pair(shortcut_pass *self, int worker, size_t index,
                                    size_t first_hole, shortcut_result *result, adiag_error *error)
{
    const shortcut_space *space = &self->tools->spaces[worker];
    holed_pairs *holed = &self->holed[worker];
    TRY(cigar_keep(&self->threads[worker].partial, &result->found, error));
    TRY(RESERVE(holed->pairs, holed->count + 1, error));
    holed->pairs.at[holed->count++] = (holed_pair){index, first_hole, *result};
    for (size_t at = first_hole; at < space->hole_count; at++)
        self->threads[worker].spared_cells -= (double)space->holes.at[at].m * space->holes.at[at].n;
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
        list->least_scores ? list->least_scores[index] : ANY_SCORE};
}

static adiag_status try_pair(shortcut_pass *self, int worker, size_t index, adiag_error *error)
{
    pass_thread *thread = &self->threads[worker];
    shortcut_space *space = &self->tools->spaces[worker];
    const shortcut_pair subject = pair_of(self, index);
    const size_t first_hole = space->hole_count;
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
    if (result.outcome == IN_SOME_LAP)
        return add_laps(&thread->laps, self->list, index, &result, error);
    if (result.outcome == HAS_HOLES)
        return keep_holed_pair(self, worker, index, first_hole, &result, error);
    TRY(cigar_keep(&thread->finished, &result.found, error));
    complete_row(self->list, index, result.reverse, &result.found);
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

/* Runs the pass, and leaves in the spaces only the holes and a little memory. */
static adiag_status run_pass(shortcut_pass *self, adiag_error *error)
{
    const pair_list *list = self->list;
    shortcut_space *spaces = self->tools->spaces;
    for (size_t at = 0; at < self->thread_count; at++) {
        self->threads[at] =
            (pass_thread){.finished.store = list->runs, .partial.store = &self->memory};
        self->holed[at] = (holed_pairs){0};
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
        self->holed[at].holes = spaces[at].holes.at;
        self->holed[at].hole_count = spaces[at].hole_count;
        self->tools->filled_cells += spaces[at].filled_cells;
        self->tools->skipped_cells +=
            fmax(self->threads[at].spared_cells - spaces[at].filled_cells, 0);
    }
    return status;
}

static adiag_status fill_the_rest(shortcut_pass *self, adiag_error *error)
{
    pair_list rest = *self->list;
    size_t bounded = 0;
    double pruned_cells = 0;
    for (const pass_thread *thread = self->threads; thread < self->threads + self->thread_count;
         thread++) {
        rest.count -= thread->settled;
        rest.cells -= thread->settled_cells;
        bounded += thread->bounded;
        pruned_cells += thread->pruned_cells;
    }
    if (rest.count == 0)
        return ADIAG_OK;
    rest.cells = fmax(rest.cells, 1);
    rest.pruned_share = fmin(pruned_cells / rest.cells, 1);
    rest.least_scores = bounded ? self->least_scores : NULL;
    if (rest.count == self->list->count)
        return fill_pairs(&rest, NULL, error);
    size_t *chosen = arena_take(&self->memory, rest.count, sizeof *chosen, error);
    if (!chosen)
        return ADIAG_ERROR_MEMORY;
    for (size_t index = 0, place = 0; place < rest.count; index++) {
        chosen[place] = index;
        self->least_scores[place] = self->least_scores[index];
        place += self->least_scores[index] != SETTLED;
    }
    return fill_pairs(&rest, chosen, error);
}

/* The shortcuts take a thread for each pair, where an engine may spread one pair over all. */
static double plan_pass(shortcut_pass *self)
{
    const pair_list *list = self->list;
    adiag_context *context = self->owner->context;
    const double cells = fmax(list->cells * (double)strands_in(list), 1),
                 count = (double)list->count;
    const double fill_time = 1e9 * context_fill_seconds(context, cells, count, list->runs);
    const double least_time = count * (ATTEMPT_TIME + SEED_TIME * sqrt(cells / count));
    const size_t threads = (size_t)context->options.threads;
    const size_t useful = (size_t)fmin(least_time / THREAD_TIME + 1, count);
    self->thread_count = MIN(threads, useful);
    self->per_task = self->thread_count < threads || threads == 1
                         ? DIVIDE_UP(list->count, self->thread_count)
                         : MIN(DIVIDE_UP(list->count, threads * TASKS_PER_THREAD), MOST_PER_TASK);
    self->setting.cell_time = fill_time * (double)self->thread_count / cells;
    self->setting.in_bits = edit_costs_of(&list->scoring->scheme).unit;
    self->setting.budget = context->budget / 4 * 3 / self->thread_count;
    return fill_time;
}

static adiag_status align_all(shortcut_pass *self, double fill_time, adiag_error *error)
{
    TRY(share_targets(self, fill_time, error));
    adiag_status status = run_pass(self, error);
    if (status == ADIAG_OK)
        status = fill_holes(self->list, self->holed, self->thread_count, error);
    for (size_t at = 0; at < self->thread_count; at++) {
        free(self->holed[at].pairs.at);
        shortcut_space_end(&self->tools->spaces[at]);
    }
    for (pass_thread *thread = self->threads; thread < self->threads + self->thread_count;
         thread++) {
        const pair_list laps = list_of_laps(&thread->laps, self->list);
        if (status == ADIAG_OK && laps.count)
            status = align_list(&laps, error);
        if (status == ADIAG_OK)
            take_best_laps(&thread->laps, self->list);
        lap_rows_free(&thread->laps);
    }
    return status == ADIAG_OK ? fill_the_rest(self, error) : status;
}

static shortcut_pass pass_over(const pair_list *list)
{
    const call *owner = list->owner;
    shortcut_pass self = {.owner = owner, .list = list, .tools = &owner->context->shortcuts};
    self.setting = (shortcut_setting){.scoring = list->scoring,
                                      .scheme = list->scoring->masks,
                                      .monitor = owner->monitor,
                                      .kernels = self.tools->kernels,
                                      .traced = list->runs,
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
                    result.pruned_cells >
                        0.5 * (double)subject.query.length * (double)subject.target.length);
    }
    shortcut_space_end(space);
    shortcut_space_trim(space, 0);
    *suit = settled > SAMPLED / 2;
    return status;
}

adiag_status align_list(const pair_list *list, adiag_error *error)
{
    if (!list->owner->context->shortcuts.kernels)
        return fill_pairs(list, NULL, error);
    shortcut_pass self = pass_over(list);
    const double fill_time = plan_pass(&self);
    const bool protein = list->scoring->alphabet.kind == ADIAG_ALPHABET_PROTEIN;
    const double quick = protein ? QUICK_PROTEIN_FILL_TIME : QUICK_FILL_TIME;
    bool suit = true;
    if (list->count >= MANY_PAIRS &&
        fill_time * (double)self.thread_count < quick * (double)list->count)
        TRY(try_sample(&self, &suit, error));
    if (!suit)
        return fill_pairs(list, NULL, error);
    const size_t thread_bytes = self.thread_count * (sizeof *self.threads + sizeof *self.holed);
    self.threads =
        arena_take(&self.memory, 1, thread_bytes + list->count * sizeof *self.least_scores, error);
    if (!self.threads)
        return ADIAG_ERROR_MEMORY;
    self.holed = (holed_pairs *)(self.threads + self.thread_count);
    self.least_scores = (int32_t *)(self.holed + self.thread_count);
    const adiag_status status = align_all(&self, fill_time, error);
    arena_free(&self.memory);
    return status;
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
    shortcut_pass self = pass_over(&list);
    (void)plan_pass(&self);
    return try_sample(&self, suit, error);
}
