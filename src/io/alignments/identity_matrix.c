/* A square table of percent identity over all the pairs of one file. Each row fills its own cell,
 * and the table is written in closing pages, so both steps run on all threads. */
#include "base/numbers.h"
#include "base/printable.h"
#include "io/alignments/row.h"

#include <htslib/khash_str2int.h>
#include <stdlib.h>

/* The lines of one page share the cache lines of the cells left of the diagonal. */
enum { PAGE_LINES = 32 };

static const sequence_block *records; /* outlive the report */
static uint16_t *hundredths;          /* the triangle above the diagonal, line by line */

/* For line < column. Pairs come in this order. */
static size_t cell_of(size_t line, size_t column)
{
    return line * (2 * records->count - line - 1) / 2 + column - line - 1;
}

static void warn_of_equal_names(const alignment_report *report)
{
    void *names = must_have(khash_str2int_init());
    size_t i = 0;
    while (i < records->count && !khash_str2int_has_key(names, records->names[i]))
        khash_str2int_inc(names, records->names[i++]);
    if (i < records->count)
        report_warn(report,
                    "more than one row of the matrix is named '%.200s'; names are cut at the first "
                    "blank, so write _ for any blank in them",
                    records->names[i]);
    khash_str2int_destroy(names);
}

static void make_table(alignment_report *report, const sequence_block *targets)
{
    records = targets;
    hundredths = calloc(records->count * (records->count - 1) / 2 + 1, sizeof *hundredths);
    if (!hundredths)
        report->out->quit(ADIAG_ERROR_MEMORY,
                          "out of memory for the identity matrix of %zu sequences", records->count);
    warn_of_equal_names(report);
}

static void fill_cell(const alignment_report *report, const report_row *row, report_page *page)
{
    (void)page;
    hundredths[cell_of(row->query.number, row->target.number)] =
        (uint16_t)percent_hundredths(row_identity(report, row));
}

static void add_name(const alignment_report *report, const char *before, const char *name,
                     byte_buffer *text)
{
    char *out = byte_buffer_room(text, strlen(name) * ESCAPE_GROWTH + ROW_FIXED_ROOM);
    text_commit(text, put_cell(stpcpy(out, before), report, name));
}

static size_t count_pages(const alignment_report *report)
{
    return DIVIDE_UP(report->target_count, PAGE_LINES);
}

static void fill_page(const alignment_report *report, size_t number, report_page *page)
{
    const size_t count = records->count;
    for (size_t column = 0; number == 0 && column < count; column++)
        add_name(report, "\t", records->names[column], &page->text);
    for (size_t line = number * PAGE_LINES; line < MIN((number + 1) * PAGE_LINES, count); line++) {
        add_name(report, line == 0 ? "\n" : "", records->names[line], &page->text);
        char *out = byte_buffer_room(&page->text, count * sizeof "\t100.00");
        for (size_t column = 0; column < count; column++) {
            const size_t cell = cell_of(MIN(line, column), MAX(line, column));
            out = put_hundredths(put_char(out, '\t'), column == line ? 10000 : hundredths[cell]);
        }
        text_commit(&page->text, put_char(out, '\n'));
    }
}

const report_format identity_matrix_report = {.name = "identity-matrix",
                                              .all_vs_all = true,
                                              .targets = make_table,
                                              .row = fill_cell,
                                              .closing_pages = count_pages,
                                              .closing_page = fill_page};
