/* BLAST's tabular format, with its way of rounding. */
#include "io/alignments/row.h"

static char *put_blast_evalue(char *out, double evalue)
{
    if (evalue < 1e-180)
        return stpcpy(out, "0.0");
    if (evalue < 0.0009)
        return out + sprintf(out, "%.2e", evalue);
    const int decimals = evalue < 0.1 ? 3 : evalue < 1 ? 2 : evalue < 10 ? 1 : 0;
    return out + sprintf(out, "%.*f", decimals, evalue);
}

static char *put_blast_bits(char *out, double bits)
{
    if (bits > 99999)
        return out + sprintf(out, "%.3e", bits);
    return bits > 99.9 ? put_count(out, (uint64_t)bits) : put_bit_score(out, bits);
}

/* Both records of an alignment across the origin have its statistics, as it is one hit. */
static void add_record(const alignment_report *report, const row_record *record, report_page *page)
{
    const report_row *row = &record->row;
    const adiag_alignment *alignment = row->alignment;
    const adiag_statistics statistics = row_statistics(report, record->whole);
    const adiag_columns counts = adiag_count_columns(alignment);
    row_span query = query_span(row), target = target_span(row);
    row_span *stranded = alignment->dna_query ? &query : &target;
    if (alignment->reverse)
        *stranded = (row_span){stranded->last, stranded->first};
    char *out = row_reserve(&page->text, row, 0);
    out = put_char(put_name(out, report, row->query.name), '\t');
    out = put_name(out, report, row->target.name);
    out += sprintf(out, "\t%.3f", adiag_percent(row_identity(report, row)));
    out = put_field(out, counts.all);
    out = put_field(out, counts.mismatches);
    out = put_field(out, counts.gap_opens);
    out = put_field(out, query.first);
    out = put_field(out, query.last);
    out = put_field(out, target.first);
    out = put_field(out, target.last);
    out = put_blast_evalue(put_char(out, '\t'), statistics.evalue);
    out = put_blast_bits(put_char(out, '\t'), statistics.bit_score);
    text_commit(&page->text, put_char(out, '\n'));
}

const report_format blast6_report = {.name = "blast6",
                                     .extensions = {"m8"},
                                     .omits_empty = true,
                                     .needs_statistics = true,
                                     .record = add_record};
