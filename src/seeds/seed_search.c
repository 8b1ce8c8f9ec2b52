#include "seeds/seed_search.h"

#include "base/status.h"

#include <stdlib.h>

enum {
    BUDGET_DIVISOR = 2,
    LONGEST_TEXT = 1 << 30,
    /* Few queries have at most so many letters, and their words a table of at most this length. */
    FEW_LETTERS = 1 << 18,
    LONGEST_WANTED_WORD = 11,
    LETTERS_PER_TASK = 1 << 14
};
/* Nanoseconds for a letter of the targets, and the share of the gain that they may take. */
static const double index_time = 8, scan_time = 3;
static const double sure_share = 0.7, guessed_share = 0.2;

typedef struct seed_pass {
    const seed_rules *rules;
    adiag_index *index;
    seeded_query *tasks;
    size_t count, per_task;
    seed_counter *counters; /* for each thread */
    uint32_t reach;         /* the most target letters in an alignment that a plan must find */
    size_t target, start;   /* where the next part begins */
} seed_pass;

static size_t part_letters(const call *owner)
{
    const size_t forced = owner->context->shortcuts.forced.part_letters;
    return forced ? forced
                  : MIN(owner->context->budget / BUDGET_DIVISOR / INDEX_BYTES_PER_LETTER,
                        LONGEST_TEXT);
}

static bool is_built_for(const adiag_index *index, const call *owner)
{
    return index->targets == owner->batch.targets &&
           index->target_count == owner->batch.target_count;
}

void seeded_queries_free(seeded_queries *self)
{
    for (size_t at = 0; at < self->count; at++)
        free(self->at[at].regions.at);
    free(self->at);
}

void choose_index(seed_rules *rules, const adiag_index *index, double query_letters)
{
    const call *owner = rules->owner;
    rules->word_length = word_length_for(fmin(owner->target_letters, (double)part_letters(owner)));
    rules->few_queries = !is_built_for(index, owner) && query_letters < FEW_LETTERS &&
                         index->forgone_time < index_time * owner->target_letters;
    if (rules->few_queries)
        rules->word_length = MIN(rules->word_length, LONGEST_WANTED_WORD);
}

static size_t indexed_length(const call *owner, size_t target, size_t lap)
{
    const size_t length = owner->batch.targets[target].length;
    return length + (is_circle(owner, target) ? MIN(length, lap) : 0);
}

/* Parts overlap by the reach, so that each alignment lies whole in one. */
static adiag_status list_segments(seed_pass *self, adiag_index *words, adiag_error *error)
{
    const call *owner = self->rules->owner;
    const size_t most = MAX(part_letters(owner), 2 * (size_t)self->reach);
    words->word_length = self->rules->word_length;
    for (; self->target < owner->batch.target_count; self->target++, self->start = 0) {
        const size_t left = indexed_length(owner, self->target, self->reach) - self->start;
        const size_t length = MIN(left, most - words->text_length);
        if (length < left && words->text_length)
            break;
        const text_segment next = {self->target, (uint32_t)self->start, (uint32_t)length,
                                   words->text_length};
        if (length)
            TRY(APPEND(words->segments, next, error));
        words->text_length += (uint32_t)length;
        if (length < left) {
            self->start += length - self->reach;
            break;
        }
    }
    return ADIAG_OK;
}

static adiag_status count_some(void *shared, size_t task, int worker, adiag_error *error)
{
    const seed_pass *self = shared;
    for (size_t at = task * self->per_task; at < MIN((task + 1) * self->per_task, self->count);
         at++) {
        if (self->index->has_bad_letter) /* which an engine then reports */
            self->tasks[at].plan.length = 0;
        if (self->tasks[at].plan.length)
            TRY(count_seeds(&self->counters[worker], self->rules, self->index, &self->tasks[at],
                            error));
    }
    return monitor_advance(self->rules->owner->monitor, 0, error);
}

static adiag_status count_all(seed_pass *self, adiag_error *error)
{
    return workers_run(self->rules->owner->context->pool, DIVIDE_UP(self->count, self->per_task),
                       count_some, self, error);
}

/* Whether a kept index has the circles that this call has. */
static bool has_same_laps(const adiag_index *index, const call *owner, uint32_t reach)
{
    if (!has_circles(owner) && index->text_length == owner->target_letters)
        return true;
    bool same = index->lap >= reach;
    for (size_t at = 0; same && at < index->segments.count; at++) {
        const text_segment *segment = &index->segments.at[at];
        same = segment->length == indexed_length(owner, segment->target, index->lap);
    }
    return same;
}

static adiag_status count_in_parts(seed_pass *self, const uint64_t *wanted, adiag_error *error)
{
    const call *owner = self->rules->owner;
    adiag_index *index = self->index;
    for (bool first = true; self->target < owner->batch.target_count; first = false) {
        index_clear(index);
        TRY(list_segments(self, index, error));
        if (index->text_length == 0)
            continue;
        TRY(index_build(index, owner, wanted, error));
        TRY(count_all(self, error));
        if (first && !wanted && self->target == owner->batch.target_count) {
            index->targets = owner->batch.targets;
            index->target_count = owner->batch.target_count;
            index->lap = self->reach;
            return ADIAG_OK;
        }
    }
    index_clear(index);
    return ADIAG_OK;
}

static adiag_status count_with_index(seed_pass *self, adiag_error *error)
{
    const seed_rules *rules = self->rules;
    if (is_built_for(self->index, rules->owner) && self->index->word_length == rules->word_length &&
        has_same_laps(self->index, rules->owner, self->reach))
        return count_all(self, error);
    if (!rules->few_queries)
        return count_in_parts(self, NULL, error);
    uint64_t *wanted =
        allocate_zeroed((size_t)1 << 2 * rules->word_length >> 6, sizeof *wanted, error);
    adiag_status status = wanted ? ADIAG_OK : ADIAG_ERROR_MEMORY;
    for (size_t at = 0; status == ADIAG_OK && at < self->count; at++)
        if (self->tasks[at].plan.length)
            status = mark_seeds(self->counters, rules, &self->tasks[at], wanted, error);
    if (status == ADIAG_OK)
        status = count_in_parts(self, wanted, error);
    free(wanted);
    return status;
}

/* Returns the time that the plans are to save. The reach is rounded up, so that a kept index serves
 * longer queries too. */
static double survey_tasks(seed_pass *self)
{
    const seed_rules *rules = self->rules;
    double gain = 0, letters = 1;
    self->reach = 1;
    for (const seeded_query *task = self->tasks; task < self->tasks + self->count; task++) {
        const int32_t m = (int32_t)rules->owner->batch.queries[task->query].length;
        if (!task->plan.length)
            continue;
        gain += fill_time_of(rules, m) - task->plan.time;
        letters += m;
        while (self->reach < (uint32_t)(m + widest_band(rules, task->plan, m)))
            self->reach *= 2;
    }
    self->per_task = (size_t)(LETTERS_PER_TASK * (double)self->count / letters) + 1;
    return gain;
}

adiag_status search_seeds(const seed_rules *rules, adiag_index *index, seeded_queries tasks,
                          bool guessing, adiag_error *error)
{
    const call *owner = rules->owner;
    seed_pass self = {rules, index, .tasks = tasks.at, .count = tasks.count};
    const double gain = survey_tasks(&self) * (guessing ? guessed_share : sure_share);
    const double cost = is_built_for(index, owner)
                            ? 0
                            : (rules->few_queries ? scan_time : index_time) * owner->target_letters;
    const bool repays =
        gain > 0 &&
        (gain > cost || index->forgone_time > 2 * cost + index_time * owner->target_letters ||
         owner->context->shortcuts.forced.seed_count);
    index->forgone_time += fmin(gain, cost);
    for (size_t at = 0; !repays && at < tasks.count; at++)
        tasks.at[at].plan.length = 0;
    if (!repays)
        return ADIAG_OK;
    const size_t threads = (size_t)owner->context->options.threads;
    self.counters = allocate_zeroed(threads, sizeof *self.counters, error);
    if (!self.counters)
        return ADIAG_ERROR_MEMORY;
    const adiag_status status = count_with_index(&self, error);
    for (seed_counter *counter = self.counters; counter < self.counters + threads; counter++) {
        owner->context->usage.seed_hits += counter->looked_up;
        owner->context->usage.counted_regions += counter->counted;
        owner->context->usage.chained_regions += counter->chained;
        seed_counter_free(counter);
    }
    free(self.counters);
    return status;
}

static int by_place(const void *left, const void *right)
{
    const seeded_region *one = left, *other = right;
    if (one->target != other->target)
        return one->target < other->target ? -1 : 1;
    if (one->region.reverse != other->region.reverse)
        return one->region.reverse - other->region.reverse;
    return (one->region.start > other->region.start) - (one->region.start < other->region.start);
}

void merge_regions(const call *owner, seeded_query *task)
{
    const bool sliced = has_places(&owner->scoring->scheme);
    seeded_region *all = task->regions.at;
    task->regions.count = task->plan.length ? task->regions.count : 0;
    if (task->regions.count > 1)
        qsort(all, task->regions.count, sizeof *all, by_place);
    size_t kept = 0;
    for (size_t at = 0; at < task->regions.count; at++) {
        seeded_region next = all[at], *last = &all[kept ? kept - 1 : 0];
        if (next.region.start >= owner->batch.targets[next.target].length ||
            (owner->triangle && next.target <= task->query))
            continue;
        next.region.start = sliced ? next.region.start : 0;
        next.region.end =
            MIN(sliced ? next.region.end : UINT32_MAX, target_slice(owner, next.target).length);
        if (!kept || last->target != next.target || last->region.reverse != next.region.reverse ||
            last->region.end <= next.region.start) {
            all[kept++] = next;
            continue;
        }
        last->region.end = MAX(last->region.end, next.region.end);
        last->region.lowest = MIN(last->region.lowest, next.region.lowest);
        last->region.highest = MAX(last->region.highest, next.region.highest);
        last->bound = MAX(last->bound, next.bound);
    }
    task->regions.count = kept;
}

adiag_status count_as_skipped(const call *owner, double cells, adiag_error *error)
{
    owner->context->shortcuts.skipped_cells += floor(cells);
    owner->context->requested_cells -= floor(cells);
    return monitor_advance(owner->monitor, (uint64_t)cells, error);
}
