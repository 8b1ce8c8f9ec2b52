#include "pipeline/matrix_blocks.h"

#include "base/status.h"
#include "pipeline/progress.h"

#include <stdlib.h>

/* Each block costs all the rows above it again, so blocks are as large as the budget allows, and
 * never tiny. */
enum { MAX_BLOCK_CELLS = 1 << 25, MIN_BLOCK_CELLS = 1 << 16 };

static adiag_status dump(const matrix_source *self, const adiag_window *area, double *values,
                         adiag_error *error)
{
    const shown_matrix *matrix = self->matrix;
    return adiag_dump(self->resources->context, matrix->scoring, &matrix->query.sequence,
                      &matrix->target.sequence, area, values, error);
}

static adiag_status compare(const adiag_window *area, const double *values, const double *expected,
                            adiag_error *error)
{
    const size_t columns = value_columns(area), count = value_rows(area) * columns;
    for (size_t k = 0; k < count; k++)
        if (values[k] != expected[k])
            return FAIL(error, ADIAG_ERROR_DEVICE,
                        "--verify: %srow %zu, column %zu is %s, but the scalar reference has %s",
                        area->row_step * area->column_step > 1 ? "the block from " : "",
                        area->first_row + k / columns * area->row_step,
                        area->first_column + k % columns * area->column_step,
                        matrix_cell_text(values[k]).digits, matrix_cell_text(expected[k]).digits);
    return ADIAG_OK;
}

adiag_status matrix_fetch(const matrix_source *self, const adiag_window *area, double *values,
                          adiag_error *error)
{
    TRY(dump(self, area, values, error));
    if (!self->verify)
        return ADIAG_OK;
    double *expected = calloc(value_rows(area) * value_columns(area), sizeof *expected);
    if (!expected)
        return OUT_OF_MEMORY(error);
    adiag_window by_reference = *area;
    by_reference.reference = true;
    adiag_status status = dump(self, &by_reference, expected, error);
    if (status == ADIAG_OK)
        status = compare(area, values, expected, error);
    free(expected);
    return status;
}

/* A block is whole rows, or part of one row. */
static adiag_status stream_row_blocks(const matrix_source *self, const adiag_window *area,
                                      size_t cells, double *values, row_block_sink sink,
                                      adiag_error *error)
{
    const size_t columns = value_columns(area), total = value_rows(area) * columns;
    adiag_window block = *area;
    for (size_t done = 0, count; done < total; done += count) {
        block.first_row = area->first_row + done / columns;
        block.last_row = MIN(block.first_row + MAX(cells / columns, 1) - 1, area->last_row);
        block.first_column = area->first_column + done % columns;
        block.last_column = MIN(block.first_column + cells - 1, area->last_column);
        count = value_rows(&block) * value_columns(&block);
        progress_set_span(
            (progress_span){(double)done / (double)total, (double)(done + count) / (double)total});
        TRY(matrix_fetch(self, &block, values, error));
        if (sink)
            TRY(sink(self, values, count, done, error));
    }
    return ADIAG_OK;
}

adiag_status matrix_stream(const matrix_source *self, const adiag_window *area, row_block_sink sink,
                           adiag_error *error)
{
    const size_t budget = self->resources->max_memory / (2 * sizeof(double));
    const size_t allowed =
        budget ? MIN(MAX(budget, MIN_BLOCK_CELLS), MAX_BLOCK_CELLS) : MAX_BLOCK_CELLS;
    const size_t cells = MIN(allowed, value_rows(area) * value_columns(area));
    double *values = calloc(cells, sizeof *values);
    if (!values)
        return OUT_OF_MEMORY(error);
    const adiag_status status = stream_row_blocks(self, area, cells, values, sink, error);
    free(values);
    return status;
}
