#include "io/plots/shown_matrix.h"

#include "base/digits.h"

#include <stdlib.h>

const char *matrix_title(adiag_show show)
{
    static const char *const titles[] = {
        [ADIAG_SHOW_H] = "H: the best score of an alignment that ends at each cell",
        [ADIAG_SHOW_E] = "E: the best score that ends with a target letter against a gap",
        [ADIAG_SHOW_F] = "F: the best score that ends with a query letter against a gap",
        [ADIAG_SHOW_TRACE] = "Trace: where H comes from at each cell",
        [ADIAG_SHOW_DIAGONAL] = "Anti-diagonal: the step of the wavefront that computes each cell"};
    return titles[show];
}

cell_text matrix_cell_text(double value)
{
    cell_text text = {"-inf"};
    if (isfinite(value))
        *put_score(text.digits, value) = '\0';
    return text;
}

static void cross_cell(const adiag_window *area, size_t i, size_t j, path_crossing *crossings)
{
    if (i < area->first_row || i > area->last_row || j < area->first_column ||
        j > area->last_column)
        return;
    path_crossing *crossing = &crossings[(i - area->first_row) / area->row_step];
    const size_t column = (j - area->first_column) / area->column_step;
    *crossing = (path_crossing){crossing->end ? crossing->start : column, column + 1};
}

path_crossing *matrix_cross_rows(const shown_matrix *matrix)
{
    path_crossing *crossings = must_have(calloc(value_rows(&matrix->area), sizeof *crossings));
    const adiag_alignment *path = matrix->path;
    if (!path || path->cigar_length == 0)
        return crossings;
    size_t i = path->query_start, j = path->target_start;
    cross_cell(&matrix->area, i, j, crossings);
    for (const adiag_run *run = path->cigar; run < path->cigar + path->cigar_length; run++)
        for (uint32_t k = 0; k < run->length; k++)
            cross_cell(&matrix->area, i += run->op != 'D', j += run->op != 'I', crossings);
    return crossings;
}
