#include "cpu/plan.h"

#include "base/sort.h"
#include "core/alphabet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    KIND_SHIFT = 61,     /* in the key that pairs are sorted by */
    BAND_MARGIN = 24,    /* rows that a group fills beside the live ones */
    MANY = 8,            /* pairs with one query, which may fill a group by themselves */
    ITEMS_EACH = 1 << 13 /* repay a thread's waking */
};

/* Times, in units of one vector of cells in a group with one query. Keys cost less than is said
 * here, but must not win long reads from the tiles, which fill unrelated stretches in 8 bits. */
static const double GROUP_VECTOR[] = {[ONE_QUERY] = 1, [KEYS] = 1.5, [MIXED] = 3.3};
static const double GROUP_LETTER = 4, GROUP_START = 1000;
static const double TILE_VECTOR = 1.5, TILE_COLUMN = 28, TILE_ROW = 4, TILE_START = 500;
static const double EDIT_STEP = 4; /* of a strip, and one more for each code */
static const double WORTH_A_THREAD = 100000;

/* The highest code of a sequence. The last answer is kept, since pairs often share one. */
typedef struct highest_code {
    span of;
    uint8_t code;
} highest_code;

static uint8_t highest_code_of(highest_code *last, const uint8_t *codes, span letters)
{
    if (!is_same_span(last->of, letters)) {
        uint8_t code = 0;
        for (size_t k = 0; k < (size_t)letters.length; k++)
            code = MAX(code, codes[letters.offset + k]);
        *last = (highest_code){letters, code};
    }
    return last->code;
}

static bool is_keyable(const cpu_call *call, const pair *subject, highest_code last[2])
{
    const uint8_t *keyable = call->scores.keyable;
    const int32_t codes = call->scores.codes, highest_base = MIN(codes, DNA_N) - 1;
    if (keyable[codes - 1] == codes)
        return true;
    if (keyable[highest_base] <= highest_base)
        return false;
    return highest_code_of(&last[COLUMNS], call->work->codes, subject->target) <
           keyable[highest_code_of(&last[ROWS], call->work->codes, subject->query)];
}

/* Sixteen bits that grow with the logarithm of a length, in 256 steps to each doubling. */
static uint64_t length_class(int32_t length)
{
    const int zeros = __builtin_clz((uint32_t)length);
    return (uint64_t)(31 - zeros) << 8 | ((uint32_t)length << zeros >> 23 & 0xff);
}

/* Pairs go by query if that helps, else by its rough length; then by the target's length. */
static uint64_t order_of(const pair *subject, bool by_query, uint64_t kind)
{
    const uint64_t rows = length_class(subject->query.length);
    const uint64_t columns = length_class(subject->target.length);
    if (by_query)
        return kind << KIND_SHIFT | (uint64_t)1 << 60 | rows << 47 |
               (uint64_t)(subject->query.offset & INT32_MAX) << 16 | columns;
    return kind << KIND_SHIFT | rows >> 5 << 48 | columns << 16 | rows;
}

/* Fills a pair's band, and returns what that adds to its kind. */
static uint8_t find_band(const pair_batch *self, size_t index)
{
    const scoring_scheme *scheme = self->call->work->scheme;
    const pair_facts known = self->known[index];
    const int32_t rows = self->pairs[index].query.length,
                  columns = self->pairs[index].target.length;
    self->bands[index] = (score_band){0};
    if (known.has_end && !self->call->runs)
        return SETTLED;
    /* A search's cut-off is mostly too far from a perfect score to skip anything. */
    if (known.least_score == ANY_SCORE ||
        (scheme->local && known.least_score < (int64_t)MIN(rows, columns) * scheme->highest / 4))
        return 0;
    const dp_region whole = whole_matrix(scheme, rows, columns);
    const score_goal goal = goal_at_any_end(scheme, &whole, known.least_score);
    score_band band = {live_diagonals(&goal, &whole), dead_score(scheme, &goal, &whole),
                       known.least_score, 0};
    if (is_empty(band.diagonals))
        return SETTLED;
    if (goal.highest + goal.extend[ROWS] == 0) /* no row is the worse for what it has left */
        return 0;
    /* The band narrows to nothing on its way, and what is unrelated dies after so many rows. */
    const double width = (double)band.diagonals.last - band.diagonals.first + abs(rows - columns);
    const double slack = (double)MIN(rows, columns) * scheme->highest - known.least_score;
    const double lasting = 1.4 * slack / MAX(scheme->highest, 1);
    const double live = MIN(width / 2, lasting * MAX(1, (double)rows / columns)) + BAND_MARGIN;
    if (live > 0.9 * rows)
        return 0;
    band.live_rows = (int32_t)live;
    self->bands[index] = band;
    return BANDED;
}

/* A query's place in a table of counts. A collision costs only speed. */
static uint8_t *tally_of(uint8_t *tallies, size_t size, span query)
{
    return &tallies[(query.offset * 0x9e3779b97f4a7c15 >> 32) * size >> 32];
}

adiag_status plan_order(pair_batch *self, adiag_error *error)
{
    const pair *pairs = self->pairs;
    plan_item *items = self->items;
    size_t count = 0;
    for (uint32_t k = 0; k < self->count; k++)
        if (pairs[k].target.length)
            items[count++].index = k;
    self->count = count;
    sort_item *sorted = allocate(count, sizeof *sorted + 1, error);
    if (!sorted)
        return ADIAG_ERROR_MEMORY;
    highest_code last[2] = {0};
    uint8_t *tallies = memset(sorted + count, 0, count);
    for (size_t k = 0; k < count; k++) {
        const uint32_t at = items[k].index;
        const bool keyable = is_keyable(self->call, &pairs[at], last);
        items[k].kind =
            (uint8_t)((keyable ? KEYABLE : 0) | (self->known ? find_band(self, at) : 0));
        uint8_t *tally = tally_of(tallies, count, pairs[at].query);
        if (!keyable && *tally < MANY)
            ++*tally;
    }
    for (size_t k = 0; k < count; k++) {
        const uint32_t at = items[k].index;
        const uint8_t kind = items[k].kind;
        const bool by_query =
            !(kind & KEYABLE) && *tally_of(tallies, count, pairs[at].query) == MANY;
        sorted[k] = (sort_item){order_of(&pairs[at], by_query, kind), at};
    }
    const adiag_status status = radix_sort(self->call->pool, sorted, count, error);
    for (size_t k = 0; k < count; k++)
        items[k] =
            (plan_item){.index = sorted[k].index, .kind = (uint8_t)(sorted[k].key >> KIND_SHIFT)};
    free(sorted);
    plan_the_rest(self);
    return status;
}

void plan_the_rest(pair_batch *self)
{
    size_t left = 0;
    double cells = 0;
    for (size_t k = 0; k < self->count; k++) {
        if (!self->items[k].done) {
            cells += plan_cells(self, &self->items[k]);
            self->items[left++] = self->items[k];
        }
    }
    self->count = left;
    self->cells = cells;
}

double plan_cells(const pair_batch *self, const plan_item *item)
{
    const pair *subject = &self->pairs[item->index];
    const int32_t rows =
        item->kind & BANDED ? self->bands[item->index].live_rows : subject->query.length;
    return item->kind & SETTLED ? 0 : (double)rows * subject->target.length;
}

static inline double time_singly(const pair_batch *self, const plan_item *item, int lanes)
{
    const pair *subject = &self->pairs[item->index];
    const double rows = subject->query.length;
    double columns = subject->target.length, live = rows, passes = 1;
    if (item->kind & BANDED) {
        const double band = self->bands[item->index].live_rows;
        live = MIN(band + 8 * sqrt(band), rows);
        if (self->call->work->scheme->local && columns > 2 * rows) /* mostly unrelated: 8 bits */
            lanes = self->call->simd->vector;
        /* A group keeps its band, where tiles are filled again. */
        passes = self->call->runs && columns < 2 * rows ? 2 : 1;
    }
    if (self->known && self->known[item->index].has_end && self->call->work->scheme->free_ends)
        columns = MIN(columns, 2 * rows);
    if (self->call->edits.unit)
        return (1 + !!self->call->runs) * columns * (EDIT_STEP + self->call->scores.codes) *
               (1 + live / edit_strip_rows(self->call->simd));
    return passes * columns * (live * (TILE_VECTOR / lanes) + TILE_COLUMN) + rows * TILE_ROW +
           TILE_START;
}

/* Lanes whose bands lie apart fill each other's rows. */
static score_band join_bands(score_band one, score_band other)
{
    const interval both = hull(one.diagonals, other.diagonals);
    const int64_t widest = MAX((int64_t)one.diagonals.last - one.diagonals.first,
                               (int64_t)other.diagonals.last - other.diagonals.first);
    const int64_t live =
        MAX(one.live_rows, other.live_rows) + ((int64_t)both.last - both.first - widest);
    return (score_band){both, MIN(one.dead_score, other.dead_score),
                        MAX(one.least_score, other.least_score), (int32_t)MIN(live, INT32_MAX)};
}

void plan_widen(group_shape *shape, const pair_batch *self, const plan_item *first,
                const plan_item *next)
{
    const pair *added = &self->pairs[next->index];
    if (shape->source == ONE_QUERY && !is_same_span(self->pairs[first->index].query, added->query))
        shape->source = first->kind & KEYABLE ? KEYS : MIXED;
    shape->rows = MAX(shape->rows, added->query.length);
    shape->columns = MAX(shape->columns, added->target.length);
    if (!(next->kind & BANDED))
        return;
    const score_band band = self->bands[next->index];
    shape->band = next == first ? band : join_bands(shape->band, band);
    /* Each read meets a long target in its own columns, and there all lanes fill its rows. */
    const int64_t rows = added->query.length;
    if (next != first && (int64_t)band.diagonals.last - band.diagonals.first > 2 * rows)
        shape->band.live_rows = (int32_t)MIN(
            shape->band.live_rows + (rows - band.live_rows) * rows / added->target.length,
            shape->rows);
}

static double time_together(const group_shape *shape)
{
    const int32_t rows =
        shape->band.live_rows ? MIN(shape->band.live_rows, shape->rows) : shape->rows;
    const double cells = (rows + GROUP_LETTER) * (shape->columns + GROUP_LETTER);
    return cells * GROUP_VECTOR[shape->source] + GROUP_START;
}

/* Whether the first few of a full group have targets so much longer than the rest that they are
 * better done singly, leaving their lanes to later pairs. `singly` is the time for all of them. */
static bool leads_with_outliers(const pair_batch *self, const plan_item *items, group_shape shape,
                                double singly, int lanes)
{
    const double together = time_together(&shape);
    shape.columns = 0;
    for (int outliers = lanes - 1; outliers > 0; outliers--) {
        const pair *member = &self->pairs[items[outliers].index];
        shape.columns = MAX(shape.columns, member->target.length);
        singly -= time_singly(self, &items[outliers], lanes);
        if (singly + time_together(&shape) * (lanes - outliers) / lanes < together)
            return true;
    }
    return false;
}

/* How many of the first items save the most time as a group. */
static size_t best_group(const pair_batch *self, const plan_item *items, size_t count)
{
    const int lanes = self->call->simd->vector / self->bytes;
    /* A group that outlasts a thread's share of the pairs, done singly, leaves others idle. */
    const pair *first = &self->pairs[items->index];
    if (items->kind & SETTLED)
        return 0;
    const double pairs_each = self->cells / self->call->threads / plan_cells(self, items);
    const double longest = WORTH_A_THREAD + pairs_each * time_singly(self, items, lanes);
    group_shape shape = {.bytes = self->bytes};
    double singly = 0, together = 0, most_saved = 0;
    size_t best = 0;
    for (size_t size = 1; size <= MIN(count, (size_t)lanes); size++) {
        const plan_item *next = &items[size - 1];
        if (next->kind != items->kind)
            break;
        plan_widen(&shape, self, items, next);
        if (time_together(&shape) > together || (next->kind & BANDED)) {
            together = time_together(&shape);
            if (together > longest || !group_is_possible(self->call, shape) ||
                intra_budget(self->call, shape.rows, shape.columns) > group_pair_budget(self->call))
                break;
        }
        singly += time_singly(self, next, lanes);
        if (singly - together > most_saved) {
            most_saved = singly - together;
            best = size;
        }
    }
    /* Equal targets, the usual case, are spared the search. */
    const bool ragged =
        best == (size_t)lanes && best < count &&
        self->pairs[items[best - 1].index].target.length < first->target.length * 0.9;
    return ragged && leads_with_outliers(self, items, shape, singly, lanes) ? 0 : best;
}

static size_t slices_of(const pair_batch *self)
{
    return MAX(MIN(self->count / ITEMS_EACH, (size_t)workers_count(self->call->pool)), 1);
}

static adiag_status group_slice(void *shared, size_t task, int worker, adiag_error *error)
{
    (void)worker, (void)error;
    pair_batch *self = shared;
    plan_item *first = self->items + self->count * task / slices_of(self);
    plan_item *end = self->items + self->count * (task + 1) / slices_of(self);
    for (plan_item *next = first; next < end; next++)
        next->grouped = 0;
    size_t groups = 0;
    for (plan_item *next = first; next < end; next += MAX(next->grouped, 1)) {
        next->grouped = (uint8_t)best_group(self, next, (size_t)(end - next));
        groups += next->grouped > 0;
    }
    __atomic_fetch_add(&self->groups, groups, __ATOMIC_RELAXED);
    return ADIAG_OK;
}

size_t plan_groups(pair_batch *self)
{
    self->groups = 0;
    (void)workers_run(self->call->pool, slices_of(self), group_slice, self, NULL);
    return self->groups;
}
