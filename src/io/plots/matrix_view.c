#include "io/plots/matrix_view.h"

#include "base/digits.h"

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

static void visit_cell(const adiag_window *window, size_t i, size_t j, path_visitor visit,
                       void *user)
{
    if (i >= window->first_row && i <= window->last_row && j >= window->first_column &&
        j <= window->last_column)
        visit(user, (i - window->first_row) / window->row_step,
              (j - window->first_column) / window->column_step);
}

void matrix_walk_path(const matrix_view *view, path_visitor visit, void *user)
{
    const adiag_alignment *path = view->path;
    if (!path || path->cigar_length == 0)
        return;
    size_t i = path->query_start, j = path->target_start;
    visit_cell(&view->window, i, j, visit, user);
    for (const adiag_run *run = path->cigar; run < path->cigar + path->cigar_length; run++) {
        for (uint32_t k = 0; k < run->length; k++) {
            i += run->op == 'D' ? 0 : 1;
            j += run->op == 'I' ? 0 : 1;
            visit_cell(&view->window, i, j, visit, user);
        }
    }
}
