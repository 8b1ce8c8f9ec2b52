/* Sorts any mix of pairs into warps' tasks for the batch kernel, and picks out the pairs that suit
 * the wavefront better. */
#include "core/recurrence.h"
#include "gpu/batch.h"

#include <string.h>

#define LIST_VARIANT(R) R,
static const int variant_rows[BATCH_VARIANTS] = {BATCH_ROWS(LIST_VARIANT)};

enum {
    ALL_VARIANTS = (1 << BATCH_VARIANTS) - 1,
    GROUP_SIZES = 3,                 /* BATCH_MIN_GROUP, twice and four times that */
    ROW_GRAIN = 4 * BATCH_MIN_GROUP, /* every tile is a multiple of this high */
    SMALL_PAIR = 1 << 20,            /* cells that are not worth spreading over warps */
    SHORTEST_SHARED_RUN = 128, /* pairs of one query; fewer make tasks of too unlike lengths */
    SAMPLE = 8192,             /* pairs from which the variants are chosen */
    BLOCK_PER_SIZE = 2048,     /* pairs, of which one task may be left part empty */
    SIZE_HASH_BITS = 10,
    RARE_ABOVE_MEAN = 4, /* few pairs have more than so many times the mean of cells */
    WARPS_FOR_RARE_PAIR = 32,
    TASKS_PER_LAUNCH = 4 /* for each warp, over all streams, or a launch is mostly its tail */
};

/* Bytes of cells that all warps together store for their tracebacks. To stay below the first, a
 * warp gets fewer pairs, in wider groups. Pairs that would pass the second go to the wavefront,
 * which needs far less memory but fills twice. */
static const double PREFERRED_STORE = 4e9;
static const double LARGEST_STORE = 32e9;

/* Pairs are sorted by their shapes' keys, so that those of a task have one shape and about one
 * target length. The wavefront's pairs have the key 0. */
typedef union batch_shape {
    uint64_t key;
    struct {             /* from the lowest bits up */
        uint16_t length; /* the target's size_key */
        uint16_t tiles;
        uint16_t group;   /* its lanes */
        uint16_t variant; /* an index into variant_rows */
    };
} batch_shape;

enum { LENGTH_BITS = 16, LENGTH_PRECISION = 10 };

/* A key that orders positive sizes, with LENGTH_PRECISION bits after the leading one. */
static uint32_t size_key(uint32_t size)
{
    const int zeros = __builtin_clz(size);
    return (uint32_t)(31 - zeros) * (1 << LENGTH_PRECISION) +
           (size << zeros >> (31 - LENGTH_PRECISION));
}

typedef struct batch_planner {
    const gpu_call *owner;
    unsigned variants; /* a bit for each that may be used */
    bool shared_query, trace;
    size_t room;
    double typical_columns, mean_cells;
    size_t block;        /* the most pairs that are sorted together */
    double widen_above;  /* a task of more cells takes wider groups, and so fewer pairs */
    double spread_above; /* if two pairs alone have more cells, they go to the wavefront */
    batch_shape shapes[BATCH_MAX_QUERY / ROW_GRAIN][GROUP_SIZES]; /* once chosen */
} batch_planner;

static size_t shared_bytes(const batch_planner *self, int rows, int group)
{
    const size_t profile = profile_bytes(rows, true, self->owner->scheme.padding);
    return (size_t)WARP / BATCH_MIN_GROUP * STAGE_BYTES +
           (self->shared_query ? profile / (size_t)(2 * WARP / group) : profile);
}

size_t batch_slot_bytes(const batch_task *task, int rows, bool trace)
{
    const size_t runs = (size_t)(WARP / task->group) * batch_group_runs(task, rows);
    return batch_boundary_bytes(task) +
           (trace ? batch_cell_bytes(task, rows) + runs * sizeof(adiag_run) : 0);
}

/* In proportion to a scheduler's time for one pair. Each tile takes a step for each column, some
 * more while the group's lanes start and finish in turn, and a set-up that builds the profile. */
static double pair_clocks(const batch_planner *self, batch_shape shape)
{
    const int rows = variant_rows[shape.variant];
    const int group = shape.group;
    const double depth = card_depth(&self->owner->card, shared_bytes(self, rows, group));
    const double steps = self->typical_columns + 1.3 * group;
    const double built = self->shared_query ? group / (2.0 * WARP) : 1;
    const double setup = 600 + 8.0 * rows * (self->owner->scheme.padding + 1) * built;
    return depth == 0 ? (double)INFINITY
                      : shape.tiles *
                            (steps * step_clocks(rows, (int)ceil(depth)) / depth + setup) * group;
}

static batch_shape choose_shape(const batch_planner *self, int32_t rows, uint16_t smallest_group)
{
    batch_shape best = {0};
    double lowest = INFINITY;
    for (batch_shape shape = {0}; shape.variant < BATCH_VARIANTS; shape.variant++) {
        if (!(self->variants >> shape.variant & 1))
            continue;
        for (shape.group = smallest_group; shape.group <= WARP; shape.group *= 2) {
            shape.tiles = (uint16_t)DIVIDE_UP(rows, shape.group * variant_rows[shape.variant]);
            const double clocks = pair_clocks(self, shape);
            best = clocks < lowest ? shape : best;
            lowest = MIN(lowest, clocks);
        }
    }
    return best;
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

static batch_shape shape_for_pair(batch_planner *self, int32_t m, int32_t n)
{
    const double cells = (double)m * n;
    if (!in_batch_range(self->owner->work->scheme, m, n) ||
        (cells > SMALL_PAIR && 2 * cells > self->spread_above))
        return (batch_shape){0};
    /* A warp holds eight pairs in the smallest groups, four in the next, and two in the widest. */
    const int widened = (8 * cells > self->widen_above) + (4 * cells > self->widen_above);
    batch_shape *known = &self->shapes[(m - 1) / ROW_GRAIN][widened];
    if (known->key == 0)
        *known = choose_shape(self, ROUND_UP(m, ROW_GRAIN), (uint16_t)(BATCH_MIN_GROUP << widened));
    const batch_task alone = {0, 1, known->group, known->tiles, n};
    const bool fits =
        batch_slot_bytes(&alone, variant_rows[known->variant], self->trace) <= self->room;
    return (batch_shape){fits ? known->key | size_key((uint32_t)n) : 0};
}

/* What a sample of the pairs says of the batch. */
typedef struct batch_census {
    unsigned worthwhile; /* the variants that have enough tasks for a launch, and the busiest */
    double cells;
    size_t sizes; /* roughly how many differ enough to go to different tasks */
} batch_census;

static uint32_t size_hash(const pair *subject)
{
    const uint32_t size = (uint32_t)(subject->query.length - 1) / ROW_GRAIN << LENGTH_BITS ^
                          size_key((uint32_t)subject->target.length) >> LENGTH_PRECISION / 2;
    return size * 0x9e3779b1 >> (32 - SIZE_HASH_BITS);
}

static batch_census take_census(batch_planner *self, const pair *pairs, size_t count)
{
    size_t lanes[BATCH_VARIANTS] = {0};
    bool seen[1 << SIZE_HASH_BITS] = {0};
    batch_census found = {0};
    const size_t stride = count / SAMPLE | 1;
    for (size_t at = 0; at < count; at += stride) {
        const batch_shape shape =
            shape_for_pair(self, pairs[at].query.length, pairs[at].target.length);
        lanes[shape.variant] += stride * shape.group / 2;
        found.cells += shape.key ? (double)stride * (double)cells_in_pair(&pairs[at]) : 0;
        bool *known = &seen[size_hash(&pairs[at])];
        found.sizes += !*known;
        *known = true;
    }
    const size_t enough = (size_t)card_warps(&self->owner->card) * TASKS_PER_LAUNCH * WARP /
                          (size_t)(1 + self->owner->other_streams);
    int busiest = 0;
    for (int variant = 0; variant < BATCH_VARIANTS; variant++) {
        found.worthwhile |= (lanes[variant] >= enough ? 1U : 0) << variant;
        if (lanes[variant] * (size_t)variant_rows[variant] >
            lanes[busiest] * (size_t)variant_rows[busiest])
            busiest = variant;
    }
    found.worthwhile |= 1U << busiest;
    return found;
}

/* No task should outlast a warp's fair share of the cells. While other streams keep the card
 * busy, a rare large pair takes the room of many warps, rather than the wavefront's two fills. */
static void share_out(batch_planner *self, double cells)
{
    const double warps = card_warps(&self->owner->card);
    self->widen_above = cells / warps;
    self->spread_above = cells / warps * (1 + self->owner->other_streams);
    if (!self->trace)
        return;
    const double store = fmin(LARGEST_STORE, (double)self->room) / warps;
    const bool rare = self->owner->other_streams && RARE_ABOVE_MEAN * self->mean_cells < store;
    self->widen_above = fmin(self->widen_above, fmin(PREFERRED_STORE, (double)self->room) / warps);
    self->spread_above = fmin(self->spread_above, rare ? WARPS_FOR_RARE_PAIR * store : store);
}

static void start_planner(batch_planner *self, const pair *pairs, size_t count)
{
    uint64_t letters = 0;
    size_t queries = 0, run = 0, longest_run = 0;
    double cells = 0;
    for (size_t at = 0; at < count; at++) {
        letters += (uint64_t)pairs[at].query.length;
        cells += (double)cells_in_pair(&pairs[at]);
        run = at > 0 && is_same_span(pairs[at].query, pairs[at - 1].query) ? run + 1 : 1;
        queries += run == 1;
        longest_run = MAX(longest_run, run);
    }
    self->typical_columns = cells / (double)letters;
    self->mean_cells = cells / (double)count;
    self->shared_query = count >= SHORTEST_SHARED_RUN * queries;
    share_out(self, cells);
    batch_census census = take_census(self, pairs, count);
    /* The batch has the card to itself, so what the wavefront takes is no part of a share. */
    if (census.cells > 0 && census.cells < cells / 2) {
        share_out(self, census.cells);
        census = take_census(self, pairs, count);
    }
    /* Pairs of few sizes are planned a few at a time, in the cache, and still fill their tasks. */
    self->block = MIN(census.sizes * BLOCK_PER_SIZE, self->shared_query ? longest_run : count);
    self->variants = census.worthwhile;
    memset(self->shapes, 0, sizeof self->shapes);
}

/* Keys the next pairs that may share tasks, and returns how many. */
static size_t key_block(batch_planner *self, const pair *pairs, size_t first, size_t count,
                        sort_item *keys)
{
    uint64_t key = 0;
    size_t at = first;
    for (; at < MIN(count, first + self->block) &&
           (!self->shared_query || is_same_span(pairs[at].query, pairs[first].query));
         at++) {
        if (at == first || pairs[at].query.length != pairs[at - 1].query.length ||
            pairs[at].target.length != pairs[at - 1].target.length)
            key = shape_for_pair(self, pairs[at].query.length, pairs[at].target.length).key;
        keys[at - first] = (sort_item){key, (uint32_t)at};
    }
    return at - first;
}

/* Makes a task of the next sorted pairs that share a shape, and counts it for its variant's launch.
 * Returns a key that orders tasks by variant and then by size. */
static uint32_t form_task(const batch_planner *self, const pair *pairs, const sort_item *keys,
                          size_t count, batch_plan *plan, batch_task *task)
{
    const batch_shape shape = {keys->key};
    batch_launch *own = &plan->launches[BATCH_VARIANTS - 1 - shape.variant];
    *task = (batch_task){(uint32_t)plan->batched, 0, shape.group, shape.tiles, 0};
    const sort_item *end = keys + MIN(count, (size_t)(2 * WARP / task->group));
    for (const sort_item *at = keys; at < end && (at->key ^ keys->key) >> LENGTH_BITS == 0; at++) {
        plan->order[plan->batched++] = at->index;
        task->columns = MAX(task->columns, pairs[at->index].target.length);
        task->count++;
        own->cells += (uint64_t)cells_in_pair(&pairs[at->index]);
    }
    own->rows = variant_rows[shape.variant];
    own->tasks++;
    own->shared_bytes = MAX(own->shared_bytes, shared_bytes(self, own->rows, task->group));
    return (uint32_t)shape.variant << LENGTH_BITS |
           size_key((uint32_t)task->tiles * (uint32_t)(task->columns + task->group));
}

adiag_status plan_batch(const gpu_call *owner, const pair *pairs, size_t count, bool trace,
                        size_t room, batch_plan *plan)
{
    batch_planner self = {owner, ALL_VARIANTS, .trace = trace, .room = room};
    start_planner(&self, pairs, count);
    *plan = (batch_plan){.shared_query = self.shared_query};
    TRY(TAKE_ON_HOST(owner, plan->order, count));
    sort_item *keys = NULL;
    TRY(TAKE_ON_HOST(owner, keys, self.block));
    batch_task *formed = NULL;
    TRY(TAKE_ON_HOST(owner, formed, count));
    sort_item *sizes = NULL;
    TRY(TAKE_ON_HOST(owner, sizes, count));
    uint32_t *unbatched = plan->order + count;
    for (size_t first = 0, keyed = 0; first < count; first += keyed) {
        keyed = key_block(&self, pairs, first, count, keys);
        TRY(radix_sort(NULL, keys, keyed, owner->error));
        size_t at = 0;
        for (; at < keyed && keys[at].key != 0; at += formed[plan->task_count++].count)
            sizes[plan->task_count] = (sort_item){
                form_task(&self, pairs, keys + at, keyed - at, plan, &formed[plan->task_count]),
                (uint32_t)plan->task_count};
        for (; at < keyed; at++)
            *--unbatched = keys[at].index;
    }
    TRY(radix_sort(NULL, sizes, plan->task_count, owner->error));
    TRY(TAKE_ON_HOST(owner, plan->tasks, plan->task_count));
    for (size_t at = 0; at < plan->task_count; at++)
        plan->tasks[at] = formed[sizes[at].index];
    return ADIAG_OK;
}

adiag_status plan_one_query(const gpu_call *owner, int32_t rows, const sort_item *targets,
                            size_t count, uint64_t letters, batch_plan *plan)
{
    const batch_planner self = {owner, ALL_VARIANTS, true,
                                .typical_columns = (double)letters / (double)count};
    const batch_shape shape = choose_shape(&self, rows, BATCH_MIN_GROUP);
    const int group = shape.group, lane_rows = variant_rows[shape.variant];
    const size_t each = (size_t)(2 * WARP / group), tasks = DIVIDE_UP(count, each);
    *plan = (batch_plan){.shared_query = true, .task_count = tasks};
    TRY(TAKE_ON_HOST(owner, plan->tasks, tasks));
    *plan->launches = (batch_launch){lane_rows, shared_bytes(&self, lane_rows, group), tasks,
                                     letters * (uint64_t)rows};
    for (size_t first = 0; first < count; first += each)
        plan->tasks[first / each] =
            (batch_task){(uint32_t)first, (uint32_t)MIN(each, count - first), group, shape.tiles,
                         (int32_t)targets[first].key};
    return ADIAG_OK;
}
