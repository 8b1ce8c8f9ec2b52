#include "cpu/plan.h"

#include "base/sort.h"
#include "cpu/intra_sequence.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEYABLE_BIT = 62,      /* of the key that pairs are sorted by */
    MANY = 8,              /* pairs with one query, which may fill a group by themselves */
    ENTRIES_EACH = 1 << 13 /* repay a thread's waking */
};

/* Times, in units of one vector of cells in a group with one query. Keys cost less than is said
 * here, but must not win long reads from the tiles, which fill unrelated stretches in 8 bits. */
static const double GROUP_VECTOR[] = {[ONE_QUERY] = 1, [KEYS] = 1.5, [MIXED] = 3.3};
static const double GROUP_LETTER = 4, GROUP_START = 1000;
static const double TILE_VECTOR = 1.5, TILE_COLUMN = 28, TILE_ROW = 4, TILE_START = 500;
static const double WORTH_A_THREAD = 100000;

/* The highest code of a sequence. The last answer is kept, since pairs often share one. */
typedef struct highest_code {
    span of;
    uint8_t code;
} highest_code;

static bool is_same_span(span a, span b)
{
    return a.offset == b.offset && a.length == b.length;
}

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
    const uint8_t *keyable = call->scores.groups.keyable;
    const int32_t codes = call->scores.codes, highest_base = MIN(codes, 4) - 1;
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
static uint64_t order_of(const pair *subject, bool by_query, bool keyable)
{
    const uint64_t rows = length_class(subject->query.length);
    const uint64_t columns = length_class(subject->target.length);
    if (by_query)
        return (uint64_t)1 << 63 | rows << 48 | (uint64_t)(uint32_t)subject->query.offset << 16 |
               columns;
    return (uint64_t)keyable << KEYABLE_BIT | rows >> 5 << 48 | columns << 16 | rows;
}

/* A query's place in a table of counts. A collision costs only speed. */
static uint8_t *tally_of(uint8_t *tallies, size_t size, span query)
{
    return &tallies[(query.offset * 0x9e3779b97f4a7c15 >> 32) * size >> 32];
}

adiag_status plan_order(const cpu_call *call, workers *pool, const pair *pairs, size_t count,
                        plan_item *entries, adiag_error *error)
{
    sort_item *items = allocate(count, sizeof *items + 1, error);
    if (!items)
        return ADIAG_ERROR_MEMORY;
    highest_code last[2] = {0};
    uint8_t *tallies = memset(items + count, 0, count);
    for (size_t k = 0; k < count; k++) {
        entries[k].keyable = is_keyable(call, &pairs[k], last);
        uint8_t *tally = tally_of(tallies, count, pairs[k].query);
        if (!entries[k].keyable && *tally < MANY)
            ++*tally;
    }
    for (size_t k = 0; k < count; k++) {
        const bool keyable = entries[k].keyable;
        const bool by_query = !keyable && *tally_of(tallies, count, pairs[k].query) == MANY;
        items[k] = (sort_item){order_of(&pairs[k], by_query, keyable), (uint32_t)k};
    }
    const adiag_status status = radix_sort(pool, items, count, error);
    for (size_t k = 0; k < count; k++)
        entries[k] =
            (plan_item){.index = items[k].index, .keyable = items[k].key >> KEYABLE_BIT & 1};
    free(items);
    return status;
}

static double time_singly(const pair *subject, int lanes)
{
    const double rows = subject->query.length, columns = subject->target.length;
    return columns * (rows * (TILE_VECTOR / lanes) + TILE_COLUMN) + rows * TILE_ROW + TILE_START;
}

typedef struct grouping {
    const cpu_call *call;
    const pair *pairs;
    int bytes, lanes;
    size_t budget;
    double share;
    plan_item *entries;
    size_t count, slices; /* each task takes a slice of the entries */
    size_t groups;        /* atomic */
} grouping;

void plan_widen(group_shape *shape, const pair *pairs, const plan_item *first,
                const plan_item *next)
{
    const pair *added = &pairs[next->index];
    if (shape->source == ONE_QUERY && !is_same_span(pairs[first->index].query, added->query))
        shape->source = first->keyable ? KEYS : MIXED;
    shape->rows = MAX(shape->rows, added->query.length);
    shape->columns = MAX(shape->columns, added->target.length);
}

static double time_together(group_shape shape)
{
    const double cells = (shape.rows + GROUP_LETTER) * (shape.columns + GROUP_LETTER);
    return cells * GROUP_VECTOR[shape.source] + GROUP_START;
}

/* Whether the first few of a full group have targets so much longer than the rest that they are
 * better done singly, leaving their lanes to later pairs. `singly` is the time for all of them. */
static bool leads_with_outliers(const grouping *self, const plan_item *entries, group_shape shape,
                                double singly)
{
    const double together = time_together(shape);
    shape.columns = 0;
    for (int outliers = self->lanes - 1; outliers > 0; outliers--) {
        const pair *member = &self->pairs[entries[outliers].index];
        shape.columns = MAX(shape.columns, member->target.length);
        singly -= time_singly(member, self->lanes);
        if (singly + time_together(shape) * (self->lanes - outliers) / self->lanes < together)
            return true;
    }
    return false;
}

/* How many of the first entries save the most time as a group. */
static size_t best_group(const grouping *self, const plan_item *entries, size_t count)
{
    /* A group that outlasts a thread's share of the pairs, done singly, leaves others idle. */
    const pair *first = &self->pairs[entries->index];
    const double pairs_each = self->share / first->query.length / first->target.length;
    const double longest = WORTH_A_THREAD + pairs_each * time_singly(first, self->lanes);
    group_shape shape = {.bytes = self->bytes};
    double singly = 0, together = 0, most_saved = 0;
    size_t best = 0;
    for (size_t size = 1; size <= MIN(count, (size_t)self->lanes); size++) {
        const plan_item *next = &entries[size - 1];
        if (next->keyable != entries->keyable)
            break;
        plan_widen(&shape, self->pairs, entries, next);
        if (time_together(shape) > together) {
            together = time_together(shape);
            if (together > longest || !group_is_possible(self->call, shape) ||
                intra_budget(self->call, shape.rows, shape.columns) > self->budget)
                break;
        }
        singly += time_singly(&self->pairs[next->index], self->lanes);
        if (singly - together > most_saved) {
            most_saved = singly - together;
            best = size;
        }
    }
    /* Equal targets, the usual case, are spared the search. */
    const bool ragged =
        best == (size_t)self->lanes && best < count &&
        self->pairs[entries[best - 1].index].target.length < first->target.length * 0.9;
    return ragged && leads_with_outliers(self, entries, shape, singly) ? 0 : best;
}

static adiag_status group_slice(void *shared, size_t task, int worker, adiag_error *error)
{
    (void)worker, (void)error;
    grouping *self = shared;
    plan_item *first = self->entries + self->count * task / self->slices;
    plan_item *end = self->entries + self->count * (task + 1) / self->slices;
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

size_t plan_groups(const cpu_call *call, workers *pool, const pair *pairs, plan_item *entries,
                   size_t count, int bytes, double share, size_t budget)
{
    const int lanes = call->simd->vector / bytes;
    const size_t slices = MAX(MIN(count / ENTRIES_EACH, (size_t)workers_count(pool)), 1);
    grouping self = {call, pairs, bytes, lanes, budget, share, entries, count, slices, 0};
    (void)workers_run(pool, slices, group_slice, &self, NULL);
    return self.groups;
}
