/* antidiag minmax. The table goes through the library some rows at a time, so a segment may begin
 * in one piece and end in a later one. */
#include "base/numbers.h"
#include "cli/command_line.h"
#include "io/arrays/table.h"

#include <stdlib.h>

enum { PIECE_VALUES = 1 << 23, SEGMENTS_AT_ONCE = 1 << 16 };

static const char help[] =
    "Find the minimum and the maximum of a table of numbers, and their first places. FILE "
    "is text or .npy, and may be compressed.\v"
    "Examples:\n"
    "  seq 10 -3 -10 | antidiag minmax -\n"
    "  seq 100 | antidiag minmax --segment 25 -";

typedef struct extreme {
    long double value;
    size_t index; /* in the whole table */
} extreme;

typedef struct table_scan {
    invocation work;
    size_t segment;
    table piece;
    size_t piece_start; /* values before the piece */
    GROWABLE(adiag_extremes) results;
    struct {
        extreme min, max;
        size_t count;
    } open;                 /* the segment so far */
    size_t numbers, blanks; /* in all so far: values that are not NaN, and segments with none */
    bool headed;
} table_scan;

static void print_extreme(const table_scan *self, extreme found)
{
    const size_t columns = self->piece.columns;
    fprintf(self->work.out.file, "%s\t%zu\t%zu\t",
            numeral_format(found.value, self->piece.type == ADIAG_TYPE_FLOAT32).digits,
            found.index / columns + 1, found.index % columns + 1);
}

/* Rows without a number wait for the first that has one, since a table of none is an error. */
static void close_segment(table_scan *self)
{
    FILE *out = self->work.out.file;
    self->blanks += self->open.count == 0 ? 1 : 0;
    if (self->numbers == 0)
        return;
    if (!self->headed)
        fputs("min\tmin_row\tmin_column\tmax\tmax_row\tmax_column\tcount\n", out);
    self->headed = true;
    for (; self->blanks > 0; self->blanks--)
        fputs("NA\tNA\tNA\tNA\tNA\tNA\t0\n", out);
    if (self->open.count > 0) {
        print_extreme(self, self->open.min);
        print_extreme(self, self->open.max);
        fprintf(out, "%zu\n", self->open.count);
    }
    self->open.count = 0;
}

/* The library compared doubles, so among later values that round to the same one there may be a
 * better integer. `sign` is 1 for the maximum and -1 for the minimum. */
static extreme exact_extreme(const table_scan *self, size_t index, size_t end, int sign)
{
    const table *piece = &self->piece;
    for (size_t later = index + 1; piece->residues.size && later < end; later++)
        if (sign * table_value(piece, later) > sign * table_value(piece, index))
            index = later;
    return (extreme){table_value(piece, index), self->piece_start + index};
}

/* Adds a result for values of the piece that stop before `end`. Its indices count from `base`. */
static void absorb(table_scan *self, adiag_extremes part, size_t base, size_t end)
{
    if (part.count > 0) {
        const extreme min = exact_extreme(self, base + part.min_index, end, -1);
        const extreme max = exact_extreme(self, base + part.max_index, end, 1);
        if (self->open.count == 0 || min.value < self->open.min.value)
            self->open.min = min;
        if (self->open.count == 0 || max.value > self->open.max.value)
            self->open.max = max;
        self->open.count += part.count;
        self->numbers += part.count;
    }
    if ((self->piece_start + end) % self->segment == 0)
        close_segment(self);
}

static void scan_piece(void *scan, const table *piece)
{
    table_scan *self = scan;
    const size_t total = piece->rows * piece->columns;
    adiag_array run = table_array(piece);
    run.rows = 1;
    for (size_t start = 0; start < total; start += run.columns) {
        /* A segment that is under way is finished first, so that the next run starts with one. */
        const size_t begun = (self->piece_start + start) % self->segment;
        const size_t step = MIN(self->segment - begun, total - start);
        run.values = piece->values.bytes + start * adiag_type_size(run.type);
        run.columns = begun ? step : MIN(step * SEGMENTS_AT_ONCE, total - start);
        OR_QUIT(adiag_minmax(self->work.context, &run, step, self->results.at, &error));
        for (size_t k = 0; k * step < run.columns; k++)
            absorb(self, self->results.at[k], start, start + MIN((k + 1) * step, run.columns));
    }
    self->piece_start += total;
}

static void scan_table(table_scan *self, const char *path, decimal_mark decimal)
{
    invocation_start(&self->work, &path, 1);
    GROW(self->results, SEGMENTS_AT_ONCE);
    const size_t budget = self->work.max_memory;
    const table_options options = {decimal,
                                   SIZE_MAX,
                                   .threads = self->work.threads,
                                   .warn = warning_callback,
                                   .user = self,
                                   .take = scan_piece,
                                   .piece_values =
                                       budget ? MIN(budget / (2 * sizeof(double)) + 1, PIECE_VALUES)
                                              : PIECE_VALUES};
    progress_set_span((progress_span){0, NAN});
    OR_QUIT(table_read(path, &options, &self->piece, &error));
    const short_path name = input_name(path);
    if (self->numbers == 0)
        quit(ADIAG_ERROR_INPUT, "%s: no numbers: every value is NaN or missing", name.text);
    if (self->piece_start % self->segment != 0)
        close_segment(self);
    const size_t skipped = self->piece_start - self->numbers;
    if (skipped > 0)
        warning("%s: skipped %zu NaN or missing value%s", name.text, skipped,
                skipped == 1 ? "" : "s");
}

void run_minmax(int argc, char **argv)
{
    table_scan scan = {.segment = SIZE_MAX};
    const char *path = NULL;
    decimal_mark decimal = DECIMAL_AUTO;
    syntax words = {"FILE", .help = help, .arguments = &path, .most_arguments = 1};
    add_option(&words, "--segment", "N", take_positive, &scan.segment,
               "A row of output for each run of N values");
    add_option(&words, "--decimal", "MARK", take_decimal_mark, &decimal, DECIMAL_HELP);
    parse_command(&words, &scan.work, argc, argv);
    if (!path)
        usage_error("minmax needs a FILE; see 'antidiag minmax --help'");
    scan_table(&scan, path, decimal);
    free(scan.results.at);
    table_free(&scan.piece);
    invocation_finish(&scan.work);
}
