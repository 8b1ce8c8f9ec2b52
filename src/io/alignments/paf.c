/* minimap2's pairwise mapping format. */
#include "base/status.h"
#include "io/alignments/row.h"

static char *put_side(char *out, const alignment_report *report, const row_side *side,
                      row_span span)
{
    out = put_field(put_name(out, report, side->name), side->length);
    return put_field(put_field(out, span.first - 1), span.last);
}

static adiag_status add_row(const alignment_report *report, const report_row *row,
                            report_page *page, adiag_error *error)
{
    const adiag_alignment *alignment = row->alignment;
    const adiag_columns counts = adiag_count_columns(alignment);
    char *out = row_reserve(page, row, cigar_room(alignment));
    if (!out)
        return OUT_OF_MEMORY(error);
    out = put_side(out, report, &row->query, query_span(row));
    out = stpcpy(out, alignment->reverse ? "\t-\t" : "\t+\t");
    out = put_side(out, report, &row->target, target_span(row));
    out = put_field(put_field(out, counts.matches), counts.all);
    out = put_field(out, UNKNOWN_MAPPING_QUALITY);
    out = put_count(stpcpy(out, "\tNM:i:"), counts.all - counts.matches);
    out = put_score(stpcpy(out, "\tAS:i:"), round(alignment->score));
    out = put_exact_score_tag(out, alignment->score);
    out = put_cigar(stpcpy(out, "\tcg:Z:"), alignment);
    text_commit(&page->text, put_char(out, '\n'));
    return ADIAG_OK;
}

const report_format paf_report = {.name = "paf", .omits_empty = true, .row = add_row};
