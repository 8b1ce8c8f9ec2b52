/* A line for each pair: how many alignments it has, what they cover, and their identity. */
#include "base/status.h"
#include "io/alignments/row.h"

#include <stdlib.h>

typedef struct summed_pair {
    size_t target;     /* its number */
    size_t start, end; /* of the line's first four columns, in the labels */
    adiag_summary *sums;
} summed_pair;

/* The pairs of one query that may still gain a row. Only in a search does a split query go back to
 * a target that it has left, so otherwise there is one. */
typedef struct open_pairs {
    size_t query;
    GROWABLE(summed_pair) pairs;
    size_t count;
    report_page labels;
    report_page zeros; /* the query's line if it gets no other; else empty */
} open_pairs;

static void forget_pairs(open_pairs *self)
{
    while (self->count > 0)
        adiag_summary_free(self->pairs.at[--self->count].sums);
    self->labels.text.size = 0;
}

static adiag_status write_pairs(alignment_report *report, adiag_error *error)
{
    open_pairs *self = report->state;
    for (size_t i = 0; i < self->count; i++) {
        const summed_pair *pair = &self->pairs.at[i];
        const adiag_summary_values *values = adiag_summary_describe(pair->sums);
        if (adiag_percent(values->query_coverage) < report->min_coverage ||
            adiag_percent(values->target_coverage) < report->min_target_coverage)
            continue;
        char figures[ROW_FIXED_ROOM], *out = put_field(figures, values->alignments);
        out = put_percent(put_char(out, '\t'), values->query_coverage);
        out = put_percent(put_char(out, '\t'), values->target_coverage);
        out = put_char(put_percent(put_char(out, '\t'), values->identity), '\n');
        TRY(report_write(report, self->labels.text.bytes + pair->start, pair->end - pair->start,
                         error));
        TRY(report_write(report, figures, (size_t)(out - figures), error));
        self->zeros.text.size = 0;
    }
    forget_pairs(self);
    return ADIAG_OK;
}

static adiag_status close_query(alignment_report *report, adiag_error *error)
{
    TRY(write_pairs(report, error));
    byte_buffer *zeros = &((open_pairs *)report->state)->zeros.text;
    const size_t size = zeros->size;
    zeros->size = 0;
    return size ? report_write(report, zeros->bytes, size, error) : ADIAG_OK;
}

static adiag_status add_labels(const alignment_report *report, report_row row, bool has_target,
                               const char *rest, report_page *page, adiag_error *error)
{
    row.target.name = has_target ? row.target.name : "*";
    char *out = row_reserve(page, &row, 0);
    if (!out)
        return OUT_OF_MEMORY(error);
    out = put_field(put_cell(out, report, row.query.name), row.query.length);
    out = put_cell(put_char(out, '\t'), report, row.target.name);
    out = has_target ? put_field(out, row.target.length) : stpcpy(out, "\t*");
    text_commit(&page->text, stpcpy(out, rest));
    return ADIAG_OK;
}

static adiag_status open_pair(alignment_report *report, const report_row *row, adiag_error *error)
{
    open_pairs *self = report->state;
    TRY(RESERVE(self->pairs, self->count + 1, error));
    summed_pair *pair = &self->pairs.at[self->count];
    *pair = (summed_pair){.target = row->target.number, .start = self->labels.text.size};
    TRY(add_labels(report, *row, true, "", &self->labels, error));
    pair->end = self->labels.text.size;
    TRY(adiag_summary_create(row->query.sequence.length, row->target.sequence.length,
                             report->identity_of, &pair->sums, error));
    self->count++;
    return ADIAG_OK;
}

static adiag_status gather(alignment_report *report, const report_row *row, adiag_error *error)
{
    open_pairs *self = report->state;
    if (self->count == 0 || row->query.number != self->query) {
        TRY(close_query(report, error));
        self->query = row->query.number;
        const bool has_target = row->target.name && (report->paired || report->target_count == 1);
        TRY(add_labels(report, *row, has_target, "\t0\t0.00\t0.00\t0.00\n", &self->zeros, error));
    } else if (!(row->parts && report->search) && row->target.number != self->pairs.at[0].target) {
        TRY(write_pairs(report, error));
    }
    if (!row->alignment)
        return ADIAG_OK;
    size_t i = 0;
    while (i < self->count && self->pairs.at[i].target != row->target.number)
        i++;
    if (i == self->count)
        TRY(open_pair(report, row, error));
    return adiag_summary_add_known(self->pairs.at[i].sums, row->alignment, &row->query.sequence,
                                   &row->target.sequence, error);
}

static adiag_status begin(alignment_report *report, adiag_error *error)
{
    report->state = allocate_zeroed(1, sizeof(open_pairs), error);
    if (!report->state)
        return ADIAG_ERROR_MEMORY;
    return report_print(report, error,
                        "query\tquery_length\ttarget\ttarget_length\t"
                        "alignments\tquery_coverage\ttarget_coverage\tidentity\n");
}

static void free_pairs(void *state)
{
    open_pairs *self = state;
    forget_pairs(self);
    free(self->pairs.at);
    report_page_free(&self->labels);
    report_page_free(&self->zeros);
    free(self);
}

const report_format summary_report = {.name = "summary",
                                      .shows_unaligned_queries = true,
                                      .begin = begin,
                                      .gather = gather,
                                      .end = close_query,
                                      .free = free_pairs};
