/* A rectangle of a scoring matrix: the borders come from the rules, and the rest from an engine. */
#include "api/options.h"
#include "base/status.h"
#include "core/rectangle.h"
#include "core/recurrence.h"

static rectangle rectangle_of(const adiag_window *area)
{
    const size_t rows = area->last_row - area->first_row + 1;
    const size_t columns = area->last_column - area->first_column + 1;
    const size_t row_step = MIN(area->row_step, rows);
    const size_t column_step = MIN(area->column_step, columns);
    return (rectangle){.show = area->show,
                       .first_row = (int32_t)MAX(area->first_row, 1),
                       .last_row = (int32_t)area->last_row,
                       .first_column = (int32_t)MAX(area->first_column, 1),
                       .last_column = (int32_t)area->last_column,
                       .origin_row = (int32_t)area->first_row,
                       .origin_column = (int32_t)area->first_column,
                       .row_step = (int32_t)row_step,
                       .column_step = (int32_t)column_step,
                       .stride = DIVIDE_UP(columns, column_step),
                       .count = DIVIDE_UP(columns, column_step) * DIVIDE_UP(rows, row_step)};
}

static void fill_borders(const scoring_scheme *scheme, const rectangle *part)
{
    for (size_t index = 0; index < part->count; index++)
        part->values[index] = INT32_MIN;
    const int32_t up = is_free(scheme, ADIAG_FREE_QUERY_START) ? MOVE_STOP : MOVE_F;
    const int32_t left = is_free(scheme, ADIAG_FREE_TARGET_START) ? MOVE_STOP : MOVE_E;
    for (int32_t i = part->origin_row; part->origin_column == 0 && i <= part->last_row; i++)
        rectangle_put(part, i, 0, left_border(scheme, i), INT32_MIN, INT32_MIN, i ? up : MOVE_STOP);
    for (int32_t j = part->first_column; part->origin_row == 0 && j <= part->last_column; j++)
        rectangle_put(part, 0, j, top_border(scheme, j), INT32_MIN, INT32_MIN, left);
}

/* The recurrence of docs/algorithm.md, with no code of any engine. */
static adiag_status fill_plainly(const job *work, const pair *subject, const rectangle *part,
                                 adiag_error *error)
{
    FREED_BY(arena_free) arena column = {0};
    int32_t *h, *e;
    TRY(TAKE(&column, h, (size_t)part->last_row + 1, error));
    TRY(TAKE(&column, e, (size_t)part->last_row + 1, error));
    const scoring_scheme *scheme = work->scheme;
    const uint8_t *query = work->codes + subject->query.offset;
    const uint8_t *target = work->codes + subject->target.offset;
    for (int32_t i = 0; i <= part->last_row; i++) {
        h[i] = left_border(scheme, i);
        e[i] = UNREACHABLE;
    }
    for (int32_t j = 1; j <= part->last_column; j++) {
        int32_t corner = h[0], f = UNREACHABLE;
        h[0] = top_border(scheme, j);
        for (int32_t i = 1; i <= part->last_row; i++) {
            const int32_t diagonal = corner + scheme->table[query[i - 1]][target[j - 1]];
            corner = h[i];
            e[i] = MAX(e[i], h[i] - scheme->open) - scheme->extend;
            f = MAX(f, h[i - 1] - scheme->open) - scheme->extend;
            h[i] = MAX(MAX(MAX(diagonal, scheme->local ? 0 : UNREACHABLE), e[i]), f);
            if (i >= part->first_row && j >= part->first_column)
                rectangle_put(part, i, j, h[i], e[i], f,
                              tie_rule_move(scheme, h[i], diagonal, e[i]));
        }
        TRY(monitor_advance(work->monitor, (uint64_t)part->last_row, error));
    }
    return ADIAG_OK;
}

static adiag_status fill_inside(call *self, bool by_reference, const rectangle *part,
                                adiag_error *error)
{
    if (!by_reference) {
        self->context->usage.cells += self->cells;
        self->context->requested_cells += self->cells;
    }
    engine_set *engines = NULL;
    TRY(context_engines(self->context, self->cells, 1, true, &engines, error));
    engine_slot *slot = engines->slots;
    pair subject;
    job work;
    TRY(chunk_begin(&slot->chunk, self, 2, error));
    TRY(chunk_add(&slot->chunk, false, whole_slice(self->batch.queries), &subject.query, error));
    TRY(chunk_add(&slot->chunk, true, whole_slice(self->batch.targets), &subject.target, error));
    TRY(chunk_encode(&slot->chunk, self->scoring, self->context->pool, &work, error));
    work.prune = false;
    if (part->last_row == 0 || part->last_column == 0)
        return ADIAG_OK;
    if (!by_reference)
        return slot->engine->dump(slot->engine, &work, &subject, part, error);
    const size_t rows = (size_t)part->last_row + 1;
    if (2 * rows * sizeof(int32_t) > self->context->budget)
        return FAIL(error, ADIAG_ERROR_MEMORY, "the memory budget is too small for %zu rows", rows);
    return fill_plainly(&work, &subject, part, error);
}

static void write_values(const adiag_scoring *scoring, const rectangle *part, double *values)
{
    const bool scores = part->show != ADIAG_SHOW_TRACE && part->show != ADIAG_SHOW_DIAGONAL;
    for (size_t index = 0; index < part->count; index++) {
        const int32_t value = part->values[index];
        values[index] = value == INT32_MIN ? -(double)INFINITY
                        : scores           ? unscaled(scoring, value)
                                           : value;
    }
}

static adiag_status check_area(const adiag_window *area, size_t m, size_t n, adiag_error *error)
{
    if ((unsigned)area->show > ADIAG_SHOW_DIAGONAL)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "unknown matrix to show");
    if (area->first_row > area->last_row || area->last_row > m ||
        area->first_column > area->last_column || area->last_column > n)
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "the window %zu-%zu,%zu-%zu is not inside the matrix, 0-%zu,0-%zu",
                    area->first_row, area->last_row, area->first_column, area->last_column, m, n);
    if (area->row_step == 0 || area->column_step == 0)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "a window's steps must be at least 1");
    if (area->show == ADIAG_SHOW_DIAGONAL && area->last_row + area->last_column > INT32_MAX)
        return FAIL(error, ADIAG_ERROR_LIMIT, "the window's anti-diagonals leave 32 bits");
    return ADIAG_OK;
}

adiag_status adiag_dump(adiag_context *context, const adiag_scoring *scoring,
                        const adiag_sequence *query, const adiag_sequence *target,
                        const adiag_window *area, double *values, adiag_error *error)
{
    TRY(require(query, "the query", error));
    TRY(require(target, "the target", error));
    TRY(require(area, "the window", error));
    TRY(require(values, "the place for the values", error));
    if (scoring && scoring->values.genetic_code)
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "DNA against protein has six scoring matrices: translate a frame first");
    TRY(REQUIRE_INIT(area, adiag_window, error));
    TRY(check_area(area, query->length, target->length, error));

    /* No cell depends on later letters. */
    const adiag_sequence rows = {query->letters, area->last_row};
    const adiag_sequence columns = {target->letters, area->last_column};
    const adiag_batch batch = {sizeof batch, &rows, 1, &columns, 1, NULL, 0};
    call self = {.context = context, .scoring = scoring};
    TRY(call_prepare(&self, &batch, NULL, error));
    rectangle part = rectangle_of(area);
    FREED_BY(arena_free) arena memory = {0};
    TRY(TAKE(&memory, part.values, part.count, error));
    self.monitor = context_begin(self.context, self.cells);
    fill_borders(&self.scoring->scheme, &part);
    const adiag_status status = fill_inside(&self, area->reference, &part, error);
    if (status == ADIAG_OK)
        write_values(self.scoring, &part, values);
    return context_end(self.context, status);
}
