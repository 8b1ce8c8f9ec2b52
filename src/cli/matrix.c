/* antidiag matrix: the cells of one pair's DP matrices, as text, numbers or a heat map. */
#include "cli/command_line.h"
#include "io/arrays/table.h"
#include "io/plots/shown_matrix.h"

#include <stdlib.h>
#include <string.h>

enum { SHOW_SUBSTITUTION = ADIAG_SHOW_DIAGONAL + 1 };
enum { MAX_UNASKED_CELLS = 100000000 };
/* Each block of numbers costs all the rows above it again, so blocks are as large as the budget
 * allows, and never tiny. */
enum { MAX_BLOCK_CELLS = 1 << 25, MIN_BLOCK_CELLS = 1 << 16 };

typedef enum matrix_format { AS_TEXT, AS_TSV, AS_NPY, AS_PNG } matrix_format;
static const char *const format_names[] = {"text", "tsv", "npy", "png"};

typedef struct matrix_run {
    invocation work;
    inputs files;
    size_t show;
    const char *format_name;
    matrix_format format;
    adiag_window area;
    bool has_area, verify, no_path;

    sequence_block pair[2];
    shown_matrix matrix;
    GROWABLE(double) values;
} matrix_run;

static void take_area(const char *option, const char *text, void *field)
{
    matrix_run *self = field;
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

static void settle_options(matrix_run *self)
{
    self->format = (matrix_format)choose_format(self->format_name, self->work.output, format_names,
                                                COUNT_OF(format_names));
    if (self->show != SHOW_SUBSTITUTION && !self->files.arguments[TARGET])
        usage_error("matrix needs QUERY and TARGET; see 'antidiag matrix --help'");
    if (self->show == SHOW_SUBSTITUTION &&
        (self->format != AS_TEXT || self->has_area || self->verify))
        usage_error("--show substitution is the whole score table as text; it takes no other "
                    "format, no --window and no --verify");
}

static void choose_area(matrix_run *self)
{
    shown_matrix *matrix = &self->matrix;
    const size_t rows = matrix->query.sequence.length, columns = matrix->target.sequence.length;
    matrix->area = self->area;
    matrix->area.show = (adiag_show)self->show;
    if (self->has_area && (matrix->area.last_row > rows || matrix->area.last_column > columns))
        quit(ADIAG_ERROR_INPUT, "--window reaches outside the matrix, which is 0-%zu,0-%zu", rows,
             columns);
    if (self->has_area)
        return;
    if (self->format != AS_PNG && rows * columns > MAX_UNASKED_CELLS)
        quit(ADIAG_ERROR_LIMIT,
             "%zu by %zu letters make over 100,000,000 cells; choose some with --window "
             "I0-I1,J0-J1, or draw them all with --format png",
             rows, columns);
    matrix->area.last_row = rows;
    matrix->area.last_column = columns;
}

static void compare(const adiag_window *area, const double *values, const double *expected)
{
    const size_t columns = value_columns(area);
    for (size_t k = 0; k < value_count(area); k++)
        if (values[k] != expected[k])
            quit(ADIAG_ERROR_DEVICE,
                 "--verify: %srow %zu, column %zu is %s, but the scalar reference has %s",
                 area->row_step * area->column_step > 1 ? "the block from " : "",
                 area->first_row + k / columns * area->row_step,
                 area->first_column + k % columns * area->column_step,
                 matrix_cell_text(values[k]).digits, matrix_cell_text(expected[k]).digits);
}

/* Gets the values of a rectangle, and under --verify those of the reference after them. */
static void fetch(matrix_run *self, adiag_window area)
{
    const shown_matrix *matrix = &self->matrix;
    const size_t count = value_count(&area), copies = self->verify ? 2 : 1;
    GROW(self->values, copies * count);
    for (size_t copy = 0; copy < copies; copy++) {
        area.reference = copy > 0;
        OR_QUIT(adiag_dump(self->work.context, matrix->scoring, &matrix->query.sequence,
                           &matrix->target.sequence, &area, self->values.at + copy * count,
                           &error));
    }
    if (self->verify)
        compare(&area, self->values.at, self->values.at + count);
}

static void write_numbers(matrix_run *self, size_t count, size_t before)
{
    const adiag_window *area = &self->matrix.area;
    output *out = &self->work.out;
    if (self->format == AS_NPY) {
        if (before == 0)
            npy_write_header(out->file, "f8", value_rows(area), value_columns(area));
        output_write(out, self->values.at, count * sizeof(double));
        return;
    }
    progress_pause();
    matrix_write_tsv(out->file, self->values.at, count, before, value_columns(area));
    progress_resume();
    output_flush(out);
}

/* A block is whole rows, or part of one row. For a picture they are only verified. */
static void stream_blocks(matrix_run *self)
{
    const size_t budget = self->work.max_memory / (2 * sizeof(double));
    const size_t cells =
        budget ? MIN(MAX(budget, MIN_BLOCK_CELLS), MAX_BLOCK_CELLS) : MAX_BLOCK_CELLS;
    const adiag_window *area = &self->matrix.area;
    const size_t columns = value_columns(area), total = value_count(area);
    adiag_window block = *area;
    for (size_t done = 0, count; done < total; done += count) {
        block.first_row = area->first_row + done / columns;
        block.last_row = MIN(block.first_row + MAX(cells / columns, 1) - 1, area->last_row);
        block.first_column = area->first_column + done % columns;
        block.last_column = MIN(block.first_column + cells - 1, area->last_column);
        count = value_count(&block);
        progress_set_span(
            (progress_span){(double)done / (double)total, (double)(done + count) / (double)total});
        fetch(self, block);
        if (self->format != AS_PNG)
            write_numbers(self, count, done);
    }
}

/* Text and pictures need all their values and the path at once. */
static void write_whole(matrix_run *self)
{
    shown_matrix matrix = self->matrix;
    if (self->format == AS_PNG)
        heat_map_fit(&matrix.area);
    if (self->verify && matrix.area.row_step * matrix.area.column_step > 1)
        stream_blocks(self);
    progress_set_span((progress_span){0, self->no_path ? 1 : 0.5});
    fetch(self, matrix.area);
    progress_set_span((progress_span){0.5, 1});
    const adiag_batch batch = {
        sizeof batch, &matrix.query.sequence, 1, &matrix.target.sequence, 1, NULL, 0};
    adiag_results *path = NULL;
    if (!self->no_path)
        OR_QUIT(adiag_align(self->work.context, matrix.scoring, &batch, NULL, &path, &error));
    progress_erase();
    matrix.values = self->values.at;
    matrix.path = adiag_results_get(path, 0);
    (self->format == AS_PNG ? heat_map_write : matrix_write_text)(self->work.out.file, &matrix);
    adiag_results_free(path);
}

static void read_side(matrix_run *self, int side, adiag_record *shown)
{
    sequence_block *block = &self->pair[side];
    OR_QUIT(sequences_read(self->files.sources[side], 2, SIZE_MAX, block, &error));
    if (block->count != 1)
        quit(ADIAG_ERROR_INPUT, "%s has more than one sequence; choose one with --%s-region NAME",
             sequences_name(self->files.sources[side]), side == QUERY ? "query" : "target");
    *shown =
        (adiag_record){block->names[0], block->sequences[0], block->offset, block->whole_length};
}

static void show_pair(matrix_run *self)
{
    invocation *work = &self->work;
    work->format = format_names[self->format];
    invocation_start(work, self->files.paths, PAIR_PATHS);
    inputs_open(&self->files, work, false);
    self->matrix.scoring = self->files.scoring;
    if (self->show == SHOW_SUBSTITUTION) {
        matrix_write_substitution(work->out.file, self->files.scoring);
        return;
    }
    if (self->format >= AS_NPY)
        expect_binary_output(work, work->format);
    read_side(self, QUERY, &self->matrix.query);
    read_side(self, TARGET, &self->matrix.target);
    choose_area(self);
    (self->format == AS_TSV || self->format == AS_NPY ? stream_blocks : write_whole)(self);
    if (self->verify)
        detail("verified cells: %zu", value_count(&self->matrix.area));
}

void run_matrix(int argc, char **argv)
{
    matrix_run self = {.area = ADIAG_WINDOW_INIT};
    syntax words = {"QUERY TARGET\n--show substitution", .help = help};
    add_option(&words, "--show", "WHAT", take_show, &self.show,
               "h (default), e, f, trace, diagonal, or substitution for the score table");
    add_option(&words, "--format", "NAME", take_text, &self.format_name,
               "text (default), tsv, npy or png");
    add_letter(&words, 'f');
    add_option(&words, "--window", "I0-I1,J0-J1", take_area, &self,
               "Only these rows and columns, inclusive; 0 is the border");
    add_option(&words, "--verify", NULL, take_switch, &self.verify,
               "Compare each cell with the scalar reference, and fail at the first that differs");
    add_option(&words, "--no-path", NULL, take_switch, &self.no_path,
               "Leave the path out of text and png, which spares aligning the whole pair");
    parse_pair_command(&words, &self.files, &self.work, argc, argv);
    settle_options(&self);
    show_pair(&self);
    free(self.values.at);
    sequence_block_free(&self.pair[QUERY]);
    sequence_block_free(&self.pair[TARGET]);
    inputs_close(&self.files);
    invocation_finish(&self.work);
}
