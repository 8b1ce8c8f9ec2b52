/* The search kernel scores most targets and the device selects among them. The few that are too
 * long for it, or all of them in a mode or scheme that it does not have, are aligned as pairs and
 * merged in on the host. */
#include "gpu/rank.h"

#include "base/numbers.h"
#include "base/sort.h"
#include "base/status.h"
#include "core/ranking.h"
#include "gpu/batch.h"
#include "gpu/search_plan.h"

#include <stdlib.h>

enum { MOST_PAIRS = 1 << 21, MOST_SCORES = 1 << 28, MOST_ROWS = 1 << 26 };

/* Below this share of its rows in use, as with a single query, pairs are faster. */
static const double LOWEST_FILL = 0.6;

/* Some of the queries against all the targets. */
typedef struct query_group {
    gpu_call *owner;
    ranking part;
    const sort_item *by_length; /* of the targets, longest first */
    size_t too_long;            /* the first so many of those */
    search_plan plan;
    arena memory;
} query_group;

static size_t search_slot_bytes(int32_t longest)
{
    return SEARCH_TARGETS * search_boundary_cells(longest) * 2 * sizeof(uint32_t);
}

/* The longest target that cannot overflow, hold up the launch by itself or crowd the memory. */
static double longest_searched(const query_group *self)
{
    const gpu_call *owner = self->owner;
    const search_plan *plan = &self->plan;
    if ((double)plan->letters < LOWEST_FILL * plan->tiles * 2 * SEARCH_GROUP * SEARCH_ROWS)
        return 0;
    double letters = 0;
    for (size_t at = 0; at < self->part.target_count; at++)
        letters += (double)self->by_length[at].key;
    const int blocks = card_warps(&owner->model) / (SEARCH_THREADS / WARP);
    const double fair_steps = letters / SEARCH_TARGETS * plan->tiles / blocks;
    const size_t fitting =
        device_available(owner->gpu) / 8 / search_slot_bytes(1) * search_boundary_cells(1);
    const double longest = fmin(1.5 * fair_steps / plan->tallest, (double)fitting);
    return plan->highest_score <= MAX_PACKED
               ? longest
               : fmin(longest, floor((double)MAX_PACKED / owner->scheme.highest));
}

static adiag_status send_search(query_group *self, search_arguments *to, adiag_error *error)
{
    const gpu_call *owner = self->owner;
    const ranking *part = &self->part;
    const search_plan *plan = &self->plan;
    *to = (search_arguments){owner->scheme, owner->codes,
                             .order_count = (uint32_t)(part->target_count - self->too_long),
                             .stack_pairs = plan->stack_pairs, .target_count = part->target_count};
    uint32_t *order = arena_take(&self->memory, to->order_count, sizeof *order, error);
    if (!order)
        return ADIAG_ERROR_MEMORY;
    for (size_t at = 0; at < to->order_count; at++)
        order[at] = self->by_length[self->too_long + at].index;
    const size_t score_bytes = part->query_count * part->target_count * sizeof *to->scores;
    TRY(gpu_call_put(owner, order, to->order_count * sizeof *order, (void *)&to->order, error));
    TRY(gpu_call_put(owner, part->targets, part->target_count * sizeof(span), (void *)&to->targets,
                     error));
    TRY(gpu_call_put(owner, plan->lanes, sizeof(search_lane) * SEARCH_GROUP * plan->tiles,
                     (void *)&to->lanes, error));
    TRY(gpu_call_put(owner, plan->first_tile, sizeof(uint32_t) * (plan->stack_pairs + 1),
                     (void *)&to->first_tile, error));
    TRY(gpu_call_allocate(owner, score_bytes, (void *)&to->scores, error));
    /* Targets that are not scored keep -1, below every local score. */
    return device_fill(owner->gpu, to->scores, 0xff, score_bytes, error);
}

static adiag_status select_hits(const query_group *self, const int32_t *scores, adiag_error *error)
{
    const ranking *part = &self->part;
    const size_t bytes = part->query_count * part->keep * sizeof(hit);
    select_arguments arguments = {scores, (uint32_t)part->target_count, (uint32_t)part->keep, NULL};
    TRY(gpu_call_allocate(self->owner, bytes, (void *)&arguments.hits, error));
    const launch what = {
        "the selection kernel", select_kernel(),     &arguments, (int)part->query_count,
        SELECT_THREADS,         SELECT_SHARED_BYTES, false};
    TRY(device_run(self->owner->gpu, &what, error));
    return device_download(self->owner->gpu, part->hits, arguments.hits, bytes, error);
}

static adiag_status search_and_select(query_group *self, adiag_error *error)
{
    search_arguments arguments;
    TRY(send_search(self, &arguments, error));
    const sort_item *searched = self->by_length + self->too_long;
    const size_t tasks =
        DIVIDE_UP((size_t)arguments.order_count, SEARCH_TARGETS) * arguments.stack_pairs;
    size_t *needs = arena_take(&self->memory, tasks, sizeof *needs, error);
    if (!needs)
        return ADIAG_ERROR_MEMORY;
    for (size_t task = 0; task < tasks; task++)
        needs[task] =
            search_slot_bytes((int32_t)searched[task / arguments.stack_pairs * SEARCH_TARGETS].key);
    uint64_t letters = 0;
    for (size_t at = 0; at < arguments.order_count; at++)
        letters += searched[at].key;
    launch what = {"the search kernel", search_kernel(), &arguments, .threads = SEARCH_THREADS,
                   .shared_bytes =
                       SEARCH_FIXED_BYTES + search_profile_bytes(arguments.scheme.padding)};
    TRY(gpu_call_run_in_slots(self->owner, &what, &arguments.slots, needs, tasks,
                              letters * self->plan.letters, error));
    return select_hits(self, arguments.scores, error);
}

static adiag_status score_pairs(void *owner, const pair *pairs, size_t count, path *paths,
                                adiag_error *error)
{
    const align_request wanted = {TASK_SCORE, pairs, .count = count, .paths = paths};
    return align_any_pairs(owner, &wanted, error);
}

static adiag_status rank_as_pairs(gpu_call *owner, const ranking *wanted, adiag_error *error)
{
    /* The host has the same budget as the device. */
    const pair_scorer scorer = {score_pairs, owner, NULL, device_available(owner->gpu) / 4,
                                MOST_PAIRS};
    return rank_by_scoring(&scorer, wanted, error);
}

/* Merges two lists in target order, leaving out the device's stand-ins for those it did not score.
 */
static size_t merge(const hit *selected, size_t selected_count, const hit *others,
                    size_t other_count, hit *merged)
{
    size_t count = 0;
    for (size_t from = 0, other = 0; from < selected_count || other < other_count;) {
        if (other < other_count &&
            (from == selected_count || others[other].target < selected[from].target))
            merged[count++] = others[other++];
        else if (selected[from++].score >= 0)
            merged[count++] = selected[from - 1];
    }
    return count;
}

static adiag_status add_too_long(query_group *self, adiag_error *error)
{
    const ranking *part = &self->part;
    const size_t count = self->too_long, keep = MIN(part->keep, count);
    sort_item *by_index = arena_take(&self->memory, count, sizeof *by_index, error);
    span *targets = arena_take(&self->memory, count, sizeof *targets, error);
    hit *others = arena_take(&self->memory, part->query_count * keep, sizeof *others, error);
    hit *merged = arena_take(&self->memory, part->keep + keep, sizeof *merged, error);
    if (!by_index || !targets || !others || !merged)
        return ADIAG_ERROR_MEMORY;
    for (size_t at = 0; at < count; at++)
        by_index[at] = (sort_item){~self->by_length[at].index, self->by_length[at].index};
    TRY(radix_sort(NULL, by_index, count, error));
    for (size_t at = 0; at < count; at++)
        targets[at] = part->targets[by_index[at].index];
    const ranking rest = {part->queries, part->query_count, targets, count, keep, others};
    TRY(rank_as_pairs(self->owner, &rest, error));
    for (size_t at = 0; at < part->query_count * keep; at++)
        others[at].target = by_index[others[at].target].index;
    for (size_t query = 0; query < part->query_count; query++) {
        hit *hits = part->hits + query * part->keep;
        keep_best(merged, merge(hits, part->keep, others + query * keep, keep, merged), part->keep,
                  hits);
    }
    return ADIAG_OK;
}

/* What a query takes on the device, beside what all of them share. */
static size_t query_bytes(const ranking *wanted, size_t query)
{
    const size_t lanes = (size_t)wanted->queries[query].length / SEARCH_ROWS + 1;
    return wanted->target_count * sizeof(int32_t) + wanted->keep * sizeof(hit) +
           2 * lanes * sizeof(search_lane);
}

/* The first queries that can be searched together; 0 if not even one can. */
static size_t count_searchable(const gpu_call *self, const ranking *wanted)
{
    if (!self->scheme.local || !fits_bytes(self->work->scheme))
        return 0;
    size_t bytes = wanted->target_count * (sizeof(span) + sizeof(uint32_t));
    size_t rows = 0;
    size_t count = 0;
    for (; count < MIN(wanted->query_count, SEARCH_MOST_QUERIES); count++) {
        bytes += query_bytes(wanted, count);
        rows += (size_t)wanted->queries[count].length;
        if (bytes > device_available(self->gpu) / 2 || rows > MOST_ROWS ||
            count * wanted->target_count > MOST_SCORES)
            break;
    }
    return count;
}

/* Ranks the first queries of the part, and cuts it to those. */
static adiag_status rank_group(query_group *self, adiag_error *error)
{
    ranking *part = &self->part;
    const size_t searchable = count_searchable(self->owner, part);
    part->query_count = searchable ? searchable : MIN(part->query_count, SEARCH_MOST_QUERIES);
    double longest = 0;
    if (searchable) {
        TRY(plan_search(self->owner->work, part->queries, searchable, &self->memory, &self->plan,
                        error));
        longest = longest_searched(self);
    }
    while (self->too_long < part->target_count &&
           (double)self->by_length[self->too_long].key > longest)
        self->too_long++;
    if (self->too_long == part->target_count)
        return rank_as_pairs(self->owner, part, error);
    const size_t mark = device_mark(self->owner->gpu);
    const adiag_status status = search_and_select(self, error);
    device_release(self->owner->gpu, mark);
    TRY(status);
    return self->too_long ? add_too_long(self, error) : ADIAG_OK;
}

adiag_status rank_targets(gpu_call *self, const ranking *wanted, adiag_error *error)
{
    sort_item *by_length = allocate(wanted->target_count, sizeof *by_length, error);
    if (!by_length)
        return ADIAG_ERROR_MEMORY;
    for (size_t at = 0; at < wanted->target_count; at++)
        by_length[at] = (sort_item){(uint32_t)wanted->targets[at].length, (uint32_t)at};
    adiag_status status = radix_sort(NULL, by_length, wanted->target_count, error);
    for (ranking rest = *wanted; rest.query_count > 0 && status == ADIAG_OK;) {
        query_group next = {self, rest, .by_length = by_length};
        status = rank_group(&next, error);
        arena_free(&next.memory);
        rest.queries += next.part.query_count;
        rest.hits += next.part.query_count * rest.keep;
        rest.query_count -= next.part.query_count;
    }
    free(by_length);
    return status;
}
