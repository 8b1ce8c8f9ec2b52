/* minimap2's pairwise mapping format. */
#include "base/status.h"
#include "io/alignments/row.h"

static char *put_side(char *out, const alignment_report *report, const row_side *side,
                      row_span span)
{
    out = put_field(put_name(out, report, side->name), side->length);
    return put_field(put_field(out, span.first - 1), span.last);
}

static bool add_record(const alignment_report *report, const report_row *row, adiag_role role,
                       report_page *page)
{
    const adiag_alignment *alignment = row->alignment;
    const adiag_columns counts = adiag_count_columns(alignment);
    char *out = row_reserve(page, row, cigar_room(alignment));
    if (!out)
        return false;
    out = put_side(out, report, &row->query, query_span(row));
    out = stpcpy(out, alignment->reverse ? "\t-\t" : "\t+\t");
    out = put_side(out, report, &row->target, target_span(row));
    out = put_field(put_field(out, counts.matches), counts.all);
    out = put_field(out, (uint64_t)report->mapq);
    out = put_count(stpcpy(out, "\tNM:i:"), counts.all - counts.matches);
    out = put_score(stpcpy(out, "\tAS:i:"), round(alignment->score));
    out = put_exact_score_tag(out, alignment->score);
    out = put_cigar(stpcpy(out, "\tcg:Z:"), alignment);
    /* As in minimap2, the parts of a split query are all P. */
    text_commit(&page->text,
                stpcpy(out, role == ADIAG_ROLE_SECONDARY ? "\ttp:A:S\n" : "\ttp:A:P\n"));
    return true;
}

static adiag_status add_row(const alignment_report *report, const report_row *row,
                            report_page *page, adiag_error *error)
{
    row_records records;
    TRY(cut_into_records(report, row, false, &records, error));
    bool added = true;
    for (size_t i = 0; added && i < records.count; i++)
        added = add_record(report, &records.at[i], records.roles[i], page);
    adiag_results_free(records.storage);
    return added ? ADIAG_OK : OUT_OF_MEMORY(error);
}

const report_format paf_report = {
    .name = "paf", .marks_primary = true, .omits_empty = true, .row = add_row};
