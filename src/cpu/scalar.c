/* The scalar engine sweeps a pair column by column, keeping one column of H and E.
 *
 * To trace, it saves columns on a stack and recomputes from the nearest one a leaf: a few columns
 * with a byte of moves for each cell. With too few slots for a column before every leaf, it saves
 * some, and splits the last stretch again with the slots that are left. */
#include "core/rectangle.h"
#include "cpu/call.h"

#include <string.h>

enum { MOVE_BITS = 3, E_EXTENDS = 4, F_EXTENDS = 8 };
enum { SMALL_LEAF_BYTES = 1 << 20, CELLS_BETWEEN_REPORTS = 1 << 22 };

typedef struct scalar_cell {
    int32_t h, e;
} scalar_cell;

typedef struct scalar_dp {
    const scoring_scheme *scheme;
    const uint8_t *query, *target;
    int32_t m, n;
    scalar_cell *column; /* rows 0 to m */
    monitor *monitor;
} scalar_dp;

typedef struct column_stack {
    int32_t leaf_width;
    size_t slots;
    scalar_cell *saved; /* a column in each slot */
    uint8_t *moves;
    cigar_builder back;
    int gap;      /* MOVE_E or MOVE_F inside a gap, else 0 */
    bool stopped; /* at the path's start */
} column_stack;

static size_t column_bytes(int32_t m)
{
    return ((size_t)m + 1) * sizeof(scalar_cell);
}

static size_t halvings(size_t count)
{
    return count > 1 ? (size_t)(64 - __builtin_clzll(count - 1)) : 0;
}

static adiag_status begin_pair(scalar_dp *self, const job *work, const pair *subject, arena *memory,
                               adiag_error *error)
{
    *self = (scalar_dp){.scheme = work->scheme,
                        .query = work->codes + subject->query.offset,
                        .target = work->codes + subject->target.offset,
                        .m = subject->query.length,
                        .n = subject->target.length,
                        .monitor = work->monitor};
    return TAKE(memory, self->column, (size_t)self->m + 1, error);
}

static void start_at_border(const scalar_dp *self)
{
    for (int32_t i = 0; i <= self->m; i++)
        self->column[i] = (scalar_cell){left_border(self->scheme, i), UNREACHABLE};
}

/* Turns rows 0 to `rows` of column j - 1 into column j. Inlined, so that a NULL costs nothing. */
__attribute__((always_inline)) static inline void
next_column(const scalar_dp *self, int32_t j, int32_t rows, uint8_t *moves, const rectangle *part)
{
    const scoring_scheme *scheme = self->scheme;
    const int32_t open = scheme->open;
    const int32_t extend = scheme->extend;
    const int32_t least = scheme->local ? 0 : UNREACHABLE;
    const uint8_t letter = self->target[j - 1];
    scalar_cell *column = self->column;
    int32_t corner = column[0].h;
    int32_t h = column[0].h = top_border(scheme, j);
    int32_t f = UNREACHABLE;
    for (int32_t i = 1; i <= rows; i++) {
        const scalar_cell left = column[i];
        const int extends = (left.e >= left.h - open) * E_EXTENDS | (f >= h - open) * F_EXTENDS;
        const int32_t diagonal = corner + scheme->table[self->query[i - 1]][letter];
        const int32_t e = MAX(left.e, left.h - open) - extend;
        const int32_t not_f = MAX(MAX(diagonal, least), e);
        f = MAX(f, h - open) - extend;
        h = MAX(not_f, f);
        corner = left.h;
        column[i] = (scalar_cell){h, e};
        if (moves)
            moves[i - 1] = (uint8_t)(tie_rule_move(scheme, h, diagonal, e) | extends);
        if (part && i >= part->first_row)
            rectangle_put(part, i, j, h, e, f, tie_rule_move(scheme, h, diagonal, e));
    }
}

/* The first sweep. It finds the end cell, and writes the rectangle unless that is NULL. */
static adiag_status fill(const scalar_dp *self, const rectangle *part, path *best,
                         adiag_error *error)
{
    *best = (path){.score = UNREACHABLE};
    start_at_border(self);
    for (int32_t j = 0, reported = 0; j <= self->n; j++) {
        if (part && j >= part->first_column)
            next_column(self, j, self->m, NULL, part);
        else if (j > 0)
            next_column(self, j, self->m, NULL, NULL);
        for (int32_t i = first_end_row(self->scheme, self->m, self->n, j); i <= self->m; i++)
            if (self->column[i].h > best->score)
                *best = (path){.score = self->column[i].h, .query_end = i, .target_end = j};
        const uint64_t cells = (uint64_t)self->m * (uint64_t)(j - reported);
        if (cells >= CELLS_BETWEEN_REPORTS || j == self->n) {
            reported = j;
            TRY(monitor_advance(self->monitor, cells, error));
        }
    }
    return ADIAG_OK;
}

/* Walks to column `from`, unless the path starts before it. */
static void cross_leaf(const scalar_dp *self, column_stack *trace, int32_t from)
{
    cigar_builder *back = &trace->back;
    const size_t rows = (size_t)back->i;
    for (int32_t j = from + 1; j <= back->j; j++)
        next_column(self, j, back->i, trace->moves + (size_t)(j - from - 1) * rows, NULL);
    while (back->i > 0 && back->j > from) {
        const uint8_t bits =
            trace->moves[(size_t)(back->j - from - 1) * rows + (size_t)back->i - 1];
        const int move = trace->gap ? trace->gap : bits & MOVE_BITS;
        if (move == MOVE_STOP)
            break;
        if (move == MOVE_DIAGONAL) {
            const uint8_t letter = self->target[back->j - 1];
            cigar_prepend(back, column_op(self->scheme, self->query[back->i - 1], letter), 1);
        } else {
            trace->gap = bits & (move == MOVE_E ? E_EXTENDS : F_EXTENDS) ? move : 0;
            cigar_prepend(back, move == MOVE_E ? 'D' : 'I', 1);
        }
    }
    trace->stopped = back->i == 0 || back->j > from;
}

/* Takes the traceback to column `from`, which is saved in this slot. If that is more than a leaf
 * away, it saves columns between, keeping back enough slots to halve each part down to a leaf. */
static adiag_status walk_back(const scalar_dp *self, column_stack *trace, size_t slot, int32_t from,
                              adiag_error *error)
{
    const size_t rows = (size_t)self->m + 1, width = (size_t)trace->leaf_width;
    const size_t leaves = DIVIDE_UP((size_t)(trace->back.j - from), width),
                 spare = trace->slots - slot - 1;
    TRY(monitor_advance(self->monitor, 0, error));
    memcpy(self->column, trace->saved + slot * rows, column_bytes(trace->back.i));
    if (leaves <= 1) {
        cross_leaf(self, trace, from);
        return ADIAG_OK;
    }
    const size_t parts = leaves <= spare + 1 ? leaves : 2 + (spare - halvings(leaves)) / 2;
    const int32_t stride = (int32_t)(DIVIDE_UP(leaves, parts) * width);
    int32_t j = from;
    while (trace->back.j - j > stride) {
        for (const int32_t stop = j + stride; j < stop;) {
            next_column(self, ++j, trace->back.i, NULL, NULL);
            if (j % trace->leaf_width == 0)
                TRY(monitor_advance(self->monitor, 0, error));
        }
        memcpy(trace->saved + ++slot * rows, self->column, column_bytes(trace->back.i));
    }
    for (; j >= from && !trace->stopped; j -= stride)
        TRY(walk_back(self, trace, slot--, j, error));
    return ADIAG_OK;
}

/* With just enough slots to halve the target down to leaves of one column. */
static size_t least_trace_bytes(int32_t m, int32_t n)
{
    return most_runs(m, n) * sizeof(adiag_run) + (size_t)m +
           (halvings((size_t)n) + 1) * column_bytes(m);
}

/* Leaves of about the square root of n take the least memory. Half of the spare budget may go to
 * widen them, and the rest to more slots. */
static column_stack plan_trace(int32_t m, int32_t n, size_t budget)
{
    const size_t spare = (budget - least_trace_bytes(m, n)) / 2;
    const size_t ideal = MAX((size_t)sqrt(8.0 * n), SMALL_LEAF_BYTES / (size_t)m);
    const size_t width = 1 + MIN(MIN(ideal, (size_t)n - 1), spare / (size_t)m);
    const size_t slots = halvings((size_t)n) + 1 + spare / column_bytes(m);
    return (column_stack){.leaf_width = (int32_t)width,
                          .slots = MIN(slots, DIVIDE_UP((size_t)n, width))};
}

typedef struct scalar_batch {
    const job *work;
    const align_request *wanted;
    size_t budget; /* for one thread's tracing */
} scalar_batch;

static adiag_status align_pair(void *shared, size_t index, int worker, adiag_error *error)
{
    (void)worker;
    const scalar_batch *all = shared;
    path *found = &all->wanted->paths[index];
    FREED_BY(arena_free) arena memory = {0};
    scalar_dp self;
    TRY(begin_pair(&self, all->work, &all->wanted->pairs[index], &memory, error));
    TRY(fill(&self, NULL, found, error));
    if (all->wanted->task == TASK_SCORE)
        found->query_end = found->target_end = 0;
    if (!all->wanted->runs)
        return ADIAG_OK;

    column_stack trace = plan_trace(self.m, self.n, all->budget);
    const size_t capacity = most_runs(self.m, self.n);
    adiag_run *runs = NULL;
    TRY(TAKE(&memory, runs, capacity, error));
    TRY(TAKE(&memory, trace.saved, trace.slots * ((size_t)self.m + 1), error));
    TRY(TAKE(&memory, trace.moves, (size_t)trace.leaf_width * (size_t)self.m, error));
    trace.back =
        (cigar_builder){found->query_end, found->target_end, runs + capacity, runs + capacity};
    start_at_border(&self);
    memcpy(trace.saved, self.column, column_bytes(self.m));
    TRY(walk_back(&self, &trace, 0, 0, error));
    return cigar_finish(&trace.back, self.scheme, &(cigar_pool){.store = all->wanted->runs}, found,
                        error);
}

/* Names a context's budget that is `enough` for whatever the caller goes on to ask of the pair. */
static adiag_status check_budget(size_t needed, size_t enough, size_t budget, adiag_error *error)
{
    if (needed <= budget)
        return ADIAG_OK;
    return FAIL(error, ADIAG_ERROR_MEMORY,
                "the memory budget is too small for this pair; a budget of %zu bytes will do",
                enough + DIVIDE_UP(enough, CPU_CALLER_DIVISOR - 1));
}

adiag_status scalar_align(const cpu_call *call, const align_request *wanted, adiag_error *error)
{
    int32_t longest = 0;
    size_t for_tracing = 0;
    for (const pair *at = wanted->pairs; at < wanted->pairs + wanted->count; at++) {
        longest = MAX(longest, at->query.length);
        for_tracing = MAX(for_tracing, least_trace_bytes(at->query.length, at->target.length));
    }
    const size_t needed = column_bytes(longest) + (wanted->runs ? for_tracing : 0);
    TRY(check_budget(needed, column_bytes(longest) + for_tracing, call->budget, error));
    const size_t share =
        call->budget / MAX(MIN((size_t)workers_count(call->pool), wanted->count), 1);
    scalar_batch all = {call->work, wanted,
                        (needed <= share ? share : call->budget) - column_bytes(longest)};
    return workers_run(needed <= share ? call->pool : NULL, wanted->count, align_pair, &all, error);
}

adiag_status scalar_dump(const cpu_call *call, const pair *subject, const rectangle *part,
                         adiag_error *error)
{
    const size_t bytes = column_bytes(part->last_row);
    TRY(check_budget(bytes, bytes, call->budget, error));
    FREED_BY(arena_free) arena memory = {0};
    scalar_dp self;
    TRY(begin_pair(&self, call->work, subject, &memory, error));
    return fill(&self, part, &(path){0}, error);
}
