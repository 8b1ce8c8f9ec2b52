/* A window of a DP matrix, in the forms that the matrix command writes. A failure to write is left
 * in the state of the file. */
#ifndef IO_PLOTS_MATRIX_VIEW_H
#define IO_PLOTS_MATRIX_VIEW_H

#include "base/numbers.h"

#include <antidiag/antidiag.h>
#include <stdio.h>

typedef struct matrix_side {
    const char *name;
    adiag_sequence sequence;
    size_t offset; /* of a region in its record */
} matrix_side;

typedef struct matrix_view {
    const adiag_scoring *scoring;
    matrix_side query, target;
    adiag_window window;
    const double *values;        /* as adiag_dump writes them for the window */
    const adiag_alignment *path; /* NULL: none is shown */
} matrix_view;

/* The shape of a window's values. */
static inline size_t window_rows(const adiag_window *window)
{
    return DIVIDE_UP(window->last_row - window->first_row + 1, window->row_step);
}

static inline size_t window_columns(const adiag_window *window)
{
    return DIVIDE_UP(window->last_column - window->first_column + 1, window->column_step);
}

/* What the values are, in a line. */
const char *matrix_title(adiag_show show);

typedef struct cell_text {
    char digits[32];
} cell_text;

cell_text matrix_cell_text(double value);

/* Visits the cells of the path that lie in the window, from its start, by their place among the
 * window's values. */
typedef void (*path_visitor)(void *user, size_t row, size_t column);
void matrix_walk_path(const matrix_view *view, path_visitor visit, void *user);

/* Lined up and labelled. The window must not be pooled. */
adiag_status matrix_write_text(FILE *out, const matrix_view *view, adiag_error *error);
/* Goes on with a table of so many columns, of which `written` values are out. */
void matrix_write_tsv(FILE *out, const double *values, size_t count, size_t written,
                      size_t columns);
/* The score table, in NCBI format. */
void matrix_write_substitution(FILE *out, const adiag_scoring *scoring);

/* Sets the steps with which the window fits a heat map. */
void heat_map_fit(adiag_window *window);
adiag_status heat_map_write(FILE *out, const matrix_view *view, adiag_error *error);

#endif
