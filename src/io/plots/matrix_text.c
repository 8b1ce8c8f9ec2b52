/* A DP matrix as a labelled grid or as TSV, and the substitution scores in NCBI format. */
#include "base/printable.h"
#include "io/plots/shown_matrix.h"

#include <stdlib.h>

enum { MAX_SPELLED_COLUMNS = 100 }; /* a longer alignment is left to the align command */

enum { MAX_HEADING_BYTES = 512 };

static void print_safely(FILE *out, const char *before, const char *text)
{
    char cut[MAX_HEADING_BYTES], safe[sizeof cut * ESCAPE_GROWTH];
    snprintf(cut, sizeof cut, "%s", text);
    *put_printable(safe, cut) = '\0';
    fprintf(out, "%s%s", before, safe);
}

static void print_side(FILE *out, const char *role, const adiag_record *side)
{
    print_safely(out, role, side->name);
    if (side->offset)
        fprintf(out, ":%zu-%zu", side->offset + 1, side->offset + side->sequence.length);
    fprintf(out, ", %zu letter%s\n", side->sequence.length, side->sequence.length == 1 ? "" : "s");
}

static void print_recurrence(FILE *out, const adiag_scoring_values *scores)
{
    const cell_text first = matrix_cell_text(scores->gap_open + scores->gap_extend);
    const cell_text further = matrix_cell_text(scores->gap_extend);
    fprintf(out, "  E[i][j] = max(H[i][j-1] - %s, E[i][j-1] - %s)\n", first.digits, further.digits);
    fprintf(out, "  F[i][j] = max(H[i-1][j] - %s, F[i-1][j] - %s)\n", first.digits, further.digits);
    fprintf(out, "  H[i][j] = max(H[i-1][j-1] + s(i,j), E[i][j], F[i][j]%s)\n",
            scores->mode == ADIAG_MODE_LOCAL ? ", 0" : "");
}

static void print_heading(FILE *out, const shown_matrix *matrix)
{
    fprintf(out, "%s\n", matrix_title(matrix->area.show));
    print_side(out, "Rows i:    ", &matrix->query);
    print_side(out, "Columns j: ", &matrix->target);
    print_safely(out, "Scoring:   ", adiag_scoring_describe(matrix->scoring)->description);
    fputs("\n\n", out);
    if (matrix->area.show != ADIAG_SHOW_DIAGONAL) {
        print_recurrence(out, adiag_scoring_describe(matrix->scoring));
        fputc('\n', out);
    }
}

static int letter_at(const adiag_record *side, size_t index)
{
    return index == 0 ? '-' : side->sequence.letters[index - 1];
}

static int width_of(double value)
{
    return (int)strlen(matrix_cell_text(value).digits);
}

static int cell_width(const shown_matrix *matrix)
{
    int width = width_of((double)matrix->area.last_column);
    for (size_t k = 0; k < value_count(&matrix->area); k++) {
        const int own = width_of(matrix->values[k]);
        width = MAX(width, own);
    }
    return width;
}

static void print_cell(FILE *out, const shown_matrix *matrix, double value, int width)
{
    static const char *const arrows[] = {"·", "↖", "←", "↑"};
    if (matrix->area.show == ADIAG_SHOW_TRACE && value >= 0 && value <= 3)
        fprintf(out, "%*s%s", width - 1, "", arrows[(int)value]);
    else
        fprintf(out, "%*s", width, matrix_cell_text(value).digits);
}

static void print_grid(FILE *out, const shown_matrix *matrix)
{
    const adiag_window *area = &matrix->area;
    const size_t columns = value_columns(area);
    const int width = cell_width(matrix), margin = width_of((double)area->last_row);
    fprintf(out, "%*s j", margin, "");
    for (size_t j = area->first_column; j <= area->last_column; j++)
        fprintf(out, "%*zu", width + 2, j);
    fprintf(out, "\n%*s  ", margin, "i");
    for (size_t j = area->first_column; j <= area->last_column; j++)
        fprintf(out, "%*c", width + 2, letter_at(&matrix->target, j));
    fputc('\n', out);

    path_crossing *crossings = matrix_cross_rows(matrix);
    for (size_t row = 0; row < value_rows(area); row++) {
        const size_t i = area->first_row + row;
        fprintf(out, "%*zu %c ", margin, i, letter_at(&matrix->query, i));
        for (size_t column = 0; column < columns; column++) {
            const bool on_path = column >= crossings[row].start && column < crossings[row].end;
            fputc(on_path ? '[' : ' ', out);
            print_cell(out, matrix, matrix->values[row * columns + column], width);
            fputs(on_path ? "]" : column + 1 < columns ? " " : "", out);
        }
        fputc('\n', out);
    }
    free(crossings);
}

static void print_short_alignment(FILE *out, const shown_matrix *matrix)
{
    char query[MAX_SPELLED_COLUMNS + 1] = "", marks[sizeof query] = "", target[sizeof query] = "";
    const adiag_alignment *path = matrix->path;
    const size_t columns = adiag_count_columns(path).all;
    if (columns > MAX_SPELLED_COLUMNS)
        return;
    adiag_gapped_query(path, &matrix->query.sequence, query);
    adiag_gapped_target(path, &matrix->target.sequence, target);
    char *mark = marks;
    for (const adiag_run *run = path->cigar; run < path->cigar + path->cigar_length;
         mark += run++->length)
        memset(mark, run->op == '=' ? '|' : ' ', run->length);
    fprintf(out, "\n  %s\n  %s\n  %s\n", query, marks, target);
}

static void print_legend(FILE *out, const shown_matrix *matrix)
{
    const adiag_alignment *path = matrix->path;
    if (matrix->area.show == ADIAG_SHOW_TRACE)
        fputs("\n↖ two letters meet   ← from E   ↑ from F   · stop\n", out);
    if (path && path->cigar_length == 0) {
        fputs("\nNothing aligns, so there is no path.\n", out);
    } else if (path) {
        fprintf(out, "\nBrackets mark the path from (%zu, %zu) to (%zu, %zu), which scores %s.\n",
                path->query_start, path->target_start, path->query_end, path->target_end,
                matrix_cell_text(path->score).digits);
        print_short_alignment(out, matrix);
    }
}

void matrix_write_text(FILE *out, const shown_matrix *matrix)
{
    print_heading(out, matrix);
    print_grid(out, matrix);
    print_legend(out, matrix);
}

void matrix_write_tsv(FILE *out, const double *values, size_t count, size_t written, size_t columns)
{
    for (size_t k = 0; k < count; k++) {
        fputs_unlocked(matrix_cell_text(values[k]).digits, out);
        fputc_unlocked((written + k + 1) % columns == 0 ? '\n' : '\t', out);
    }
}

void matrix_write_substitution(FILE *out, const adiag_scoring *scoring)
{
    const char *letters = adiag_scoring_describe(scoring)->letters;
    int width = 0;
    for (const char *row = letters; *row; row++) {
        for (const char *column = letters; *column; column++) {
            const int own = width_of(adiag_scoring_substitution(scoring, *row, *column)) + 1;
            width = MAX(width, own);
        }
    }
    print_safely(out, "# ", adiag_scoring_describe(scoring)->description);
    fputs("\n# Rows are query letters and columns are target letters.\n ", out);
    for (const char *column = letters; *column; column++)
        fprintf(out, "%*c", width, *column);
    for (const char *row = letters; *row; row++) {
        fprintf(out, "\n%c", *row);
        for (const char *column = letters; *column; column++)
            fprintf(out, "%*s", width,
                    matrix_cell_text(adiag_scoring_substitution(scoring, *row, *column)).digits);
    }
    fputc('\n', out);
}
