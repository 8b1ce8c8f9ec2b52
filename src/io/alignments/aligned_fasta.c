/* Aligned FASTA: two records for each pair, each on one line. */
#include "base/status.h"
#include "io/alignments/row.h"

static char *put_header(char *out, const alignment_report *report, const row_side *side,
                        row_span span, bool reverse)
{
    out = put_name(put_char(out, '>'), report, side->name);
    out = put_span(put_char(out, ' '), span);
    return stpcpy(out, reverse ? " -\n" : " +\n");
}

static adiag_status add_row(const alignment_report *report, const report_row *row,
                            report_page *page, adiag_error *error)
{
    char *out = row_reserve(page, row, 2 * adiag_count_columns(row->alignment).all);
    if (!out)
        return OUT_OF_MEMORY(error);
    const bool in_target = row->alignment->frame && !row->alignment->dna_query;
    out = put_header(out, report, &row->query, query_span(row),
                     row->alignment->reverse && !in_target);
    out = put_char(out + adiag_gapped_query(row->alignment, &row->query.sequence, out), '\n');
    out = put_header(out, report, &row->target, target_span(row),
                     row->alignment->reverse && in_target);
    out = put_char(out + adiag_gapped_target(row->alignment, &row->target.sequence, out), '\n');
    text_commit(&page->text, out);
    return ADIAG_OK;
}

const report_format fasta_report = {
    .name = "fasta", .extensions = {"fa", "fna", "faa", "afa"}, .row = add_row};
