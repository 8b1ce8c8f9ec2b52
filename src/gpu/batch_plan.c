#include "gpu/batch_plan.h"

#include "base/numbers.h"
#include "base/sort.h"
#include "base/status.h"
#include "core/recurrence.h"

#include <string.h>

#define LIST_VARIANT(R) R,
static const int variant_rows[BATCH_VARIANTS] = {BATCH_ROWS(LIST_VARIANT)};

enum {
    GROUP_SIZES = 3,                 /* BATCH_MIN_GROUP, twice and four times that */
    ROW_GRAIN = 4 * BATCH_MIN_GROUP, /* every tile is a multiple of this high */
    SMALL_PAIR = 1 << 20,            /* cells that are not worth spreading over warps */
    TASKS_PER_LAUNCH = 4             /* for each warp, or the launch is mostly its tail */
};

/* Stored cells beyond the first size only widen the groups, and beyond the second go to the
 * wavefront, which needs far less memory but fills twice. */
static const double PREFERRED_STORE = 4e9;
static const double LARGEST_STORE = 32e9;

/* A pair's key is its shape and then its rough target length. The wavefront's pairs have 0. */
enum { LENGTH_BITS = 16, LENGTH_PRECISION = 10, TILE_BITS = 11, GROUP_BITS = 2 };

typedef struct batch_shape {
    int variant, group_size, tiles;
} batch_shape;

static uint32_t key_of(batch_shape shape)
{
    const int bits = (shape.variant << GROUP_BITS | shape.group_size) << TILE_BITS | shape.tiles;
    return (uint32_t)bits << LENGTH_BITS;
}

/* A key that orders positive sizes, with LENGTH_PRECISION bits after the leading one. */
static uint32_t size_key(uint32_t size)
{
    const int zeros = __builtin_clz(size);
    return (uint32_t)(31 - zeros) * (1 << LENGTH_PRECISION) +
           (size << zeros >> (31 - LENGTH_PRECISION));
}

static batch_shape shape_of(uint64_t key)
{
    const int bits = (int)(key >> LENGTH_BITS);
    return (batch_shape){bits >> (TILE_BITS + GROUP_BITS), (bits >> TILE_BITS) % (1 << GROUP_BITS),
                         bits % (1 << TILE_BITS)};
}

static int group_of(batch_shape shape)
{
    return BATCH_MIN_GROUP << shape.group_size;
}

typedef struct batch_planner {
    const batch_request *request;
    unsigned variants; /* a bit for each that may be used */
    double typical_columns;
    double widen_above; /* cells in one task */
    double spread_above;
    uint32_t shapes[BATCH_MAX_QUERY / ROW_GRAIN][GROUP_SIZES]; /* as keys, once chosen */
} batch_planner;

size_t batch_shared_bytes(int rows, int32_t padding)
{
    return (size_t)WARP / BATCH_MIN_GROUP * STAGE_BYTES + profile_bytes(rows, true, padding);
}

size_t batch_slot_bytes(const batch_task *task, int rows, bool trace)
{
    const size_t runs = (size_t)(WARP / task->group) * batch_group_runs(task, rows);
    return batch_boundary_bytes(task) +
           (trace ? batch_cell_bytes(task, rows) + runs * sizeof(adiag_run) : 0);
}

static double pair_clocks(const batch_planner *self, batch_shape shape)
{
    const batch_request *request = self->request;
    const int rows = variant_rows[shape.variant];
    const int depth = card_depth(&request->model, batch_shared_bytes(rows, request->padding));
    const double steps = self->typical_columns + 1.3 * group_of(shape);
    const double setup = 600 + 8.0 * rows * (request->padding + 1);
    return shape.tiles * (steps * step_clocks(rows, depth) / depth + setup) * group_of(shape);
}

static uint32_t choose_shape(const batch_planner *self, int32_t rows, int smallest_group)
{
    batch_shape best = {0};
    double lowest = INFINITY;
    for (batch_shape shape = {0}; shape.variant < BATCH_VARIANTS; shape.variant++) {
        if (!(self->variants >> shape.variant & 1))
            continue;
        for (shape.group_size = smallest_group; shape.group_size < GROUP_SIZES;
             shape.group_size++) {
            shape.tiles = DIVIDE_UP(rows, group_of(shape) * variant_rows[shape.variant]);
            const double clocks = pair_clocks(self, shape);
            best = clocks < lowest ? shape : best;
            lowest = MIN(lowest, clocks);
        }
    }
    return key_of(best);
}

/* Local scores are checked afterwards. The others must stay within reach of PACKED_ZERO. */
static bool stays_in_range(const scoring_scheme *source, int64_t m, int64_t n)
{
    const int64_t reach_of_zero = PACKED_ZERO - 2 * INT8_MAX;
    const bool from_left = is_free(source, ADIAG_FREE_QUERY_START);
    const bool from_top = is_free(source, ADIAG_FREE_TARGET_START);
    /* From a free border one gap reaches any cell; otherwise it takes two. */
    const int64_t letters = MIN(from_left ? n : m + n, from_top ? m : m + n);
    return source->local || (MIN(m, n) * source->highest <= reach_of_zero &&
                             2LL * source->open + letters * source->extend <= reach_of_zero);
}

static uint32_t key_for_pair(batch_planner *self, int32_t m, int32_t n)
{
    const double cells = (double)m * n;
    if (m > BATCH_MAX_QUERY || n > BATCH_MAX_TARGET ||
        !stays_in_range(self->request->scheme, m, n) ||
        (cells > SMALL_PAIR && 2 * cells > self->spread_above))
        return 0;
    /* A warp of the smallest groups holds eight pairs. */
    const int smallest_group = (8 * cells > self->widen_above) + (4 * cells > self->widen_above);
    uint32_t *known = &self->shapes[(m - 1) / ROW_GRAIN][smallest_group];
    if (*known == 0)
        *known = choose_shape(self, ROUND_UP(m, ROW_GRAIN), smallest_group);
    const batch_shape shape = shape_of(*known);
    const batch_task alone = {0, 1, group_of(shape), shape.tiles, n};
    if (batch_slot_bytes(&alone, variant_rows[shape.variant], self->request->trace) >
        self->request->room)
        return 0;
    return *known | size_key((uint32_t)n);
}

/* Returns the variants that have enough tasks for a launch, or else the busiest. */
static unsigned assign_keys(batch_planner *self, const pair *pairs, size_t count, sort_item *keys)
{
    size_t lanes[BATCH_VARIANTS] = {0};
    memset(self->shapes, 0, sizeof self->shapes);
    uint32_t key = 0;
    for (size_t at = 0; at < count; at++) {
        const int32_t m = pairs[at].query.length;
        const int32_t n = pairs[at].target.length;
        if (at == 0 || m != pairs[at - 1].query.length || n != pairs[at - 1].target.length)
            key = key_for_pair(self, m, n);
        keys[at] = (sort_item){key, (uint32_t)at};
        lanes[shape_of(key).variant] += key ? (size_t)group_of(shape_of(key)) / 2 : 0;
    }
    const size_t enough = (size_t)card_warps(&self->request->model) * TASKS_PER_LAUNCH * WARP;
    unsigned worthwhile = 0;
    unsigned used = 0;
    int busiest = 0;
    for (int variant = 0; variant < BATCH_VARIANTS; variant++) {
        used |= (lanes[variant] > 0 ? 1U : 0) << variant;
        worthwhile |= (lanes[variant] >= enough ? 1U : 0) << variant;
        if (lanes[variant] * (size_t)variant_rows[variant] >
            lanes[busiest] * (size_t)variant_rows[busiest])
            busiest = variant;
    }
    worthwhile |= 1U << busiest;
    return (used & ~worthwhile) == 0 ? self->variants : worthwhile;
}

static void start_planner(batch_planner *self, const batch_request *request, const pair *pairs,
                          size_t count)
{
    uint64_t letters = 0;
    double cells = 0;
    for (size_t at = 0; at < count; at++) {
        letters += (uint64_t)pairs[at].query.length;
        cells += (double)pairs[at].query.length * pairs[at].target.length;
    }
    const double warps = card_warps(&request->model);
    self->request = request;
    self->typical_columns = cells / (double)letters;
    /* No task should outlast a warp's fair share of the work. */
    self->widen_above = self->spread_above = cells / warps;
    if (request->trace) {
        self->widen_above =
            fmin(self->widen_above, fmin(PREFERRED_STORE, (double)request->room) / warps);
        self->spread_above =
            fmin(self->spread_above, fmin(LARGEST_STORE, (double)request->room) / warps);
    }
    self->variants = (1U << BATCH_VARIANTS) - 1;
}

/* Makes a task of the next pairs that share a shape, and returns their cells. */
static uint64_t form_task(const pair *pairs, const sort_item *keys, size_t first, size_t end,
                          batch_task *task)
{
    const batch_shape shape = shape_of(keys[first].key);
    *task = (batch_task){(uint32_t)first, 0, group_of(shape), shape.tiles, 0};
    uint64_t cells = 0;
    end = MIN(end, first + (size_t)(2 * WARP / task->group));
    for (size_t at = first; at < end && (keys[at].key ^ keys[first].key) >> LENGTH_BITS == 0;
         at++) {
        const pair *member = &pairs[keys[at].index];
        task->columns = MAX(task->columns, member->target.length);
        task->count++;
        cells += cells_in(member);
    }
    return cells;
}

static adiag_status form_tasks(const pair *pairs, const sort_item *keys, arena *memory,
                               batch_plan *plan, adiag_error *error)
{
    batch_task *formed = arena_take(memory, plan->batched, sizeof *formed, error);
    sort_item *sizes = arena_take(memory, plan->batched, sizeof *sizes, error);
    if (!formed || !sizes)
        return ADIAG_ERROR_MEMORY;
    batch_launch *current = NULL;
    for (size_t at = 0; at < plan->batched; at += formed[plan->task_count++].count) {
        const int rows = variant_rows[shape_of(keys[at].key).variant];
        if (!current || current->rows != rows) {
            current = &plan->launches[plan->launch_count++];
            *current = (batch_launch){rows, plan->task_count, 0, 0};
        }
        batch_task *task = &formed[plan->task_count];
        current->cells += form_task(pairs, keys, at, plan->batched, task);
        current->tasks++;
        const uint32_t steps = (uint32_t)task->tiles * (uint32_t)(task->columns + task->group);
        sizes[plan->task_count] = (sort_item){size_key(steps), (uint32_t)plan->task_count};
    }
    for (size_t at = 0; at < plan->launch_count; at++)
        TRY(radix_sort(NULL, sizes + plan->launches[at].first_task, plan->launches[at].tasks,
                       error));
    plan->tasks = arena_take(memory, plan->task_count, sizeof *plan->tasks, error);
    if (!plan->tasks)
        return ADIAG_ERROR_MEMORY;
    for (size_t at = 0; at < plan->task_count; at++)
        plan->tasks[at] = formed[sizes[at].index];
    return ADIAG_OK;
}

adiag_status plan_batch(const batch_request *request, const pair *pairs, size_t count,
                        arena *memory, batch_plan *plan, adiag_error *error)
{
    *plan = (batch_plan){.order = arena_take(memory, count, sizeof *plan->order, error)};
    sort_item *keys = arena_take(memory, count, sizeof *keys, error);
    if (!plan->order || !keys)
        return ADIAG_ERROR_MEMORY;
    if (!fits_bytes(request->scheme)) {
        for (size_t at = 0; at < count; at++)
            plan->order[at] = (uint32_t)at;
        return ADIAG_OK;
    }
    batch_planner self;
    start_planner(&self, request, pairs, count);
    const unsigned worthwhile = assign_keys(&self, pairs, count, keys);
    if (worthwhile != self.variants) {
        self.variants = worthwhile;
        (void)assign_keys(&self, pairs, count, keys);
    }
    TRY(radix_sort(NULL, keys, count, error));
    for (size_t at = 0; at < count; at++) {
        plan->order[at] = keys[at].index;
        plan->batched += keys[at].key != 0;
    }
    return form_tasks(pairs, keys, memory, plan, error);
}
