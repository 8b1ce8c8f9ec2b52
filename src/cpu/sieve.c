/* Rules out, by a coarse fill, the columns that hold no local alignment of the least score.
 *
 * A query's targets mostly lie side by side in the codes, or overlap, as windows do. The coarse
 * fill takes such a run of codes for one sequence, which can only raise its bound, and gives each
 * lane an equal length of it. No lane is then padded, and no overlap is filled twice.
 *
 *     targets  |-----|--|----------------|---|------|-----|
 *     lanes    |==========|==========|==========|=========|
 *     marks                 x                                where the bound reaches the goal */
#include "base/sort.h"
#include "cpu/plan.h"

#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_CELLS = 1 << 20, /* that repay waking the threads */
    PROBE_DIVISOR = 8,      /* a block is given up only in this first part of a fill */
    PAIRS_IN_SHARE = 8192,  /* for each of which a thread gets one more share */
    ROWS_EACH = 512,   /* for each thread and one more, repay the work on islands that is serial */
    FEWEST_STEPS = 64, /* stretches in a lane, for islands */
    NEAR = 16          /* stretches, within which two islands are cheaper as one */
};

/* The share of the columns above which a block leaves too much to the exact kernels. */
static const double MOST_LEFT[] = {[COARSEST_BLOCK] = 0.05, [FINEST_BLOCK] = 0.25};

/* Sorted pairs of one query, and the codes that their targets lie in. */
typedef struct sieve_task {
    const sort_item *first, *end;
    size_t offset, columns;
    int32_t least_score;
} sieve_task;

typedef struct sieve {
    const pair_batch *batch;
    pair *left;
    sort_item *items; /* the pairs to be sieved, by query; then keyed by their equal shares */
    size_t count;
} sieve;

/* A task's lanes and marks, counted in stretches. */
typedef struct sieve_fill {
    coarse_group lanes;
    size_t starts[WIDEST_VECTOR], steps, all;
    size_t mark_cost; /* about what a mark leaves to the exact kernels */
    bool overlapping; /* by an alignment's span; if not, each lane's start is marked */
    uint8_t *marks;
} sieve_fill;

/* Sets `repaid`, unless it gives up. */
static adiag_status mark_stretches(const cpu_call *call, sieve_fill *self, bool *repaid,
                                   adiag_error *error)
{
    double allowed = MOST_LEFT[self->lanes.block] * (double)self->all / PROBE_DIVISOR;
    const int64_t range = call->scores.coarse.range, highest = call->work->scheme->highest;
    size_t paid_until[WIDEST_VECTOR] = {0};
    memset(self->marks, 0, self->all);
    for (size_t step = 0; step < self->steps; step++) {
        if (step % 256 == 0)
            TRY(monitor_advance(call->work->monitor, 0, error));
        if (!call->simd->fill_coarse(&self->lanes, step * STRETCH))
            continue;
        for (int lane = 0; lane < call->simd->vector; lane++) {
            if (self->lanes.peak[lane] < self->lanes.least)
                continue;
            /* Beyond the range a sum may wrap, as far on as a gap can carry such a score. */
            const size_t at = self->starts[lane] + step, far = 2 + (size_t)highest / STRETCH;
            memset(self->marks + at, 1,
                   self->lanes.peak[lane] > range ? MIN(far, self->all - at) : 1);
            if (step >= paid_until[lane]) {
                paid_until[lane] = step + self->mark_cost;
                allowed -= (double)self->mark_cost;
            }
        }
        if (allowed < 0 && step <= self->steps / PROBE_DIVISOR)
            return ADIAG_OK;
    }
    for (int lane = 1; !self->overlapping && lane < call->simd->vector; lane++)
        self->marks[self->starts[lane]] = 1;
    *repaid = true;
    return ADIAG_OK;
}

/* Cuts each target to within `reach` of its marks, and returns the columns that this took. */
static uint64_t cut_targets(const sieve *self, const sieve_task *task, const uint8_t *marks,
                            size_t reach)
{
    uint64_t taken = 0;
    for (const sort_item *item = task->first; item < task->end; item++) {
        span *target = &self->left[item->index].target;
        const size_t from = target->offset - task->offset, to = from + (size_t)target->length;
        size_t first = from / STRETCH, end = DIVIDE_UP(to, STRETCH);
        while (first < end && !marks[first])
            first++;
        while (first < end && !marks[end - 1])
            end--;
        const size_t start = MAX(from + reach, first * STRETCH) - reach;
        const size_t length = first < end ? MIN(end * STRETCH + reach, to) - start : 0;
        taken += to - from - length;
        *target = (span){task->offset + start, (int32_t)length};
    }
    return taken;
}

/* False if the lanes would be too short to repay their overlaps or their marked starts. */
static bool plan_fill(const cpu_call *call, const sieve_task *task, span query, sieve_fill *self)
{
    /* A path of the least score has reached the goal before the rows that could earn the rest. */
    const scoring_scheme *scheme = call->work->scheme;
    const int32_t enough = MIN((int32_t)call->scores.coarse.range, SAFE_GOAL * scheme->highest);
    const int32_t goal = MIN(task->least_score, enough);
    const int32_t rows = query.length - (task->least_score - goal) / scheme->highest;
    *self = (sieve_fill){
        {&call->scores, call->work->codes + query.offset, rows, COARSEST_BLOCK, .least = goal},
        .all = DIVIDE_UP(task->columns, STRETCH)};
    const size_t lanes = (size_t)call->simd->vector, share = DIVIDE_UP(self->all, lanes);
    const size_t overlap = longest_span(scheme, (size_t)rows) / STRETCH + 1;
    const size_t target = self->all / (size_t)(task->end - task->first) + 1;
    self->overlapping = overlap <= 2 * target;
    self->steps = share + (self->overlapping ? overlap : 0);
    self->mark_cost = MIN(MAX(2 * overlap, target / 8), target);
    for (size_t lane = 0; lane < lanes; lane++) {
        self->starts[lane] = MIN(lane * share, self->all - MIN(self->steps, self->all));
        self->lanes.letters[lane] = call->work->codes + task->offset + self->starts[lane] * STRETCH;
    }
    return share >= (self->overlapping ? 2 * overlap : 8 * target) &&
           coarse_state_bytes(rows, call->simd->vector) + self->all <= call->scratch / 2;
}

static adiag_status run_task(const sieve *self, const sieve_task *task, workspace *space,
                             adiag_error *error)
{
    const cpu_call *call = self->batch->call;
    const span query = self->left[task->first->index].query;
    sieve_fill fill;
    if (task->columns < (size_t)STRETCH * WIDEST_VECTOR || !plan_fill(call, task, query, &fill))
        return ADIAG_OK;
    const size_t state = coarse_state_bytes(fill.lanes.rows, call->simd->vector);
    TRY(growable_renew(&space->scratch, state + fill.all, error));
    fill.lanes.state = space->scratch.data;
    fill.marks = (uint8_t *)space->scratch.data + state;
    bool repaid = false;
    for (; !repaid && fill.lanes.block >= FINEST_BLOCK; fill.lanes.block /= 2)
        TRY(mark_stretches(call, &fill, &repaid, error));
    if (!repaid)
        return ADIAG_OK;
    const uint64_t taken =
        cut_targets(self, task, fill.marks, longest_span(call->work->scheme, (size_t)query.length));
    space->ruled_out_cells += (double)taken * fill.lanes.rows;
    space->pruned_cells += (double)taken * (query.length - fill.lanes.rows);
    return monitor_advance(call->work->monitor, taken * (uint64_t)query.length, error);
}

/* Takes the pairs from `first` on that have one share and query, like least scores, and few codes
 * between their targets. */
static sieve_task next_task(const sieve *self, const sort_item *first)
{
    const pair *head = &self->batch->pairs[first->index];
    sieve_task task = {first, first, head->target.offset, 0,
                       self->batch->known[first->index].least_score};
    for (size_t letters = 0; task.end < self->items + self->count; task.end++) {
        const pair *next = &self->batch->pairs[task.end->index];
        const int32_t least = self->batch->known[task.end->index].least_score;
        const size_t columns = next->target.offset + (size_t)next->target.length - task.offset;
        letters += (size_t)next->target.length;
        const bool alike = task.end->key == first->key && is_same_span(next->query, head->query) &&
                           abs(least - task.least_score) <= least / 4;
        const bool near = next->target.offset >= task.offset &&
                          columns <= MIN(letters + letters / 4, 4 * self->batch->call->scratch);
        if (task.end > first && !(alike && near))
            break;
        task.columns = MAX(task.columns, columns);
        task.least_score = MIN(task.least_score, least);
    }
    return task;
}

static adiag_status run_share(void *shared, size_t share, int worker, adiag_error *error)
{
    const sieve *self = shared;
    for (const sort_item *next = self->items; next < self->items + self->count; next++) {
        if (next->key != share)
            continue;
        const sieve_task task = next_task(self, next);
        TRY(run_task(self, &task, &self->batch->call->spaces[worker], error));
        next = task.end - 1;
    }
    return ADIAG_OK;
}

adiag_status sieve_pairs(const pair_batch *batch, pair *left, adiag_error *error)
{
    FREED_BY(arena_free) arena memory = {0};
    sieve self = {batch, .left = left};
    TRY(TAKE(&memory, self.items, batch->count, error));
    double cells = 0, before = 0;
    for (uint32_t at = 0; at < batch->count; at++) {
        const int64_t least = batch->known[at].has_end ? 0 : batch->known[at].least_score;
        left[at] = batch->pairs[at];
        if (least > 0 &&
            least <= (int64_t)batch->call->work->scheme->highest * left[at].query.length) {
            self.items[self.count++] = (sort_item){left[at].query.offset, at};
            cells += (double)cells_in_pair(&left[at]);
        }
    }
    TRY(radix_sort(batch->call->pool, self.items, self.count, error));
    const size_t threads = (size_t)batch->call->threads;
    const size_t shares = threads * MIN(self.count / threads / PAIRS_IN_SHARE + 1, threads);
    for (sort_item *item = self.items; item < self.items + self.count; item++) {
        item->key = MIN((size_t)(before / cells * (double)shares), shares - 1);
        before += (double)cells_in_pair(&left[item->index]);
    }
    return workers_run(batch->call->pool, cells < FEWEST_CELLS ? 0 : shares, run_share, &self,
                       error);
}

/* For islands, a path earns a bonus for each stretch that it enters, so a peak bounds its length
 * too. That holds within a segment: from a lane's start, or a stretch whose sums may have wrapped,
 * to the next. An alignment has a piece in each segment that it crosses; their bounds add up. */
typedef struct stretch_bound {
    int16_t peak;
    bool wraps, starts_segment;
    int32_t before; /* there: no path arrives with more */
} stretch_bound;

typedef struct island_search {
    coarse_group lanes;
    const cpu_call *call;
    const sifting *wanted;
    size_t bytes, count, steps; /* of the lanes' state; stretches in all, and in a lane */
    stretch_bound *bounds;      /* after the first thread's state */
    int64_t allowed;            /* atomic: stretches that the probe may still leave */
} island_search;

static adiag_status fill_part(void *shared, size_t part, int worker, adiag_error *error)
{
    island_search *self = shared;
    const cpu_call *call = self->call;
    const scoring_scheme *scheme = call->work->scheme;
    coarse_group lanes = self->lanes;
    TRY(growable_renew(&call->spaces[worker].scratch, self->bytes, error));
    lanes.state = call->spaces[worker].scratch.data;
    const size_t width = (size_t)call->simd->vector, steps = self->steps,
                 first = part * width * steps;
    const int32_t limit = (int32_t)call->scores.coarse.range - lanes.bonus;
    const int32_t goal = MIN(self->wanted->least_score, limit), most = STRETCH * scheme->highest;
    int32_t levels[WIDEST_VECTOR] = {0}; /* the peak, or what a deletion may still carry */
    const uint8_t *target = call->work->codes + self->wanted->whole.target.offset;
    for (size_t lane = 0; lane < width; lane++)
        lanes.letters[lane] = target + MIN(first + lane * steps, self->count - steps) * STRETCH;
    for (size_t step = 0, left = 0; step < steps; step++, left = 0) {
        TRY(monitor_advance(call->work->monitor, 0, error));
        (void)call->simd->fill_coarse(&lanes, step * STRETCH);
        for (size_t lane = 0; lane < width; lane++) {
            const size_t own = first + lane * steps, at = MIN(own, self->count - steps) + step;
            const int32_t last = levels[lane];
            levels[lane] = MAX(last + lanes.bonus - STRETCH * scheme->extend, lanes.peak[lane]);
            left += levels[lane] < goal ? 0 : last < goal ? NEAR : 1;
            const bool wraps = MAX(last, levels[lane]) > limit;
            stretch_bound *bound = &self->bounds[at];
            if (at >= own)
                *bound = (stretch_bound){(int16_t)(wraps ? most : levels[lane]), wraps,
                                         wraps || at == own || bound[-1].wraps, 0};
        }
        if (step <= steps / PROBE_DIVISOR &&
            __atomic_sub_fetch(&self->allowed, (int64_t)left, __ATOMIC_RELAXED) < 0)
            break;
    }
    return ADIAG_OK;
}

/* Goes from right to left. Every prefix and every suffix of an alignment scores above 0. */
static adiag_status join_segments(const island_search *self, adiag_error *error)
{
    stretch_bound *bounds = self->bounds;
    const int64_t bonus = self->lanes.bonus;
    for (size_t first = 0, at = 1; at < self->count; at++)
        if (bounds[at].starts_segment) {
            const int64_t carried = bounds[first].before - bonus * (int64_t)(at - 1 - first);
            bounds[at].before = (int32_t)MIN(MAX(carried, 0) + bounds[at - 1].peak, INT32_MAX);
            first = at;
        }
    island_list *found = self->wanted->found;
    island next = self->wanted->label, *open = NULL;
    int64_t best = 0; /* no path gains more from the segment's start on */
    for (size_t first = self->count, at = first; at-- > 0;) {
        const int64_t rest = at < first ? best : 0,
                      needed = MAX(self->wanted->least_score - rest, 1);
        for (; at < first || !bounds[first].starts_segment; best = 0)
            first--;
        const int64_t peak = bounds[at].peak, whole = peak - bonus * (int64_t)(at - first);
        const bool crosses = whole + rest > 0 && bounds[first].before + whole >= needed;
        best = MAX(best, whole + rest);
        if (!crosses && peak < needed)
            continue;
        const size_t back = crosses ? at : (size_t)((peak - needed) / bonus);
        next.start = (uint32_t)((at - MIN(back, at - first)) * STRETCH);
        next.end = (uint32_t)MIN((at + 1) * STRETCH, (size_t)self->wanted->whole.target.length);
        if (!open || next.end + NEAR * STRETCH < open->start)
            TRY(APPEND(*found, next, error));
        open = &found->at[found->count - 1];
        open->start = MIN(open->start, next.start);
    }
    return ADIAG_OK;
}

adiag_status find_islands(const cpu_call *call, const sifting *wanted, bool *done,
                          adiag_error *error)
{
    const scoring_scheme *scheme = call->work->scheme;
    const span query = wanted->whole.query, target = wanted->whole.target;
    const size_t parts = (size_t)call->threads, lanes = parts * (size_t)call->simd->vector;
    const size_t bytes = coarse_state_bytes(query.length, call->simd->vector),
                 count = DIVIDE_UP((size_t)target.length, STRETCH), steps = DIVIDE_UP(count, lanes);
    const coarse_group group = {&call->scores, call->work->codes + query.offset, query.length,
                                COARSEST_BLOCK, .bonus = MIN(scheme->highest, scheme->extend)};
    /* A known score spares a fill its last rows, but the sieve's lanes overlap, or it declines. */
    const size_t rows = (size_t)MAX(query.length - wanted->known_score / scheme->highest, 0);
    const double overlaps = (double)(longest_span(scheme, rows) * lanes) / target.length;
    if ((size_t)query.length < ROWS_EACH * (parts + 1) || steps < FEWEST_STEPS ||
        (double)rows * (1 + MIN(overlaps, 1)) < 0.75 * query.length ||
        bytes + count * sizeof(stretch_bound) > call->scratch / 2)
        return ADIAG_OK;
    TRY(growable_renew(&call->spaces->scratch, bytes + count * sizeof(stretch_bound), error));
    stretch_bound *bounds = (stretch_bound *)((uint8_t *)call->spaces->scratch.data + bytes);
    island_search self = {group, call, wanted, bytes, count, steps, bounds, -1};
    for (; self.allowed < 0; self.lanes.block /= 2) {
        if (self.lanes.block < FINEST_BLOCK)
            return ADIAG_OK;
        self.allowed = (int64_t)(3 * MOST_LEFT[self.lanes.block] * (double)count) / PROBE_DIVISOR;
        TRY(workers_run(call->pool, parts, fill_part, &self, error));
    }
    *done = true;
    call->spaces->ruled_out_cells += (double)cells_in_pair(&wanted->whole);
    call->spaces->pruned_cells -= (double)cells_in_pair(&wanted->whole); /* its windows add them */
    return join_segments(&self, error);
}
