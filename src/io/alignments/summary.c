/* A line for each pair: how many alignments it has, what they cover, and their identity. */
#include "io/alignments/row.h"

typedef struct summed_pair {
    size_t target;     /* its number */
    size_t start, end; /* of the line's first four columns, in the labels */
    adiag_summary *sums;
} summed_pair;

/* The pairs of one query that may still gain a row. Only in a search does a split query go back to
 * a target that it has left, so otherwise there is one. */
static struct {
    size_t query;
    LIST(summed_pair) pairs;
    byte_buffer labels;
    byte_buffer zeros; /* the query's line if it gets no other; else empty */
} current;

static void close_pairs(alignment_report *report)
{
    byte_buffer *text = &report->own_page.text;
    for (size_t i = 0; i < current.pairs.count; i++) {
        const summed_pair *pair = &current.pairs.at[i];
        const adiag_summary_values values = *adiag_summary_describe(pair->sums);
        adiag_summary_free(pair->sums);
        if (adiag_percent(values.query_coverage) < report->min_coverage ||
            adiag_percent(values.target_coverage) < report->min_target_coverage)
            continue;
        byte_buffer_append(text, current.labels.bytes + pair->start, pair->end - pair->start);
        char *out = put_field(byte_buffer_room(text, ROW_FIXED_ROOM), values.alignments);
        out = put_percent(put_char(out, '\t'), values.query_coverage);
        out = put_percent(put_char(out, '\t'), values.target_coverage);
        text_commit(text, put_char(put_percent(put_char(out, '\t'), values.identity), '\n'));
        current.zeros.size = 0;
    }
    current.pairs.count = current.labels.size = 0;
}

static void close_query(alignment_report *report)
{
    close_pairs(report);
    report_write(report, current.zeros.bytes, current.zeros.size);
}

static void add_labels(const alignment_report *report, report_row row, bool has_target,
                       const char *rest, byte_buffer *text)
{
    row.target.name = has_target ? row.target.name : "*";
    char *out = row_reserve(text, &row, 0);
    out = put_field(put_cell(out, report, row.query.name), row.query.length);
    out = put_cell(put_char(out, '\t'), report, row.target.name);
    out = has_target ? put_field(out, row.target.length) : stpcpy(out, "\t*");
    text_commit(text, stpcpy(out, rest));
}

static void open_pair(alignment_report *report, const report_row *row)
{
    GROW(current.pairs, current.pairs.count + 1);
    summed_pair *pair = &current.pairs.at[current.pairs.count++];
    *pair = (summed_pair){.target = row->target.number, .start = current.labels.size};
    add_labels(report, *row, true, "", &current.labels);
    pair->end = current.labels.size;
    must(adiag_summary_create(row->query.sequence.length, row->target.sequence.length,
                              report->identity_of, &pair->sums, NULL) == ADIAG_OK);
}

static void gather(alignment_report *report, const report_row *row)
{
    if (current.pairs.count == 0 || row->query.number != current.query) {
        close_query(report);
        current.query = row->query.number;
        current.zeros.size = 0;
        const bool has_target = row->target.name && (report->paired || report->target_count == 1);
        add_labels(report, *row, has_target, "\t0\t0.00\t0.00\t0.00\n", &current.zeros);
    } else if (!(row->parts && report->search) &&
               row->target.number != current.pairs.at[0].target) {
        close_pairs(report);
    }
    if (!row->alignment)
        return;
    size_t i = 0;
    while (i < current.pairs.count && current.pairs.at[i].target != row->target.number)
        i++;
    if (i == current.pairs.count)
        open_pair(report, row);
    must(adiag_summary_add_known(current.pairs.at[i].sums, row->alignment, &row->query.sequence,
                                 &row->target.sequence, NULL) == ADIAG_OK);
}

static void begin(alignment_report *report)
{
    report_print(report, "query\tquery_length\ttarget\ttarget_length\t"
                         "alignments\tquery_coverage\ttarget_coverage\tidentity\n");
}

const report_format summary_report = {.name = "summary",
                                      .shows_unaligned_queries = true,
                                      .begin = begin,
                                      .gather = gather,
                                      .end = close_query};
