/* The seed count the other way round, for an assembly against a database of genes: the queries are
 * indexed, and each target, which must be covered, is cut into seeds. */
#include "base/status.h"
#include "search/listing.h"

/* The same pairs with their sides swapped, which changes neither an identity nor its edits. */
static call swapped(const call *owner)
{
    call other = *owner;
    other.batch.queries = owner->batch.targets;
    other.batch.query_count = owner->batch.target_count;
    other.batch.targets = owner->batch.queries;
    other.batch.target_count = owner->batch.query_count;
    other.filter.min_coverage = owner->filter.min_target_coverage;
    other.target_letters = 0;
    for (size_t at = 0; at < other.batch.target_count; at++)
        other.target_letters += (double)other.batch.targets[at].length;
    return other;
}

/* Deals a target's regions out to the queries. Without seeds it is a candidate of all. */
static void deal_regions(shortlists lists, const seeded_query *task, target_region *regions)
{
    const candidate whole = {task->query, .bound = NO_BOUND};
    for (size_t query = 0; !task->plan.length && query < lists.count; query++)
        lists.at[query]->at[lists.at[query]->count++] = whole;
    for (size_t at = 0; at < task->regions.count; at++) {
        shortlist *list = lists.at[task->regions.at[at].target];
        if (at == 0 || task->regions.at[at - 1].target != task->regions.at[at].target)
            list->at[list->count++] = (candidate){task->query, regions + at, .bound = NO_BOUND};
        list->at[list->count - 1].region_count++;
        regions[at] = task->regions.at[at].region;
    }
}

/* Each list gets room for every target without seeds, and for every region in its query. */
static adiag_status deal_all(shortlists lists, seeded_queries tasks, size_t unseeded,
                             adiag_error *error)
{
    size_t count = 0;
    for (const seeded_query *task = tasks.at; task < tasks.at + tasks.count; task++)
        for (size_t at = 0; at < task->regions.count; at++, count++)
            lists.at[task->regions.at[at].target]->count++;
    candidate *next = NULL;
    target_region *regions = NULL;
    TRY(TAKE(lists.memory, next, count + unseeded * lists.count, error));
    TRY(TAKE(lists.memory, regions, count, error));
    for (size_t at = 0; at < lists.count; at++) {
        const size_t room = lists.at[at]->count + unseeded;
        set_candidates(lists.at[at], next, 0, ANY_SCORE, NOT_LISTED);
        next += room;
    }
    for (size_t at = 0; at < tasks.count; regions += tasks.at[at++].regions.count)
        deal_regions(lists, &tasks.at[at], regions);
    return ADIAG_OK;
}

adiag_status list_by_seeds_of_targets(const call *owner, shortlists *lists, adiag_error *error)
{
    const call other = swapped(owner);
    seed_rules rules;
    if (lists->count != owner->batch.query_count || owner->triangle || has_circles(owner) ||
        !seed_rules_init(&rules, &other))
        return ADIAG_OK;
    FREED_BY(index_clear) adiag_index index = {0};
    FREED_BY(seeded_queries_free) seeded_queries tasks = {0};
    choose_index(&rules, &index, owner->target_letters);
    for (size_t at = 0; at < other.batch.query_count; at++) {
        const seed_plan plan = plan_by_identity(&rules, (int32_t)other.batch.queries[at].length, 0);
        TRY(APPEND(tasks, ((seeded_query){at, plan, .lead = -1}), error));
    }
    TRY(search_seeds(&rules, &index, tasks, false, error));
    size_t seeded = 0;
    double letters = 0;
    for (seeded_query *task = tasks.at; task < tasks.at + tasks.count; task++) {
        /* One axis serves both strands, so their regions are joined too. */
        for (size_t at = 0; at < task->regions.count; at++)
            task->regions.at[at].region.reverse = false;
        merge_regions(&other, task);
        seeded += task->plan.length > 0;
        letters += task->plan.length ? (double)other.batch.queries[task->query].length : 0;
    }
    if (2 * seeded <= tasks.count)
        return ADIAG_OK;
    TRY(deal_all(*lists, tasks, tasks.count - seeded, error));
    lists->count = 0;
    owner->context->usage.seeded_queries += (double)seeded;
    return count_as_skipped(&other, letters * rules.text_letters, error);
}
