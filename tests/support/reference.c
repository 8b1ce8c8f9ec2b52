/* The recurrence and the tie rule of docs/algorithm.md, written to be checked by eye. */
#include "support/reference.h"

#include "base/numbers.h"
#include "base/status.h"
#include "core/cigar.h"

#include <stdlib.h>

typedef struct gotoh_cell {
    int32_t h, e, f;
} gotoh_cell;

typedef struct full_dp {
    const scoring_scheme *scheme;
    const uint8_t *query, *target;
    int32_t m, n;
    gotoh_cell *cells;
} full_dp;

static gotoh_cell *at(const full_dp *self, int32_t i, int32_t j)
{
    return &self->cells[(size_t)j * ((size_t)self->m + 1) + (size_t)i];
}

static int32_t diagonal(const full_dp *self, int32_t i, int32_t j)
{
    return at(self, i - 1, j - 1)->h + self->scheme->table[self->query[i - 1]][self->target[j - 1]];
}

static int move_at(const full_dp *self, int32_t i, int32_t j)
{
    return tie_rule_move(self->scheme, at(self, i, j)->h, diagonal(self, i, j), at(self, i, j)->e);
}

/* The caller frees the cells, also after a failure. */
static adiag_status fill(full_dp *self, const job *work, const pair *subject, adiag_error *error)
{
    const scoring_scheme *scheme = work->scheme;
    const int32_t m = subject->query.length;
    const int32_t n = subject->target.length;
    *self = (full_dp){
        scheme, work->codes + subject->query.offset, work->codes + subject->target.offset, m, n,
        NULL};
    self->cells = allocate(((size_t)m + 1) * ((size_t)n + 1), sizeof(gotoh_cell), error);
    if (!self->cells)
        return ADIAG_ERROR_MEMORY;

    for (int32_t i = 0; i <= m; i++)
        *at(self, i, 0) = (gotoh_cell){left_border(scheme, i), UNREACHABLE, UNREACHABLE};
    for (int32_t j = 1; j <= n; j++) {
        *at(self, 0, j) = (gotoh_cell){top_border(scheme, j), UNREACHABLE, UNREACHABLE};
        for (int32_t i = 1; i <= m; i++) {
            const gotoh_cell left = *at(self, i, j - 1);
            const gotoh_cell above = *at(self, i - 1, j);
            const int32_t e = MAX(left.e, left.h - scheme->open) - scheme->extend;
            const int32_t f = MAX(above.f, above.h - scheme->open) - scheme->extend;
            const int32_t h = MAX(diagonal(self, i, j), MAX(e, f));
            *at(self, i, j) = (gotoh_cell){scheme->local ? MAX(h, 0) : h, e, f};
        }
        TRY(monitor_advance(work->monitor, (uint64_t)m, error));
    }
    return ADIAG_OK;
}

static path find_end(const full_dp *self)
{
    path best = {.score = UNREACHABLE};
    for (int32_t j = 0; j <= self->n; j++)
        for (int32_t i = first_end_row(self->scheme, self->m, self->n, j); i <= self->m; i++)
            if (at(self, i, j)->h > best.score)
                best = (path){.score = at(self, i, j)->h, .query_end = i, .target_end = j};
    return best;
}

static void trace(const full_dp *self, cigar_builder *back)
{
    const int32_t extend = self->scheme->extend;
    while (back->i > 0 && back->j > 0) {
        const int32_t i = back->i;
        const int32_t j = back->j;
        int32_t gap = 1;
        switch (move_at(self, i, j)) {
        case MOVE_DIAGONAL:
            cigar_prepend(back, column_op(self->scheme, self->query[i - 1], self->target[j - 1]),
                          1);
            break;
        case MOVE_E:
            while (at(self, i, j - gap + 1)->e == at(self, i, j - gap)->e - extend)
                gap++;
            cigar_prepend(back, 'D', gap);
            break;
        case MOVE_F:
            while (at(self, i - gap + 1, j)->f == at(self, i - gap, j)->f - extend)
                gap++;
            cigar_prepend(back, 'I', gap);
            break;
        default:
            return;
        }
    }
}

static adiag_status conclude(const full_dp *self, const align_request *wanted, path *found,
                             adiag_error *error)
{
    const path end = find_end(self);
    *found = wanted->task == TASK_SCORE ? (path){.score = end.score} : end;
    if (wanted->task != TASK_PATH)
        return ADIAG_OK;
    const size_t capacity = most_runs(self->m, self->n);
    adiag_run *buffer = allocate(capacity, sizeof *buffer, error);
    if (!buffer)
        return ADIAG_ERROR_MEMORY;
    cigar_builder back = {end.query_end, end.target_end, buffer + capacity, buffer + capacity};
    trace(self, &back);
    const adiag_status status =
        cigar_finish(&back, self->scheme, &(cigar_pool){.store = wanted->runs}, found, error);
    free(buffer);
    return status;
}

static adiag_status align(engine *self, const job *work, const align_request *wanted,
                          adiag_error *error)
{
    (void)self;
    adiag_status status = ADIAG_OK;
    for (size_t index = 0; index < wanted->count && status == ADIAG_OK; index++) {
        full_dp whole;
        status = fill(&whole, work, &wanted->pairs[index], error);
        if (status == ADIAG_OK)
            status = conclude(&whole, wanted, &wanted->paths[index], error);
        free(whole.cells);
    }
    return status;
}

engine reference_engine(void)
{
    return (engine){.align = align, .lanes = 1};
}
