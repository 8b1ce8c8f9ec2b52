/* The seed count the other way round, for an assembly against a database of genes: the queries are
 * indexed, and each target, which must be covered, is cut into seeds. */
#include "base/status.h"
#include "search/listing.h"
#include "seeds/seed_search.h"

#include <stdlib.h>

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

/* One axis serves both strands, so their regions are joined too. */
static void join_strands(const call *other, seeded_query *task)
{
    task->count = task->plan.length ? task->count : 0;
    for (size_t at = 0; at < task->count; at++)
        task->regions.at[at].region.reverse = false;
    merge_regions(other, task);
}

/* Deals a target's regions out to the queries. Without seeds it is a candidate of all. */
static void deal_regions(shortlists lists, const seeded_query *task, target_region *regions)
{
    const candidate whole = {task->query, .bound = NO_BOUND};
    for (size_t query = 0; !task->plan.length && query < lists.count; query++)
        lists.at[query]->at[lists.at[query]->count++] = whole;
    for (size_t at = 0; at < task->count; at++) {
        shortlist *list = lists.at[task->regions.at[at].target];
        if (at == 0 || task->regions.at[at - 1].target != task->regions.at[at].target)
            list->at[list->count++] = (candidate){task->query, regions + at, .bound = NO_BOUND};
        list->at[list->count - 1].region_count++;
        regions[at] = task->regions.at[at].region;
    }
}

static adiag_status seed_and_list(const call *other, const seed_rules *rules, adiag_index *index,
                                  seeded_query *tasks, shortlists *lists, adiag_error *error)
{
    const size_t count = other->batch.query_count;
    for (size_t at = 0; at < count; at++)
        tasks[at] = (seeded_query){
            .query = at,
            .plan = plan_by_identity(rules, (int32_t)other->batch.queries[at].length, 0),
            .lead = -1};
    TRY(search_seeds(rules, index, tasks, count, false, error));
    size_t region_count = 0, seeded = 0;
    double letters = 0;
    for (size_t at = 0; at < count; at++) {
        join_strands(other, &tasks[at]);
        region_count += tasks[at].count;
        seeded += tasks[at].plan.length > 0;
        letters += tasks[at].plan.length ? (double)other->batch.queries[at].length : 0;
    }
    if (2 * seeded <= count)
        return ADIAG_OK;
    const size_t most = region_count + (count - seeded) * lists->count;
    candidate *next = arena_take(lists->memory, most, sizeof *next, error);
    target_region *regions = arena_take(lists->memory, region_count, sizeof *regions, error);
    if (!next || !regions)
        return ADIAG_ERROR_MEMORY;
    /* Each list gets room for a candidate from every region that lies in its query. */
    for (const seeded_query *task = tasks; task < tasks + count; task++)
        for (size_t at = 0; at < task->count; at++)
            lists->at[task->regions.at[at].target]->count++;
    for (size_t at = 0; at < lists->count; at++) {
        const size_t room = lists->at[at]->count + count - seeded;
        set_candidates(lists->at[at], next, 0, ANY_SCORE, NOT_LISTED);
        next += room;
    }
    for (size_t at = 0; at < count; regions += tasks[at++].count)
        deal_regions(*lists, &tasks[at], regions);
    lists->count = 0;
    other->context->usage.seeded_queries += (double)seeded;
    return count_as_skipped(other, letters * rules->text_letters, error);
}

adiag_status list_by_seeds_of_targets(const call *owner, shortlists *lists, adiag_error *error)
{
    const call other = swapped(owner);
    seed_rules rules;
    if (lists->count != owner->batch.query_count || owner->triangle || has_circles(owner) ||
        !seed_rules_init(&rules, &other))
        return ADIAG_OK;
    adiag_index index = {0};
    choose_index(&rules, &index, owner->target_letters);
    seeded_query *tasks = allocate_zeroed(other.batch.query_count, sizeof *tasks, error);
    const adiag_status status =
        tasks ? seed_and_list(&other, &rules, &index, tasks, lists, error) : ADIAG_ERROR_MEMORY;
    for (size_t at = 0; tasks && at < other.batch.query_count; at++)
        free(tasks[at].regions.at);
    free(tasks);
    index_clear(&index);
    return status;
}
