/* A rectangle of a DP matrix, in the forms that the matrix command writes. A failure to write is
 * left in the state of the file. */
#ifndef IO_PLOTS_SHOWN_MATRIX_H
#define IO_PLOTS_SHOWN_MATRIX_H

#include "base/numbers.h"
#include "io/arrays/picture.h"

typedef struct shown_matrix {
    const adiag_scoring *scoring;
    adiag_record query, target;
    adiag_window area;
    const double *values;        /* as adiag_dump writes them for the rectangle */
    const adiag_alignment *path; /* NULL: none is shown */
} shown_matrix;

/* The shape of a rectangle's values. */
static inline size_t value_rows(const adiag_window *area)
{
    return DIVIDE_UP(area->last_row - area->first_row + 1, area->row_step);
}

static inline size_t value_columns(const adiag_window *area)
{
    return DIVIDE_UP(area->last_column - area->first_column + 1, area->column_step);
}

static inline size_t value_count(const adiag_window *area)
{
    return value_rows(area) * value_columns(area);
}

/* What the values are, in a line. */
const char *matrix_title(adiag_show show);

typedef struct cell_text {
    char digits[32];
} cell_text;

cell_text matrix_cell_text(double value);

/* The path crosses each row of the values in one run of columns, which is empty if it misses it. */
typedef struct path_crossing {
    size_t start, end;
} path_crossing;

/* One for each row, to be freed. */
path_crossing *matrix_cross_rows(const shown_matrix *matrix);

/* Lined up and labelled. The rectangle must not be pooled. */
void matrix_write_text(FILE *out, const shown_matrix *matrix);
/* Goes on with a table of so many columns, of which `written` values are out. */
void matrix_write_tsv(FILE *out, const double *values, size_t count, size_t written,
                      size_t columns);
/* The score table, in NCBI format. */
void matrix_write_substitution(FILE *out, const adiag_scoring *scoring);

/* Sets the steps with which the rectangle fits a heat map. */
void heat_map_fit(adiag_window *area);
void heat_map_write(FILE *out, const shown_matrix *matrix);

#endif
