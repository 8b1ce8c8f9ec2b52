/* The card scores most targets, and the host selects among them: by the search kernel, or by the
 * batch kernel if there is only one query, which would leave half of each register empty. The few
 * targets that are too long for that, or all where neither kernel suits, are aligned as pairs. */
#include "core/ranking.h"
#include "gpu/batch.h"
#include "gpu/search.h"

#include <stdlib.h>

enum { MOST_PAIRS = 1 << 21, MOST_SCORES = 1 << 28, MOST_ROWS = 1 << 26 };
enum { FETCHED_SCORES = 1 << 18 };

/* Below this share of its rows in use, the search kernel is slower than pairs. */
static const double LOWEST_FILL = 0.6;

/* ---- The targets, for one call or held ---- */

static size_t target_list_bytes(size_t count)
{
    return count * (sizeof(span) + sizeof(uint32_t));
}

static adiag_status sort_targets(const gpu_call *owner, const span *spans, gpu_targets *self)
{
    TRY(TAKE_ON_HOST(owner, self->by_length, self->count));
    for (size_t at = 0; at < self->count; at++) {
        self->by_length[at] = (sort_item){(uint32_t)spans[at].length, (uint32_t)at};
        self->letters += (uint32_t)spans[at].length;
    }
    return radix_sort(NULL, self->by_length, self->count, owner->error);
}

/* Copies the spans and the order to the block at self->spans, which has target_list_bytes. */
static adiag_status send_targets(const gpu_call *owner, const span *spans, gpu_targets *self)
{
    FREED_BY(list_free) GROWABLE(uint32_t) order = {0};
    TRY(RESERVE(order, self->count, owner->error));
    for (size_t at = 0; at < self->count; at++)
        order.at[at] = self->by_length[at].index;
    self->order = (const void *)(self->spans + self->count);
    TRY(device_upload(owner->gpu, (void *)self->spans, spans, self->count * sizeof *spans,
                      owner->error));
    return device_upload(owner->gpu, (void *)self->order, order.at, self->count * sizeof *order.at,
                         owner->error);
}

static adiag_status fill_held(const gpu_call *owner, const span *spans, gpu_targets *self)
{
    self->codes = (resident_codes){(uint8_t *)self->spans + target_list_bytes(self->count),
                                   owner->work->code_count};
    TRY(sort_targets(owner, spans, self));
    TRY(send_targets(owner, spans, self));
    return device_upload(owner->gpu, self->codes.at, owner->work->codes, self->codes.count,
                         owner->error);
}

adiag_status hold_targets(device *gpu, const job *work, const span *spans, size_t count,
                          size_t room, gpu_targets **held, adiag_error *error)
{
    gpu_targets *self = allocate(1, sizeof *self, error);
    if (!self)
        return ADIAG_ERROR_MEMORY;
    *self =
        (gpu_targets){.count = count, .bytes = target_list_bytes(count) + work->code_count + room};
    adiag_status status = device_hold(gpu, self->bytes, (void **)&self->spans, error);
    if (status == ADIAG_OK && self->spans)
        status = fill_held(&(gpu_call){gpu, work, &self->memory, .error = error}, spans, self);
    if (status == ADIAG_OK && self->spans)
        *held = self;
    else
        free_held_targets(gpu, self);
    return status;
}

void free_held_targets(device *gpu, gpu_targets *held)
{
    if (held->spans)
        device_let_go(gpu, (void *)held->spans, held->bytes);
    arena_free(&held->memory);
    free(held);
}

/* ---- Ranking ---- */

/* Some of the queries against all the targets. */
typedef struct query_group {
    gpu_call *owner;
    ranking part;
    gpu_targets targets;
    size_t too_long;  /* the first so many of them, by length */
    hit *long_hits;   /* each query's with those */
    uint64_t letters; /* of the others */
    search_plan plan;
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
    const double at_once = card_warps(&owner->card) * (alone ? 2.0 : 1.0) * WARP / SEARCH_GROUP;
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

static adiag_status run_search(const query_group *self, int32_t *scores)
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
    TRY(gpu_put(owner, plan->lanes, sizeof(search_lane) * SEARCH_GROUP * plan->tiles,
                (void *)&to.lanes));
    TRY(gpu_put(owner, plan->first_tile, sizeof(uint32_t) * (plan->stack_pairs + 1),
                (void *)&to.first_tile));
    const sort_item *searched = self->targets.by_length + self->too_long;
    const size_t tasks = DIVIDE_UP((size_t)to.order_count, SEARCH_TARGETS) * to.stack_pairs;
    size_t *needs = NULL;
    TRY(TAKE_ON_HOST(self->owner, needs, tasks));
    for (size_t task = 0; task < tasks; task++)
        needs[task] =
            search_slot_bytes((int32_t)searched[task / to.stack_pairs * SEARCH_TARGETS].key);
    const launch what = {"the search kernel", search_kernel(to.scheme.local, owner->coarse), &to,
                         .threads = SEARCH_THREADS,
                         .shared_bytes =
                             SEARCH_FIXED_BYTES + search_profile_bytes(to.scheme.padding)};
    return gpu_run_in_slots(owner, what, &to.slots, needs, tasks, self->letters * plan->letters);
}

static adiag_status run_one_query(const query_group *self, int32_t *scores)
{
    const gpu_targets *all = &self->targets;
    batch_plan plan;
    TRY(plan_one_query(self->owner, self->part.queries->length, all->by_length + self->too_long,
                       all->count - self->too_long, self->letters, &plan));
    return run_batch_plan(self->owner, &plan,
                          (batch_arguments){.query = *self->part.queries,
                                            .targets = all->spans,
                                            .order = all->order + self->too_long,
                                            .scores = scores});
}

/* Replaces the bounds that reach their least scores by the scores. */
static adiag_status settle_bounds(query_group *self, int32_t *scores)
{
    const ranking *part = &self->part;
    const size_t count = part->query_count * part->target_count;
    const size_t most = MIN(count / 4 + 1, MOST_PAIRS);
    int32_t **places = NULL;
    TRY(TAKE_ON_HOST(self->owner, places, most));
    pair *pairs = NULL;
    TRY(TAKE_ON_HOST(self->owner, pairs, most));
    path *paths = NULL;
    TRY(TAKE_ON_HOST(self->owner, paths, most));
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
            TRY(align_aside(self->owner, false, &left));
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
static adiag_status select_hits(query_group *self, const int32_t *on_card)
{
    const ranking *part = &self->part;
    const size_t targets = part->target_count, room = MIN(2 * part->keep + 256, targets + 1);
    const size_t rows = self->owner->coarse ? part->query_count : FETCHED_SCORES / targets + 1;
    int32_t *scores = NULL;
    TRY(TAKE_ON_HOST(self->owner, scores, rows * targets));
    hit *list = NULL;
    TRY(TAKE_ON_HOST(self->owner, list, room));
    for (size_t first = 0; first < part->query_count; first += rows) {
        const size_t end = MIN(first + rows, part->query_count);
        TRY(device_download(self->owner->gpu, scores, on_card + first * targets,
                            (end - first) * targets * sizeof *scores, self->owner->error));
        if (self->owner->coarse && part->least_scores)
            TRY(settle_bounds(self, scores));
        for (size_t query = first; query < end; query++) {
            int32_t *row = scores + (query - first) * targets;
            const hit *long_hits = self->long_hits + query * self->too_long;
            for (size_t at = 0; at < self->too_long; at++)
                row[self->targets.by_length[at].index] = long_hits[at].score;
            select_row(part, query, row, list, room);
        }
    }
    return ADIAG_OK;
}

static adiag_status score_pairs(void *owner, const align_request *wanted, adiag_error *error)
{
    (void)error; /* the call's own */
    return sieve_any_pairs(owner, wanted);
}

static adiag_status rank_as_pairs(gpu_call *owner, const ranking *wanted)
{
    /* The host has the same budget as the device. */
    const pair_scorer scorer = {score_pairs, owner, NULL, device_available(owner->gpu) / 4,
                                MOST_PAIRS};
    return rank_by_scoring(&scorer, wanted, owner->error);
}

static adiag_status score_too_long(query_group *self)
{
    ranking rest = self->part;
    span *targets = NULL;
    TRY(TAKE_ON_HOST(self->owner, targets, self->too_long));
    TRY(TAKE_ON_HOST(self->owner, self->long_hits, rest.query_count * self->too_long));
    for (size_t at = 0; at < self->too_long; at++)
        targets[at] = rest.targets[self->targets.by_length[at].index];
    rest.targets = targets;
    rest.target_count = rest.keep = self->too_long;
    rest.hits = self->long_hits;
    return rank_as_pairs(self->owner, &rest);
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
        const size_t lanes = (size_t)wanted->queries[count].length / SEARCH_ROWS + 1;
        bytes += wanted->target_count * sizeof(int32_t) + 2 * lanes * sizeof(search_lane);
        rows += (size_t)wanted->queries[count].length;
        if (bytes > device_available(self->gpu) / 2 || rows > MOST_ROWS ||
            count * wanted->target_count > MOST_SCORES)
            break;
    }
    return count;
}

/* Ranks the first queries of the part, and cuts it to those. */
static adiag_status rank_group(query_group *self)
{
    gpu_call *owner = self->owner;
    GPU_SCOPE(owner);
    ranking *part = &self->part;
    const size_t searchable = count_searchable(owner, part);
    part->query_count = searchable ? searchable : MIN(part->query_count, SEARCH_MOST_QUERIES);
    double longest = 0;
    if (searchable) {
        TRY(plan_search(owner, part->queries, searchable, &self->plan));
        longest = longest_searched(self);
    }
    for (self->letters = self->targets.letters; self->too_long < part->target_count;
         self->too_long++) {
        const int32_t length = (int32_t)self->targets.by_length[self->too_long].key;
        if (length <= longest &&
            (searchable > 1 || in_batch_range(owner->work->scheme, part->queries->length, length)))
            break;
        self->letters -= (uint64_t)length;
    }
    if (self->too_long == part->target_count)
        return rank_as_pairs(owner, part);
    TRY(score_too_long(self));
    TRY(choose_coarse(owner, NULL, part));
    if (!self->targets.spans) {
        TRY(gpu_allocate(owner, target_list_bytes(part->target_count),
                         (void *)&self->targets.spans));
        TRY(send_targets(owner, part->targets, &self->targets));
    }
    int32_t *scores = NULL;
    const size_t bytes = part->query_count * part->target_count * sizeof *scores;
    TRY(gpu_allocate(owner, bytes, (void *)&scores));
    /* These bytes make DEAD_SCORE, which is below any score or bound. */
    TRY(device_fill(owner->gpu, scores, DEAD_BYTE, bytes, owner->error));
    TRY((part->query_count == 1 ? run_one_query : run_search)(self, scores));
    return select_hits(self, scores);
}

adiag_status rank_targets(gpu_call *self, const ranking *wanted)
{
    gpu_targets sorted =
        self->work->held ? *self->work->held : (gpu_targets){.count = wanted->target_count};
    if (!self->work->held)
        TRY(sort_targets(self, wanted->targets, &sorted));
    for (ranking rest = *wanted; rest.query_count > 0;) {
        query_group next = {self, rest, .targets = sorted};
        TRY(rank_group(&next));
        rest.queries += next.part.query_count;
        rest.least_scores = rest.least_scores ? rest.least_scores + next.part.query_count : NULL;
        rest.hits += next.part.query_count * rest.keep;
        rest.query_count -= next.part.query_count;
    }
    return ADIAG_OK;
}
