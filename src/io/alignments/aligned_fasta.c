/* Aligned FASTA: two records for each pair, each on one line. */
#include "io/alignments/row.h"

static char *put_header(char *out, const alignment_report *report, const row_side *side,
                        row_span span, bool reverse)
{
    out = put_name(put_char(out, '>'), report, side->name);
    out = put_count(put_char(out, ' '), span.first);
    out = put_count(put_char(out, '-'), span.last);
    return stpcpy(out, reverse ? " -\n" : " +\n");
}

static void add_row(const alignment_report *report, const report_row *row, report_page *page)
{
    char *out = row_reserve(&page->text, row, 2 * adiag_count_columns(row->alignment).all);
    const bool in_target = row->alignment->frame && !row->alignment->dna_query;
    out = put_header(out, report, &row->query, query_span(row),
                     row->alignment->reverse && !in_target);
    out = put_char(out + adiag_gapped_query(row->alignment, &row->query.sequence, out), '\n');
    out = put_header(out, report, &row->target, target_span(row),
                     row->alignment->reverse && in_target);
    out = put_char(out + adiag_gapped_target(row->alignment, &row->target.sequence, out), '\n');
    text_commit(&page->text, out);
}

const report_format fasta_report = {
    .name = "fasta", .extensions = {"fa", "fna", "faa", "afa"}, .row = add_row};
