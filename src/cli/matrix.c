/* antidiag matrix: the cells of one pair's DP matrices, as text, numbers or a heat map. */
#include "base/status.h"
#include "cli/commands.h"
#include "cli/extension.h"
#include "cli/invocation.h"
#include "cli/messages.h"
#include "cli/option_values.h"
#include "cli/pair_options.h"
#include "io/arrays/npy.h"
#include "pipeline/inputs.h"
#include "pipeline/matrix_blocks.h"
#include "pipeline/progress.h"

#include <stdlib.h>
#include <string.h>

enum { SHOW_SUBSTITUTION = ADIAG_SHOW_DIAGONAL + 1 };
enum { MAX_UNASKED_CELLS = 100000000 };

typedef enum matrix_format { AS_TEXT, AS_TSV, AS_NPY, AS_PNG } matrix_format;
static const char *const format_names[] = {"text", "tsv", "npy", "png"};

typedef struct matrix_options {
    common_options common;
    input_settings pair;
    size_t show;
    const char *format_name;
    matrix_format format;
    adiag_window area;
    bool has_area, verify, no_path;
} matrix_options;

static void take_area(const char *option, const char *text, void *field)
{
    matrix_options *self = field;
    adiag_window *area = &self->area;
    self->has_area = true;
    size_t *const bounds[] = {&area->first_row, &area->last_row, &area->first_column,
                              &area->last_column};
    const char *next = text;
    for (size_t k = 0; k < COUNT_OF(bounds); k++) {
        const size_t digits = strspn(next, "0123456789");
        if (digits == 0 || digits > 18 || next[digits] != "-,-"[k])
            usage_error("%s needs rows and columns, as in 0-20,100-120, not '%s'", option, text);
        *bounds[k] = strtoull(next, NULL, 10);
        next += digits + 1;
    }
    if (area->first_row > area->last_row || area->first_column > area->last_column)
        usage_error("--window %s has a range that runs backwards", text);
}

static void take_show(const char *option, const char *text, void *field)
{
    (void)option;
    static const char *const shows[] = {"h", "e", "f", "trace", "diagonal", "substitution"};
    *(size_t *)field = parse_choice("value of --show", text, shows, COUNT_OF(shows));
}

static const char help[] =
    "Show the scoring matrices of one pair, as the chosen device computes them. Rows are "
    "query letters and columns are target letters.\v"
    "Examples:\n"
    "  antidiag matrix --preset textbook --literal ACACACTA AGCACACA\n"
    "  antidiag matrix --show trace --mode global --literal GATTACA GCATGCT\n"
    "  antidiag matrix --verify -o h.npy --literal GATTACA GCATGCT\n"
    "  antidiag matrix --show substitution --matrix PAM250";

static void settle_options(matrix_options *self)
{
    const size_t format =
        self->format_name
            ? parse_choice("format", self->format_name, format_names, COUNT_OF(format_names))
            : find_extension(self->common.output, format_names, COUNT_OF(format_names));
    self->format = format < COUNT_OF(format_names) ? (matrix_format)format : AS_TEXT;
    if (self->show != SHOW_SUBSTITUTION && !self->pair.arguments[TARGET])
        usage_error("matrix needs QUERY and TARGET; see 'antidiag matrix --help'");
    if (self->show == SHOW_SUBSTITUTION &&
        (self->format != AS_TEXT || self->has_area || self->verify))
        usage_error("--show substitution is the whole score table as text; it takes no other "
                    "format, no --window and no --verify");
}

static adiag_status choose_area(const matrix_options *given, shown_matrix *matrix,
                                adiag_error *error)
{
    const size_t rows = matrix->query.sequence.length, columns = matrix->target.sequence.length;
    matrix->area = given->area;
    matrix->area.show = (adiag_show)given->show;
    if (given->has_area && (matrix->area.last_row > rows || matrix->area.last_column > columns))
        return FAIL(error, ADIAG_ERROR_INPUT,
                    "--window reaches outside the matrix, which is 0-%zu,0-%zu", rows, columns);
    if (given->has_area)
        return ADIAG_OK;
    if (given->format != AS_PNG && rows * columns > MAX_UNASKED_CELLS)
        return FAIL(error, ADIAG_ERROR_LIMIT,
                    "%zu by %zu letters make over 100,000,000 cells; choose some with --window "
                    "I0-I1,J0-J1, or draw them all with --format png",
                    rows, columns);
    matrix->area.last_row = rows;
    matrix->area.last_column = columns;
    return ADIAG_OK;
}

/* ---- Bare numbers, a row block at a time ---- */

static adiag_status write_tsv(const matrix_source *source, const double *values, size_t count,
                              size_t before, adiag_error *error)
{
    output *out = source->resources->out;
    progress_pause();
    matrix_write_tsv(out->file, values, count, before, value_columns(&source->matrix->area));
    progress_resume();
    return ferror(out->file) ? output_failure(out, error) : ADIAG_OK;
}

static adiag_status write_npy(const matrix_source *source, const double *values, size_t count,
                              size_t before, adiag_error *error)
{
    const adiag_window *area = &source->matrix->area;
    if (before == 0)
        npy_write_header(source->resources->out->file, "f8", value_rows(area), value_columns(area));
    return output_write(source->resources->out, values, count * sizeof *values, error);
}

/* ---- Text and pictures, which need all their values and the path at once ---- */

static adiag_status find_path(adiag_context *context, const shown_matrix *matrix,
                              adiag_results **results, adiag_error *error)
{
    const adiag_batch batch = {
        sizeof batch, &matrix->query.sequence, 1, &matrix->target.sequence, 1, NULL, 0};
    return adiag_align(context, matrix->scoring, &batch, NULL, results, error);
}

static adiag_status write_whole(const matrix_source *source, const matrix_options *given,
                                adiag_error *error)
{
    shown_matrix matrix = *source->matrix;
    if (given->format == AS_PNG)
        heat_map_fit(&matrix.area);
    if (given->verify && matrix.area.row_step * matrix.area.column_step > 1)
        TRY(matrix_stream(source, &source->matrix->area, NULL, error));

    double *values = calloc(value_rows(&matrix.area) * value_columns(&matrix.area), sizeof *values);
    if (!values)
        return OUT_OF_MEMORY(error);
    adiag_results *results = NULL;
    progress_set_span((progress_span){0, given->no_path ? 1 : 0.5});
    adiag_status status = matrix_fetch(source, &matrix.area, values, error);
    progress_set_span((progress_span){0.5, 1});
    if (status == ADIAG_OK && !given->no_path)
        status = find_path(source->resources->context, &matrix, &results, error);
    progress_erase();
    if (status == ADIAG_OK) {
        matrix.values = values;
        matrix.path = results ? adiag_results_get(results, 0) : NULL;
        status = (given->format == AS_PNG ? heat_map_write : matrix_write_text)(
            source->resources->out->file, &matrix, error);
    }
    adiag_results_free(results);
    free(values);
    return status;
}

static matrix_side side_of(const sequence_block *block)
{
    return (matrix_side){block->names[0], block->sequences[0], block->offset};
}

static adiag_status show_pair(invocation *work, const matrix_options *given, inputs *files,
                              sequence_block pair[2], adiag_error *error)
{
    TRY(open_inputs(work, files, &given->pair, false, error));
    if (given->show == SHOW_SUBSTITUTION) {
        matrix_write_substitution(work->out.file, files->scoring);
        return ADIAG_OK;
    }
    if (given->format >= AS_NPY)
        TRY(expect_binary_output(work, work->format, error));
    TRY(inputs_read_pair(files, pair, error));
    shown_matrix matrix = {.scoring = files->scoring,
                           .query = side_of(&pair[QUERY]),
                           .target = side_of(&pair[TARGET])};
    TRY(choose_area(given, &matrix, error));
    const matrix_source source = {&work->run, &matrix, given->verify};
    if (given->format == AS_TSV || given->format == AS_NPY)
        TRY(matrix_stream(&source, &matrix.area, given->format == AS_TSV ? write_tsv : write_npy,
                          error));
    else
        TRY(write_whole(&source, given, error));
    if (given->verify)
        detail("verified cells: %zu", value_rows(&matrix.area) * value_columns(&matrix.area));
    return ADIAG_OK;
}

int run_matrix(int argc, char **argv)
{
    matrix_options given = {.area = ADIAG_WINDOW_INIT};
    syntax words = {"QUERY TARGET\n--show substitution", .help = help};
    add_option(&words, "--show", "WHAT", take_show, &given.show,
               "h (default), e, f, trace, diagonal, or substitution for the score table");
    add_option(&words, "--format", "NAME", take_text, &given.format_name,
               "text (default), tsv, npy or png");
    add_letter(&words, 'f');
    add_option(&words, "--window", "I0-I1,J0-J1", take_area, &given,
               "Only these rows and columns, inclusive; 0 is the border");
    add_option(&words, "--verify", NULL, take_switch, &given.verify,
               "Compare each cell with the scalar reference, and fail at the first that differs");
    add_option(&words, "--no-path", NULL, take_switch, &given.no_path,
               "Leave the path out of text and png, which spares aligning the whole pair");
    parse_pair_command(&words, &given.pair, &given.common, argc, argv);
    settle_options(&given);
    invocation work = {.format = format_names[given.format]};
    inputs files = {0};
    sequence_block pair[2] = {0};
    adiag_error error;
    adiag_status status =
        invocation_start(&work, &given.common, given.pair.paths, PAIR_PATHS, &error);
    if (status == ADIAG_OK)
        status = show_pair(&work, &given, &files, pair, &error);
    sequence_block_free(&pair[QUERY]);
    sequence_block_free(&pair[TARGET]);
    inputs_close(&files);
    return invocation_finish(&work, status, &error);
}
