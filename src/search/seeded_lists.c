/* Lists candidates by the seed-count bound, for the queries where that is cheaper than a fill. */
#include "base/status.h"
#include "search/listing.h"

enum { LISTS_PER_TASK = 1024, TRIAL_DIVISOR = 4 };

typedef struct seeded_lists {
    seed_rules rules;
    shortlists lists;
    seeded_aim aim;
    seeded_query *tasks; /* one for each list */
} seeded_lists;

static seed_plan cheaper(seed_plan one, seed_plan other)
{
    return !one.length || (other.length && other.time < one.time) ? other : one;
}

/* A sure plan finds all that is wanted. Where only the best is, a trial goes first, since what it
 * finds raises the least score. */
static seeded_query plan_task(const seeded_lists *self, const shortlist *list)
{
    const seed_rules *rules = &self->rules;
    const int32_t m = (int32_t)rules->owner->batch.queries[list->query].length;
    const bool first = list->floor == NOT_LISTED;
    seeded_query task = {.query = list->query, .lead = -1};
    task.plan = plan_seeds(rules, m, list->least);
    if (self->aim == AIM_RIVALS)
        return task;
    const seed_plan sure = cheaper(task.plan, plan_by_identity(rules, m, list->passing));
    const bool tries = self->aim == AIM_BEST_ROWS && !list->has_cutoff;
    const seed_plan trial = tries ? plan_trial(rules, m, list->floor) : (seed_plan){0};
    if (trial.length && trial.least > list->least &&
        (first || !sure.length || trial.time < sure.time / TRIAL_DIVISOR))
        task.plan = trial;
    else if (!(tries && first && task.plan.length))
        task.plan = sure;
    if (tries && first && task.plan.least != ANY_SCORE)
        task.lead = telling_lead(rules->owner);
    return task;
}

static adiag_status plan_tasks(void *shared, size_t task, int worker, adiag_error *error)
{
    (void)worker, (void)error;
    const seeded_lists *self = shared;
    const adiag_sequence *queries = self->rules.owner->batch.queries;
    const shortlist *last = NULL;
    for (size_t at = task * LISTS_PER_TASK;
         at < MIN((task + 1) * LISTS_PER_TASK, self->lists.count); at++) {
        const shortlist *list = self->lists.at[at];
        const bool alike = last && last->least == list->least && last->passing == list->passing &&
                           last->floor == list->floor && last->has_cutoff == list->has_cutoff &&
                           queries[last->query].length == queries[list->query].length;
        self->tasks[at] = alike ? self->tasks[at - 1] : plan_task(self, list);
        self->tasks[at].query = list->query;
        last = list;
    }
    return ADIAG_OK;
}

/* For several hits a target's regions are one candidate, and otherwise each is its own. */
static adiag_status make_lists(void *shared, size_t part, int worker, adiag_error *error)
{
    (void)worker;
    const seeded_lists *self = shared;
    const call *owner = self->rules.owner;
    const size_t first = part * LISTS_PER_TASK,
                 end = MIN(first + LISTS_PER_TASK, self->lists.count);
    size_t count = 0;
    for (seeded_query *task = self->tasks + first; task < self->tasks + end; task++) {
        merge_regions(owner, task);
        count += task->regions.count;
    }
    candidate *next = arena_take(self->lists.memory, count, sizeof *next, error);
    target_region *region = arena_take(self->lists.memory, count, sizeof *region, error);
    if (!next || !region)
        return ADIAG_ERROR_MEMORY;
    for (size_t at = first; at < end; at++) {
        const seeded_query *task = &self->tasks[at];
        if (!task->plan.length)
            continue;
        /* A pair's best alignment alone counts there, and it may be one that fails the identity. */
        const bool whole_pairs = task->plan.least == ANY_SCORE && !has_several_hits(owner);
        candidate *const start = next;
        for (const seeded_region *found = task->regions.at;
             found < task->regions.at + task->regions.count; found++) {
            if (next == start || next[-1].target != found->target ||
                !(whole_pairs || has_several_hits(owner)))
                *next++ = (candidate){found->target, region, .bound = found->bound};
            next[-1].region_count += !whole_pairs;
            next[-1].bound = MAX(next[-1].bound, found->bound);
            *region++ = found->region;
        }
        if (next - start > 1)
            qsort(start, (size_t)(next - start), sizeof *start, by_bound);
        const int32_t least = task->plan.least;
        set_candidates(self->lists.at[at], start, (size_t)(next - start), least,
                       least == ANY_SCORE ? NOT_LISTED : least);
    }
    return ADIAG_OK;
}

/* Counts a query's cells as done the first time that it is listed. */
static adiag_status keep_unlisted(const seeded_lists *self, shortlists *lists, adiag_error *error)
{
    const call *owner = self->rules.owner;
    double letters = 0;
    size_t left = 0;
    for (size_t at = 0; at < lists->count; at++) {
        shortlist *list = lists->at[at];
        if (!self->tasks[at].plan.length) {
            lists->at[left++] = list;
            owner->context->usage.seeded_queries -= list->seeded;
        } else if (!list->seeded) {
            letters += (double)owner->batch.queries[list->query].length;
            owner->context->usage.seeded_queries++;
        }
        list->seeded = self->tasks[at].plan.length;
        list->had_regions |= list->seeded;
    }
    lists->count = left;
    return count_as_skipped(owner, letters * self->rules.text_letters / (owner->triangle ? 2 : 1),
                            error);
}

adiag_status list_by_seeds(const call *owner, adiag_index *index, shortlists *lists, seeded_aim aim,
                           adiag_error *error)
{
    seeded_lists self = {.lists = *lists, .aim = aim};
    if (owner->scoring->values.alphabet != ADIAG_ALPHABET_DNA || owner->batch.pairs ||
        !owner->context->shortcuts.kernels || owner->options.hits == ADIAG_HITS_SPLIT ||
        owner->options.strand == ADIAG_STRAND_AUTO || owner->options.sites)
        return ADIAG_OK;
    if (divides_query(owner) && aim != AIM_RIVALS)
        return list_by_seeds_of_targets(owner, lists, error);
    if (!seed_rules_init(&self.rules, owner))
        return ADIAG_OK;
    FREED_BY(seeded_queries_free) seeded_queries tasks = {0};
    TRY(RESERVE(tasks, lists->count, error));
    self.tasks = tasks.at;
    double letters = 0;
    for (size_t at = 0; at < lists->count; at++)
        letters += (double)owner->batch.queries[lists->at[at]->query].length;
    choose_index(&self.rules, index, letters);
    const size_t parts = DIVIDE_UP(lists->count, LISTS_PER_TASK);
    TRY(workers_run(owner->context->pool, parts, plan_tasks, &self, error));
    tasks.count = lists->count;
    size_t trials = 0;
    for (size_t at = 0; at < lists->count; at++)
        trials += tasks.at[at].plan.least > lists->at[at]->least;
    const bool guessing = self.rules.edits_per_letter < 0 && 2 * trials > lists->count;
    TRY(search_seeds(&self.rules, index, tasks, guessing, error));
    TRY(workers_run(owner->context->pool, parts, make_lists, &self, error));
    return keep_unlisted(&self, lists, error);
}
