/* The card scores most targets, and the host selects among them: by the search kernel, or by the
 * batch kernel if there is only one query, which would leave half of each register empty. The few
 * targets that are too long for that, or all where neither kernel suits, are aligned as pairs and
 * merged in. */
#include "gpu/rank.h"

#include "base/numbers.h"
#include "base/status.h"
#include "core/ranking.h"
#include "gpu/batch.h"
#include "gpu/search_plan.h"

#include <stdlib.h>

enum { MOST_PAIRS = 1 << 21, MOST_SCORES = 1 << 28, MOST_ROWS = 1 << 26 };
enum { FETCHED_SCORES = 1 << 18 };

/* Below this share of its rows in use, the search kernel is slower than pairs. */
static const double LOWEST_FILL = 0.6;

/* Some of the queries against all the targets. */
typedef struct query_group {
    gpu_call *owner;
    ranking part;
    gpu_targets targets;
    size_t too_long;  /* the first so many of them, by length */
    uint64_t letters; /* of the others */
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
    const bool alone = self->part.query_count == 1;
    if (!alone &&
        (double)plan->letters < LOWEST_FILL * plan->tiles * 2 * SEARCH_GROUP * SEARCH_ROWS)
        return 0;
    /* A warp of the batch takes twice the targets that one of the search does. */
    const double at_once = card_warps(&owner->model) * (alone ? 2.0 : 1.0) * WARP / SEARCH_GROUP;
    /* A group's even share of the steps. No target may take more than one and a half times that. */
    const double fair_steps = (double)self->targets.letters / at_once * plan->tiles;
    const size_t fitting =
        device_available(owner->gpu) / 8 / search_slot_bytes(1) * search_boundary_cells(1);
    double longest = fmin(1.5 * fair_steps / plan->tallest, (double)fitting);
    /* Global scores are skewed by `extend` for each letter, and may be as far below 0. */
    if (!alone && !owner->scheme.local && owner->scheme.extend > 0)
        longest =
            fmin(longest, (MAX_PACKED - 8.0 * INT8_MAX) / owner->scheme.extend - plan->longest);
    return plan->highest_score <= MAX_PACKED - owner->scheme.highest
               ? longest
               : fmin(longest, floor((double)MAX_PACKED / owner->scheme.highest) - 1);
}

static adiag_status run_search(query_group *self, int32_t *scores, adiag_error *error)
{
    const gpu_call *owner = self->owner;
    const search_plan *plan = &self->plan;
    search_arguments to = {owner->scheme,
                           owner->codes,
                           self->targets.spans,
                           self->targets.order + self->too_long,
                           (uint32_t)(self->targets.count - self->too_long),
                           .stack_pairs = plan->stack_pairs,
                           .target_count = self->targets.count};
    to.scores = scores;
    TRY(gpu_call_put(owner, plan->lanes, sizeof(search_lane) * SEARCH_GROUP * plan->tiles,
                     (void *)&to.lanes, error));
    TRY(gpu_call_put(owner, plan->first_tile, sizeof(uint32_t) * (plan->stack_pairs + 1),
                     (void *)&to.first_tile, error));
    const sort_item *searched = self->targets.by_length + self->too_long;
    const size_t tasks = DIVIDE_UP((size_t)to.order_count, SEARCH_TARGETS) * to.stack_pairs;
    size_t *needs = arena_take(&self->memory, tasks, sizeof *needs, error);
    if (!needs)
        return ADIAG_ERROR_MEMORY;
    for (size_t task = 0; task < tasks; task++)
        needs[task] =
            search_slot_bytes((int32_t)searched[task / to.stack_pairs * SEARCH_TARGETS].key);
    launch what = {"the search kernel", search_kernel(to.scheme.local, owner->coarse), &to,
                   .threads = SEARCH_THREADS,
                   .shared_bytes = SEARCH_FIXED_BYTES + search_profile_bytes(to.scheme.padding)};
    return gpu_call_run_in_slots(owner, &what, &to.slots, needs, tasks,
                                 self->letters * plan->letters, error);
}

static adiag_status run_one_query(query_group *self, int32_t *scores, adiag_error *error)
{
    const gpu_call *owner = self->owner;
    const batch_request request = {owner->work->scheme, owner->scheme.padding,
                                   .model = owner->model};
    batch_plan plan;
    TRY(plan_one_query(
        &request, self->part.queries->length, self->targets.by_length + self->too_long,
        self->targets.count - self->too_long, self->letters, &self->memory, &plan, error));
    batch_arguments arguments = {owner->scheme,
                                 owner->codes,
                                 NULL,
                                 *self->part.queries,
                                 self->targets.spans,
                                 true,
                                 .order = self->targets.order + self->too_long};
    arguments.scores = scores;
    return run_batch_plan(owner, &plan, arguments, &self->memory, error);
}

/* Replaces the bounds that reach their least scores by the scores. */
static adiag_status settle_bounds(query_group *self, int32_t *scores, adiag_error *error)
{
    const ranking *part = &self->part;
    const size_t count = part->query_count * part->target_count;
    const size_t most = MIN(count / 4 + 1, MOST_PAIRS);
    int32_t **places = (int32_t **)arena_take(&self->memory, most, sizeof *places, error);
    pair *pairs = arena_take(&self->memory, most, sizeof *pairs, error);
    path *paths = arena_take(&self->memory, most, sizeof *paths, error);
    if (!places || !pairs || !paths)
        return ADIAG_ERROR_MEMORY;
    align_request left = {TASK_SCORE, pairs, .paths = paths};
    self->owner->ruled_out_cells += (double)self->letters * (double)self->plan.letters;
    for (size_t query = 0, at = 0; query < part->query_count; query++) {
        const int32_t least = MIN(MAX(part->least_scores[query], 0), HIGHEST_BOUND);
        for (size_t target = 0; target < part->target_count; target++, at++) {
            if (scores[at] >= least) {
                places[left.count] = &scores[at];
                pairs[left.count] = (pair){part->queries[query], part->targets[target]};
                self->owner->ruled_out_cells -= (double)cells_in_pair(&pairs[left.count++]);
            }
            if (left.count < most && at + 1 < count)
                continue;
            TRY(align_aside(self->owner, false, &left, error));
            for (; left.count; left.count--)
                *places[left.count - 1] = paths[left.count - 1].score;
        }
    }
    return ADIAG_OK;
}

/* Keeps a query's best in one pass, through a list that is cut back to them whenever it is full. Of
 * the scores that fall short, any will do. */
static void select_row(const ranking *part, size_t query, const int32_t *scores, hit *list,
                       size_t room)
{
    const size_t keep = part->keep, count = part->target_count;
    int32_t least = part->least_scores ? part->least_scores[query] : ANY_SCORE;
    size_t listed = 0;
    for (uint32_t target = 0; target < count; target++) {
        if (scores[target] < least && target >= keep)
            continue;
        list[listed++] = (hit){scores[target], target};
        if (listed < room)
            continue;
        keep_best(list, listed, keep, list);
        int32_t lowest = INT32_MAX;
        for (listed = 0; listed < keep; listed++)
            lowest = MIN(lowest, list[listed].score);
        least = MAX(least, lowest + 1);
    }
    keep_best(list, listed, keep, part->hits + query * keep);
}

/* Scores come a few rows at a time, into memory that stays in the cache. Bounds come all at once,
 * so that the pairs which they leave fill the card. */
static adiag_status select_hits(query_group *self, const int32_t *on_card, adiag_error *error)
{
    const ranking *part = &self->part;
    const size_t targets = part->target_count, room = MIN(2 * part->keep + 256, targets + 1);
    const size_t rows = self->owner->coarse ? part->query_count : FETCHED_SCORES / targets + 1;
    int32_t *scores = arena_take(&self->memory, rows * targets, sizeof *scores, error);
    hit *list = arena_take(&self->memory, room, sizeof *list, error);
    if (!scores || !list)
        return ADIAG_ERROR_MEMORY;
    for (size_t query = 0; query < part->query_count; query++) {
        const size_t bytes = MIN(rows, part->query_count - query) * targets * sizeof *scores;
        if (query % rows == 0)
            TRY(device_download(self->owner->gpu, scores, on_card + query * targets, bytes, error));
        if (query == 0 && self->owner->coarse)
            TRY(settle_bounds(self, scores, error));
        select_row(part, query, scores + query % rows * targets, list, room);
    }
    return ADIAG_OK;
}

static adiag_status score_and_select(query_group *self, adiag_error *error)
{
    gpu_call *owner = self->owner;
    const ranking *part = &self->part;
    TRY(choose_coarse(owner, NULL, part, error));
    void *block = NULL;
    if (!owner->held) {
        TRY(gpu_allocate(owner->gpu, target_list_bytes(part->target_count), (void *)&block, error));
        TRY(send_targets(&self->targets, owner->gpu, part->targets, block, error));
    }
    int32_t *scores = NULL;
    const size_t bytes = part->query_count * part->target_count * sizeof *scores;
    TRY(gpu_allocate(owner->gpu, bytes, (void *)&scores, error));
    /* These bytes make DEAD_SCORE, which the targets that are too long keep. */
    TRY(device_fill(owner->gpu, scores, DEAD_BYTE, bytes, error));
    TRY((part->query_count == 1 ? run_one_query : run_search)(self, scores, error));
    return select_hits(self, scores, error);
}

static adiag_status score_pairs(void *owner, const align_request *wanted, adiag_error *error)
{
    return sieve_any_pairs(owner, wanted, error);
}

static adiag_status rank_as_pairs(gpu_call *owner, const ranking *wanted, adiag_error *error)
{
    /* The host has the same budget as the device. */
    const pair_scorer scorer = {score_pairs, owner, NULL, device_available(owner->gpu) / 4,
                                MOST_PAIRS};
    return rank_by_scoring(&scorer, wanted, error);
}

/* Merges two lists in target order, leaving out the hits that the card did not score. */
static size_t merge(const hit *selected, size_t selected_count, const hit *others,
                    size_t other_count, hit *merged)
{
    size_t count = 0;
    for (size_t from = 0, other = 0; from < selected_count || other < other_count;) {
        if (other < other_count &&
            (from == selected_count || others[other].target < selected[from].target))
            merged[count++] = others[other++];
        else if (selected[from++].score > DEAD_SCORE)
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
        by_index[at] =
            (sort_item){~self->targets.by_length[at].index, self->targets.by_length[at].index};
    TRY(radix_sort(NULL, by_index, count, error));
    for (size_t at = 0; at < count; at++)
        targets[at] = part->targets[by_index[at].index];
    const ranking rest = {part->queries, part->query_count, targets, count, keep,
                          others,        part->least_scores};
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
    return wanted->target_count * sizeof(int32_t) + 2 * lanes * sizeof(search_lane);
}

/* The first queries that can be searched together; 0 if not even one can. */
static size_t count_searchable(const gpu_call *self, const ranking *wanted)
{
    if ((!self->scheme.local && self->scheme.free_ends && wanted->query_count > 1) ||
        !fits_bytes(self->work->scheme))
        return 0;
    size_t bytes =
        target_list_bytes(wanted->target_count) + wanted->target_count / 2 * sizeof(batch_task);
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
    for (self->letters = self->targets.letters; self->too_long < part->target_count;
         self->too_long++) {
        const int32_t length = (int32_t)self->targets.by_length[self->too_long].key;
        if (length <= longest && (searchable > 1 || in_batch_range(self->owner->work->scheme,
                                                                   part->queries->length, length)))
            break;
        self->letters -= (uint64_t)length;
    }
    if (self->too_long == part->target_count)
        return rank_as_pairs(self->owner, part, error);
    const size_t mark = device_mark(self->owner->gpu);
    const adiag_status status = score_and_select(self, error);
    device_release(self->owner->gpu, mark);
    TRY(status);
    return self->too_long ? add_too_long(self, error) : ADIAG_OK;
}

adiag_status rank_targets(gpu_call *self, const ranking *wanted, adiag_error *error)
{
    gpu_targets sorted = {0};
    adiag_status status =
        self->held ? ADIAG_OK : sort_targets(&sorted, wanted->targets, wanted->target_count, error);
    for (ranking rest = *wanted; rest.query_count > 0 && status == ADIAG_OK;) {
        query_group next = {self, rest, .targets = self->held ? *self->held : sorted};
        status = rank_group(&next, error);
        arena_free(&next.memory);
        rest.queries += next.part.query_count;
        rest.least_scores = rest.least_scores ? rest.least_scores + next.part.query_count : NULL;
        rest.hits += next.part.query_count * rest.keep;
        rest.query_count -= next.part.query_count;
    }
    free(sorted.by_length);
    return status;
}
