#include "gpu/batch_plan.h"

#include "base/numbers.h"
#include "base/status.h"
#include "core/recurrence.h"

#include <string.h>

#define LIST_VARIANT(R) R,
static const int variant_rows[BATCH_VARIANTS] = {BATCH_ROWS(LIST_VARIANT)};

enum {
    ALL_VARIANTS = (1 << BATCH_VARIANTS) - 1,
    GROUP_SIZES = 3,                 /* BATCH_MIN_GROUP, twice and four times that */
    ROW_GRAIN = 4 * BATCH_MIN_GROUP, /* every tile is a multiple of this high */
    SMALL_PAIR = 1 << 20,            /* cells that are not worth spreading over warps */
    SHORTEST_SHARED_RUN = 128, /* pairs of one query; fewer make tasks of too unlike lengths */
    TASKS_PER_LAUNCH = 4       /* for each warp, or the launch is mostly its tail */
};

/* Stored cells beyond the first size only widen the groups, and beyond the second go to the
 * wavefront, which needs far less memory but fills twice. */
static const double PREFERRED_STORE = 4e9;
static const double LARGEST_STORE = 32e9;

/* A pair's key is its shape, then the number of its query if tasks share one, then its rough target
 * length. The wavefront's pairs have 0. */
enum { LENGTH_BITS = 16, LENGTH_PRECISION = 10, SHAPE_SHIFT = 48, TILE_BITS = 11, GROUP_BITS = 2 };

typedef struct batch_shape {
    int variant, group_size, tiles;
} batch_shape;

static uint64_t key_of(batch_shape shape)
{
    const int bits = (shape.variant << GROUP_BITS | shape.group_size) << TILE_BITS | shape.tiles;
    return (uint64_t)bits << SHAPE_SHIFT;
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
    const int bits = (int)(key >> SHAPE_SHIFT);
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
    bool shared_query;
    double typical_columns;
    double batched_cells;
    double widen_above; /* cells in one task */
    double spread_above;
    uint64_t shapes[BATCH_MAX_QUERY / ROW_GRAIN][GROUP_SIZES]; /* as keys, once chosen */
} batch_planner;

static size_t shared_bytes(const batch_planner *self, int rows, int group)
{
    const size_t profile = profile_bytes(rows, true, self->request->padding);
    return (size_t)WARP / BATCH_MIN_GROUP * STAGE_BYTES +
           (self->shared_query ? profile / (size_t)(2 * WARP / group) : profile);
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
    const int group = group_of(shape);
    const double depth = card_depth(&request->model, shared_bytes(self, rows, group));
    const double steps = self->typical_columns + 1.3 * group;
    const double built = self->shared_query ? group / (2.0 * WARP) : 1;
    const double setup = 600 + 8.0 * rows * (request->padding + 1) * built;
    return depth == 0 ? (double)INFINITY
                      : shape.tiles *
                            (steps * step_clocks(rows, (int)ceil(depth)) / depth + setup) * group;
}

static uint64_t choose_shape(const batch_planner *self, int32_t rows, int smallest_group)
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

bool in_batch_range(const scoring_scheme *scheme, int64_t m, int64_t n)
{
    if (m > BATCH_MAX_QUERY || n > BATCH_MAX_TARGET || !fits_bytes(scheme))
        return false;
    /* The skew of batch.cu takes some of the range. */
    const int64_t range =
        MAX_PACKED - 2 * INT8_MAX - scheme->extend * (BATCH_TALLEST_TILE / 2 + 2 * CHUNK);
    const bool from_left = is_free(scheme, ADIAG_FREE_QUERY_START);
    const bool from_top = is_free(scheme, ADIAG_FREE_TARGET_START);
    /* From a free border one gap reaches any cell; otherwise it takes two. */
    const int64_t letters = MIN(from_left ? n : m + n, from_top ? m : m + n);
    return scheme->local || (scheme->highest + 2 * scheme->extend <= INT8_MAX &&
                             MIN(m, n) * scheme->highest <= range &&
                             2LL * scheme->open + letters * scheme->extend <= range);
}

static uint64_t key_for_pair(batch_planner *self, int32_t m, int32_t n)
{
    const double cells = (double)m * n;
    if (!in_batch_range(self->request->scheme, m, n) ||
        (cells > SMALL_PAIR && 2 * cells > self->spread_above))
        return 0;
    /* A warp of the smallest groups holds eight pairs. */
    const int smallest_group = (8 * cells > self->widen_above) + (4 * cells > self->widen_above);
    uint64_t *known = &self->shapes[(m - 1) / ROW_GRAIN][smallest_group];
    if (*known == 0)
        *known = choose_shape(self, ROUND_UP(m, ROW_GRAIN), smallest_group);
    const batch_shape shape = shape_of(*known);
    const batch_task alone = {0, 1, group_of(shape), shape.tiles, n};
    if (batch_slot_bytes(&alone, variant_rows[shape.variant], self->request->trace) >
        self->request->room)
        return 0;
    return *known | size_key((uint32_t)n);
}

static bool same_query(const pair *one, const pair *other)
{
    return one->query.offset == other->query.offset && one->query.length == other->query.length;
}

/* Returns the variants that have enough tasks for a launch, or else the busiest. */
static unsigned assign_keys(batch_planner *self, const pair *pairs, size_t count, sort_item *keys)
{
    size_t lanes[BATCH_VARIANTS] = {0};
    memset(self->shapes, 0, sizeof self->shapes);
    uint64_t key = 0, query = 0;
    self->batched_cells = 0;
    for (size_t at = 0; at < count; at++) {
        const int32_t m = pairs[at].query.length;
        const int32_t n = pairs[at].target.length;
        if (at == 0 || m != pairs[at - 1].query.length || n != pairs[at - 1].target.length)
            key = key_for_pair(self, m, n);
        query += self->shared_query && at > 0 && !same_query(&pairs[at], &pairs[at - 1]);
        keys[at] = (sort_item){key ? key | query << LENGTH_BITS : 0, (uint32_t)at};
        self->batched_cells += key ? (double)m * n : 0;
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

/* No task should outlast a warp's fair share of the cells. */
static void share_out(batch_planner *self, double cells)
{
    const batch_request *request = self->request;
    const double warps = card_warps(&request->model);
    self->widen_above = self->spread_above = cells / warps;
    if (request->trace) {
        self->widen_above =
            fmin(self->widen_above, fmin(PREFERRED_STORE, (double)request->room) / warps);
        self->spread_above =
            fmin(self->spread_above, fmin(LARGEST_STORE, (double)request->room) / warps);
    }
}

static void choose_keys(batch_planner *self, const pair *pairs, size_t count, sort_item *keys)
{
    uint64_t letters = 0;
    size_t queries = 1;
    double cells = 0;
    for (size_t at = 0; at < count; at++) {
        letters += (uint64_t)pairs[at].query.length;
        cells += (double)pairs[at].query.length * pairs[at].target.length;
        queries += at > 0 && !same_query(&pairs[at], &pairs[at - 1]);
    }
    self->typical_columns = cells / (double)letters;
    self->shared_query = count >= SHORTEST_SHARED_RUN * queries;
    share_out(self, cells);
    unsigned worthwhile = assign_keys(self, pairs, count, keys);
    /* The batch has the card to itself, so what the wavefront takes is no part of a share. */
    if (self->batched_cells > 0 && self->batched_cells < cells / 2) {
        share_out(self, self->batched_cells);
        worthwhile = assign_keys(self, pairs, count, keys);
    }
    if (worthwhile != self->variants) {
        self->variants = worthwhile;
        (void)assign_keys(self, pairs, count, keys);
    }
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
        cells += (uint64_t)cells_in_pair(member);
    }
    return cells;
}

static adiag_status form_tasks(const batch_planner *self, const pair *pairs, const sort_item *keys,
                               arena *memory, batch_plan *plan, adiag_error *error)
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
            *current = (batch_launch){rows, .first_task = plan->task_count};
        }
        batch_task *task = &formed[plan->task_count];
        current->cells += form_task(pairs, keys, at, plan->batched, task);
        current->tasks++;
        current->shared_bytes = MAX(current->shared_bytes, shared_bytes(self, rows, task->group));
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
    batch_planner self = {request, ALL_VARIANTS, .shared_query = false};
    choose_keys(&self, pairs, count, keys);
    plan->shared_query = self.shared_query;
    TRY(radix_sort(NULL, keys, count, error));
    for (size_t at = 0; at < count; at++) {
        plan->order[at] = keys[at].index;
        plan->batched += keys[at].key != 0;
    }
    return form_tasks(&self, pairs, keys, memory, plan, error);
}

adiag_status plan_one_query(const batch_request *request, int32_t rows, const sort_item *targets,
                            size_t count, uint64_t letters, arena *memory, batch_plan *plan,
                            adiag_error *error)
{
    const batch_planner self = {request, ALL_VARIANTS, true,
                                .typical_columns = (double)letters / (double)count};
    const batch_shape shape = shape_of(choose_shape(&self, rows, 0));
    const int group = group_of(shape), lane_rows = variant_rows[shape.variant];
    const size_t each = (size_t)(2 * WARP / group), tasks = DIVIDE_UP(count, each);
    *plan = (batch_plan){
        NULL,
        count,
        true,
        arena_take(memory, tasks, sizeof *plan->tasks, error),
        tasks,
        {{lane_rows, shared_bytes(&self, lane_rows, group), 0, tasks, letters * (uint64_t)rows}},
        1};
    if (!plan->tasks)
        return ADIAG_ERROR_MEMORY;
    for (size_t first = 0; first < count; first += each)
        plan->tasks[first / each] =
            (batch_task){(uint32_t)first, (uint32_t)MIN(each, count - first), group, shape.tiles,
                         (int32_t)targets[first].key};
    return ADIAG_OK;
}
