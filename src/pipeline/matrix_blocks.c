#include "pipeline/matrix_blocks.h"

#include "base/status.h"
#include "pipeline/progress.h"

#include <stdlib.h>

/* Each block costs all the rows above it again, so blocks are as large as the budget allows, and
 * never tiny. */
enum { MAX_BLOCK_CELLS = 1 << 25, MIN_BLOCK_CELLS = 1 << 16 };

static adiag_status dump(const matrix_source *self, const adiag_window *window, double *values,
                         adiag_error *error)
{
    const matrix_view *view = self->view;
    return adiag_dump(self->resources->context, view->scoring, &view->query.sequence,
                      &view->target.sequence, window, values, error);
}

static adiag_status compare(const adiag_window *window, const double *values,
                            const double *expected, adiag_error *error)
{
    const size_t columns = window_columns(window), count = window_rows(window) * columns;
    for (size_t k = 0; k < count; k++)
        if (values[k] != expected[k])
            return FAIL(error, ADIAG_ERROR_DEVICE,
                        "--verify: %srow %zu, column %zu is %s, but the scalar reference has %s",
                        window->row_step * window->column_step > 1 ? "the block from " : "",
                        window->first_row + k / columns * window->row_step,
                        window->first_column + k % columns * window->column_step,
                        matrix_cell_text(values[k]).digits, matrix_cell_text(expected[k]).digits);
    return ADIAG_OK;
}

adiag_status matrix_fetch(const matrix_source *self, const adiag_window *window, double *values,
                          adiag_error *error)
{
    TRY(dump(self, window, values, error));
    if (!self->verify)
        return ADIAG_OK;
    double *expected = calloc(window_rows(window) * window_columns(window), sizeof *expected);
    if (!expected)
        return OUT_OF_MEMORY(error);
    adiag_window by_reference = *window;
    by_reference.reference = true;
    adiag_status status = dump(self, &by_reference, expected, error);
    if (status == ADIAG_OK)
        status = compare(window, values, expected, error);
    free(expected);
    return status;
}

/* A block is whole rows, or part of one row. */
static adiag_status stream_row_blocks(const matrix_source *self, const adiag_window *window,
                                      size_t cells, double *values, row_block_sink sink,
                                      adiag_error *error)
{
    const size_t columns = window_columns(window), total = window_rows(window) * columns;
    adiag_window block = *window;
    for (size_t done = 0, count; done < total; done += count) {
        block.first_row = window->first_row + done / columns;
        block.last_row = MIN(block.first_row + MAX(cells / columns, 1) - 1, window->last_row);
        block.first_column = window->first_column + done % columns;
        block.last_column = MIN(block.first_column + cells - 1, window->last_column);
        count = window_rows(&block) * window_columns(&block);
        progress_set_span(
            (progress_span){(double)done / (double)total, (double)(done + count) / (double)total});
        TRY(matrix_fetch(self, &block, values, error));
        if (sink)
            TRY(sink(self, values, count, done, error));
    }
    return ADIAG_OK;
}

adiag_status matrix_stream(const matrix_source *self, const adiag_window *window,
                           row_block_sink sink, adiag_error *error)
{
    const size_t budget = self->resources->max_memory / (2 * sizeof(double));
    const size_t allowed =
        budget ? MIN(MAX(budget, MIN_BLOCK_CELLS), MAX_BLOCK_CELLS) : MAX_BLOCK_CELLS;
    const size_t cells = MIN(allowed, window_rows(window) * window_columns(window));
    double *values = calloc(cells, sizeof *values);
    if (!values)
        return OUT_OF_MEMORY(error);
    const adiag_status status = stream_row_blocks(self, window, cells, values, sink, error);
    free(values);
    return status;
}
