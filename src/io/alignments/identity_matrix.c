/* A square table of percent identity over all the pairs of one file. */
#include "base/numbers.h"
#include "base/status.h"
#include "io/alignments/row.h"
#include "io/printable.h"

#include <stdlib.h>

typedef struct identity_table {
    const sequence_block *records; /* outlives the report */
    uint16_t hundredths[];         /* the triangle below the diagonal, row by row */
} identity_table;

static size_t cell_of(size_t a, size_t b)
{
    return MAX(a, b) * (MAX(a, b) - 1) / 2 + MIN(a, b);
}

static adiag_status make_table(alignment_report *report, const sequence_block *records,
                               adiag_error *error)
{
    const size_t cells = cell_of(records->count, 0);
    identity_table *table = report->state = calloc(1, sizeof(*table) + cells * sizeof(uint16_t));
    if (!table)
        return FAIL(error, ADIAG_ERROR_MEMORY,
                    "out of memory for the identity matrix of %zu sequences", records->count);
    table->records = records;
    return ADIAG_OK;
}

static adiag_status fill_cell(const alignment_report *report, const report_row *row,
                              report_page *page, adiag_error *error)
{
    (void)page;
    (void)error;
    identity_table *table = report->state;
    table->hundredths[cell_of(row->query.number, row->target.number)] =
        (uint16_t)percent_hundredths(row_identity(row));
    return ADIAG_OK;
}

static adiag_status write_lines(alignment_report *report, char *line, adiag_error *error)
{
    const identity_table *table = report->state;
    const sequence_block *records = table->records;
    char *out = line;
    for (size_t j = 0; j < records->count; j++)
        out = put_name(put_char(out, '\t'), report, records->names[j]);
    TRY(report_write(report, line, (size_t)(put_char(out, '\n') - line), error));
    for (size_t i = 0; i < records->count; i++) {
        out = put_name(line, report, records->names[i]);
        for (size_t j = 0; j < records->count; j++)
            out = put_hundredths(put_char(out, '\t'),
                                 i == j ? 10000 : table->hundredths[cell_of(i, j)]);
        TRY(report_write(report, line, (size_t)(put_char(out, '\n') - line), error));
    }
    return ADIAG_OK;
}

static adiag_status write_table(alignment_report *report, adiag_error *error)
{
    const sequence_block *records = ((const identity_table *)report->state)->records;
    size_t room = 2;
    for (size_t i = 0; i < records->count; i++)
        room += strlen(records->names[i]) * ESCAPE_GROWTH + sizeof("100.00");
    char *line = malloc(room);
    const adiag_status status = line ? write_lines(report, line, error) : OUT_OF_MEMORY(error);
    free(line);
    return status;
}

const report_format identity_matrix_report = {
    .name = "identity-matrix", .targets = make_table, .row = fill_cell, .end = write_table};
