/* The entry point for a rectangle of a scoring matrix. */
#include "runtime/dump.h"

#include "api/arguments.h"
#include "api/batch.h"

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
    TRY(REQUIRE_INIT(area, adiag_window, error));
    TRY(check_area(area, query->length, target->length, error));

    /* No cell depends on later letters. */
    const adiag_sequence rows = {query->letters, area->last_row};
    const adiag_sequence columns = {target->letters, area->last_column};
    const adiag_batch batch = {sizeof batch, &rows, 1, &columns, 1, NULL, 0};
    call self;
    TRY(call_prepare(&self, context, scoring, &batch, NULL, error));
    return dump_pair(&self, area, values, error);
}
