/* The scan kernel scores most targets and the device selects among them. The few that are too long
 * for it, or all of them in a mode or scheme that it does not have, are aligned as pairs and merged
 * in on the host. */
#include "gpu/rank.h"

#include "base/numbers.h"
#include "base/status.h"
#include "core/ranking.h"
#include "gpu/batch.h"
#include "gpu/keys.h"
#include "gpu/scan_plan.h"

#include <stdlib.h>

enum { MOST_PAIRS = 1 << 21, MOST_SCORES = 1 << 28, MOST_ROWS = 1 << 26 };

/* Below this share of its rows in use, as with a single query, the scan is slower than pairs. */
static const double LOWEST_FILL = 0.6;

/* Some of the queries against all the targets. */
typedef struct heat {
    errand *owner;
    ranking part;
    const keyed *by_length; /* of the targets, longest first */
    size_t unscanned;       /* the first so many of those */
    scan_plan plan;
    arena memory;
} heat;

static size_t scan_slot_bytes(int32_t longest)
{
    return SCAN_TARGETS * scan_boundary_cells(longest) * 2 * sizeof(uint32_t);
}

/* The longest target that cannot overflow, hold up the launch by itself or crowd the memory. */
static double longest_scanned(const heat *self)
{
    const errand *owner = self->owner;
    const scan_plan *plan = &self->plan;
    if ((double)plan->letters < LOWEST_FILL * plan->tiles * 2 * SCAN_GROUP * SCAN_ROWS)
        return 0;
    double letters = 0;
    for (size_t at = 0; at < self->part.target_count; at++)
        letters += self->by_length[at].key;
    const int blocks = card_warps(&owner->model) / (SCAN_THREADS / WARP);
    const double fair_steps = letters / SCAN_TARGETS * plan->tiles / blocks;
    const size_t fitting =
        device_available(owner->gpu) / 8 / scan_slot_bytes(1) * scan_boundary_cells(1);
    const double longest = fmin(1.5 * fair_steps / plan->tallest, (double)fitting);
    return plan->highest_score <= MAX_PACKED
               ? longest
               : fmin(longest, floor((double)MAX_PACKED / owner->scheme.highest));
}

static adiag_status send_scan(heat *self, scan_arguments *to, adiag_error *error)
{
    const errand *owner = self->owner;
    const ranking *part = &self->part;
    const scan_plan *plan = &self->plan;
    *to = (scan_arguments){owner->scheme, owner->codes,
                           .order_count = (uint32_t)(part->target_count - self->unscanned),
                           .stack_pairs = plan->stack_pairs, .target_count = part->target_count};
    uint32_t *order = arena_take(&self->memory, to->order_count, sizeof *order, error);
    if (!order)
        return ADIAG_ERROR_MEMORY;
    for (size_t at = 0; at < to->order_count; at++)
        order[at] = self->by_length[self->unscanned + at].index;
    const size_t score_bytes = part->query_count * part->target_count * sizeof *to->scores;
    TRY(errand_put(owner, order, to->order_count * sizeof *order, (void *)&to->order, error));
    TRY(errand_put(owner, part->targets, part->target_count * sizeof(span), (void *)&to->targets,
                   error));
    TRY(errand_put(owner, plan->lanes, sizeof(scan_lane) * SCAN_GROUP * plan->tiles,
                   (void *)&to->lanes, error));
    TRY(errand_put(owner, plan->first_tile, sizeof(uint32_t) * (plan->stack_pairs + 1),
                   (void *)&to->first_tile, error));
    TRY(errand_allocate(owner, score_bytes, (void *)&to->scores, error));
    /* Targets that are not scanned keep -1, below every local score. */
    return device_fill(owner->gpu, to->scores, 0xff, score_bytes, error);
}

static adiag_status select_hits(const heat *self, const int32_t *scores, adiag_error *error)
{
    const ranking *part = &self->part;
    const size_t bytes = part->query_count * part->keep * sizeof(hit);
    select_arguments arguments = {scores, (uint32_t)part->target_count, (uint32_t)part->keep, NULL};
    TRY(errand_allocate(self->owner, bytes, (void *)&arguments.hits, error));
    const launch what = {
        "the selection kernel", select_kernel(),     &arguments, (int)part->query_count,
        SELECT_THREADS,         SELECT_SHARED_BYTES, false};
    TRY(device_run(self->owner->gpu, &what, error));
    return device_download(self->owner->gpu, part->hits, arguments.hits, bytes, error);
}

static adiag_status scan_and_select(heat *self, adiag_error *error)
{
    scan_arguments arguments;
    TRY(send_scan(self, &arguments, error));
    const keyed *scanned = self->by_length + self->unscanned;
    const size_t tasks =
        DIVIDE_UP((size_t)arguments.order_count, SCAN_TARGETS) * arguments.stack_pairs;
    size_t *needs = arena_take(&self->memory, tasks, sizeof *needs, error);
    if (!needs)
        return ADIAG_ERROR_MEMORY;
    for (size_t task = 0; task < tasks; task++)
        needs[task] =
            scan_slot_bytes((int32_t)scanned[task / arguments.stack_pairs * SCAN_TARGETS].key);
    uint64_t letters = 0;
    for (size_t at = 0; at < arguments.order_count; at++)
        letters += scanned[at].key;
    launch what = {"the scan kernel", scan_kernel(), &arguments, .threads = SCAN_THREADS,
                   .shared_bytes = SCAN_FIXED_BYTES + scan_profile_bytes(arguments.scheme.padding)};
    TRY(errand_run_in_slots(self->owner, &what, &arguments.slots, needs, tasks,
                            letters * self->plan.letters, error));
    return select_hits(self, arguments.scores, error);
}

static adiag_status score_pairs(void *owner, const pair *pairs, size_t count, path *paths,
                                adiag_error *error)
{
    return align_any_pairs(owner, pairs, count, NULL, paths, error);
}

static adiag_status rank_as_pairs(errand *owner, const ranking *wanted, adiag_error *error)
{
    /* The host has the same budget as the device. */
    const pair_scorer scorer = {score_pairs, owner, NULL, device_available(owner->gpu) / 4,
                                MOST_PAIRS};
    return rank_by_scoring(&scorer, wanted, error);
}

/* Merges two lists in target order, leaving out the device's stand-ins for unscanned targets. */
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

static adiag_status add_unscanned(heat *self, adiag_error *error)
{
    const ranking *part = &self->part;
    const size_t count = self->unscanned, keep = MIN(part->keep, count);
    keyed *by_index = arena_take(&self->memory, count, sizeof *by_index, error);
    span *targets = arena_take(&self->memory, count, sizeof *targets, error);
    hit *others = arena_take(&self->memory, part->query_count * keep, sizeof *others, error);
    hit *merged = arena_take(&self->memory, part->keep + keep, sizeof *merged, error);
    if (!by_index || !targets || !others || !merged)
        return ADIAG_ERROR_MEMORY;
    for (size_t at = 0; at < count; at++)
        by_index[at] = (keyed){~self->by_length[at].index, self->by_length[at].index};
    TRY(sort_keyed(by_index, count, error));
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
    const size_t lanes = (size_t)wanted->queries[query].length / SCAN_ROWS + 1;
    return wanted->target_count * sizeof(int32_t) + wanted->keep * sizeof(hit) +
           2 * lanes * sizeof(scan_lane);
}

/* The first queries that can be scanned together; 0 if not even one can. */
static size_t count_scannable(const errand *self, const ranking *wanted)
{
    if (!self->scheme.local || !fits_bytes(self->work->scheme))
        return 0;
    size_t bytes = wanted->target_count * (sizeof(span) + sizeof(uint32_t));
    size_t rows = 0;
    size_t count = 0;
    for (; count < MIN(wanted->query_count, SCAN_MOST_QUERIES); count++) {
        bytes += query_bytes(wanted, count);
        rows += (size_t)wanted->queries[count].length;
        if (bytes > device_available(self->gpu) / 2 || rows > MOST_ROWS ||
            count * wanted->target_count > MOST_SCORES)
            break;
    }
    return count;
}

/* Ranks the first queries of the part, and cuts it to those. */
static adiag_status run_heat(heat *self, adiag_error *error)
{
    ranking *part = &self->part;
    const size_t scannable = count_scannable(self->owner, part);
    part->query_count = scannable ? scannable : MIN(part->query_count, SCAN_MOST_QUERIES);
    double longest = 0;
    if (scannable) {
        TRY(plan_scan(self->owner->work, part->queries, scannable, &self->memory, &self->plan,
                      error));
        longest = longest_scanned(self);
    }
    while (self->unscanned < part->target_count && self->by_length[self->unscanned].key > longest)
        self->unscanned++;
    if (self->unscanned == part->target_count)
        return rank_as_pairs(self->owner, part, error);
    const size_t mark = device_mark(self->owner->gpu);
    const adiag_status status = scan_and_select(self, error);
    device_release(self->owner->gpu, mark);
    TRY(status);
    return self->unscanned ? add_unscanned(self, error) : ADIAG_OK;
}

adiag_status rank_targets(errand *self, const ranking *wanted, adiag_error *error)
{
    keyed *by_length = allocate(wanted->target_count, sizeof *by_length, error);
    if (!by_length)
        return ADIAG_ERROR_MEMORY;
    for (size_t at = 0; at < wanted->target_count; at++)
        by_length[at] = (keyed){(uint32_t)wanted->targets[at].length, (uint32_t)at};
    adiag_status status = sort_keyed(by_length, wanted->target_count, error);
    for (ranking rest = *wanted; rest.query_count > 0 && status == ADIAG_OK;) {
        heat next = {self, rest, .by_length = by_length};
        status = run_heat(&next, error);
        arena_free(&next.memory);
        rest.queries += next.part.query_count;
        rest.hits += next.part.query_count * rest.keep;
        rest.query_count -= next.part.query_count;
    }
    free(by_length);
    return status;
}
