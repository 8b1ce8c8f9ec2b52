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
        char figures[ROW_FIXED_ROOM], *out = put_field(figures, values->alignments);
        out = put_percent(put_char(out, '\t'), values->query_coverage);
        out = put_percent(put_char(out, '\t'), values->target_coverage);
        out = put_char(put_percent(put_char(out, '\t'), values->identity), '\n');
        TRY(report_write(report, self->labels.text.bytes + pair->start, pair->end - pair->start,
                         error));
        TRY(report_write(report, figures, (size_t)(out - figures), error));
    }
    forget_pairs(self);
    return ADIAG_OK;
}

static adiag_status open_pair(alignment_report *report, report_row row, adiag_error *error)
{
    open_pairs *self = report->state;
    const bool has_target = row.target.name;
    row.target.name = has_target ? row.target.name : "*";
    TRY(RESERVE(self->pairs, self->count + 1, error));
    summed_pair *pair = &self->pairs.at[self->count];
    *pair = (summed_pair){.target = row.target.number, .start = self->labels.text.size};
    char *out = row_reserve(&self->labels, &row, 0);
    if (!out)
        return OUT_OF_MEMORY(error);
    out = put_field(put_cell(out, report, row.query.name), row.query.length);
    out = put_cell(put_char(out, '\t'), report, row.target.name);
    text_commit(&self->labels.text,
                has_target ? put_field(out, row.target.length) : stpcpy(out, "\t*"));
    pair->end = self->labels.text.size;
    TRY(adiag_summary_create(row.query.sequence.length, row.target.sequence.length,
                             report->identity_of, &pair->sums, error));
    self->count++;
    return ADIAG_OK;
}

static adiag_status gather(alignment_report *report, const report_row *row, adiag_error *error)
{
    open_pairs *self = report->state;
    const bool may_return = row->parts && report->search;
    if (self->count > 0 && (row->query.number != self->query ||
                            (!may_return && row->target.number != self->pairs.at[0].target)))
        TRY(write_pairs(report, error));
    self->query = row->query.number;
    size_t i = 0;
    while (i < self->count && self->pairs.at[i].target != row->target.number)
        i++;
    if (i == self->count)
        TRY(open_pair(report, *row, error));
    return row->alignment ? adiag_summary_add(self->pairs.at[i].sums, row->alignment, error)
                          : ADIAG_OK;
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
    free(self);
}

const report_format summary_report = {.name = "summary",
                                      .shows_unaligned_queries = true,
                                      .begin = begin,
                                      .gather = gather,
                                      .end = write_pairs,
                                      .free = free_pairs};
