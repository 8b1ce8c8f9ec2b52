#include "runtime/dump.h"

#include "base/numbers.h"
#include "base/status.h"
#include "core/rectangle.h"
#include "core/recurrence.h"
#include "cpu/cpu.h"
#include "cpu/reference.h"

#include <stdlib.h>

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

/* The reference where its whole matrix fits the budget, and else its recurrence by columns. */
static adiag_status dump_by_reference(const call *self, const job *work, const pair *subject,
                                      const rectangle *part, adiag_error *error)
{
    const size_t budget = context_budget(self->context);
    if (((size_t)part->last_row + 1) * ((size_t)part->last_column + 1) <=
        budget / REFERENCE_BYTES_PER_CELL) {
        engine reference = reference_engine();
        return reference.dump(&reference, work, subject, part, error);
    }
    engine *scalar = NULL;
    TRY(scalar_engine_create(context_workers(self->context), budget, &scalar, error));
    const adiag_status status = scalar->dump(scalar, work, subject, part, error);
    scalar->destroy(scalar);
    return status;
}

static adiag_status fill_inside(call *self, bool by_reference, const rectangle *part,
                                adiag_error *error)
{
    if (!by_reference)
        context_count_cells(self->context, self->cells, self->cells);
    engine_set *engines = NULL;
    TRY(context_engines(self->context, self->cells, true, &engines, error));
    engine_slot *slot = engines->slots;
    pair subject;
    job work;
    TRY(call_begin_chunk(self, slot, 2, error));
    TRY(chunk_add(&slot->chunk, false, whole_slice(self->batch.queries), &subject.query, error));
    TRY(chunk_add(&slot->chunk, true, whole_slice(self->batch.targets), &subject.target, error));
    TRY(call_encode(self, engines, slot, &work, error));
    work.prune = false;
    if (part->last_row == 0 || part->last_column == 0)
        return ADIAG_OK;
    return by_reference ? dump_by_reference(self, &work, &subject, part, error)
                        : slot->engine->dump(slot->engine, &work, &subject, part, error);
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

adiag_status dump_pair(call *self, const adiag_window *area, double *values, adiag_error *error)
{
    rectangle part = rectangle_of(area);
    part.values = allocate(part.count, sizeof *part.values, error);
    if (!part.values)
        return ADIAG_ERROR_MEMORY;
    self->monitor = context_begin(self->context, self->cells);
    fill_borders(&self->scoring->scheme, &part);
    const adiag_status status = fill_inside(self, area->reference, &part, error);
    if (status == ADIAG_OK)
        write_values(self->scoring, &part, values);
    free(part.values);
    return context_end(self->context, status);
}
