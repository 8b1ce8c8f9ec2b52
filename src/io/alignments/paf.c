/* minimap2's pairwise mapping format. */
#include "io/alignments/row.h"

static char *put_side(char *out, const alignment_report *report, const row_side *side,
                      row_span span)
{
    out = put_field(put_name(out, report, side->name), side->length);
    return put_field(put_field(out, span.first - 1), span.last);
}

static bool is_gap(char op)
{
    return op == 'I' || op == 'D';
}

/* With M for = and X, which paftools cannot lift over. */
static char *put_plain_cigar(char *out, const adiag_alignment *alignment)
{
    size_t length = 0;
    for (const adiag_run *run = alignment->cigar, *end = run + alignment->cigar_length; run < end;
         run++) {
        length += run->length;
        if (is_gap(run->op) || run + 1 == end || is_gap(run[1].op)) {
            out = put_char(put_count(out, length), (char)(is_gap(run->op) ? run->op : 'M'));
            length = 0;
        }
    }
    return out;
}

static char *put_base(char *out, char letter, bool complement)
{
    static const char *const spellings[] = {"acgtn", "tgcan"};
    return put_char(out, spellings[complement][seq_nt16_int[seq_nt16_table[(uint8_t)letter]]]);
}

/* The short form of the cs tag. A masked letter mismatches as the N that it was aligned as. */
static char *put_differences(char *out, const report_row *row)
{
    const adiag_alignment *found = row->alignment;
    const bool reverse = found->reverse;
    size_t query = reverse ? found->query_end - 1 : found->query_start,
           target = found->target_start;
    const size_t step = reverse ? (size_t)-1 : 1;
    for (const adiag_run *run = found->cigar; run < found->cigar + found->cigar_length; run++) {
        if (run->op == '=')
            out = put_count(put_char(out, ':'), run->length);
        else if (is_gap(run->op))
            out = put_char(out, run->op == 'I' ? '+' : '-');
        for (size_t k = 0; run->op != '=' && k < run->length; k++) {
            if (run->op == 'X')
                out = put_base(
                    put_base(put_char(out, '*'), row->target.sequence.letters[target + k], false),
                    row->query.sequence.letters[query + k * step], reverse);
            else if (run->op == 'I')
                out = put_base(out, unmasked(&row->query).letters[query + k * step], reverse);
            else
                out = put_base(out, unmasked(&row->target).letters[target + k], false);
        }
        query += run->op == 'D' ? 0 : run->length * step;
        target += run->op == 'I' ? 0 : run->length;
    }
    return out;
}

/* 0 if none is near enough to lower the quality. paftools takes no sign here. */
static uint64_t rival_score(const alignment_report *report, const adiag_alignment *whole)
{
    if (report->mapq != OWN_MAPPING_QUALITY || whole->mapping_quality == ADIAG_TOP_QUALITY)
        return 0;
    return (uint64_t)fmax(round(whole->score) - whole->lead, 0);
}

static void add_record(const alignment_report *report, const row_record *record, report_page *page)
{
    const report_row *row = &record->row;
    const adiag_alignment *alignment = row->alignment;
    const adiag_columns counts = adiag_count_columns(alignment);
    char *out = row_reserve(&page->text, row,
                            2 * cigar_room(alignment) + 3 * (counts.all - counts.matches));
    out = put_side(out, report, &row->query, query_span(row));
    out = stpcpy(out, alignment->reverse ? "\t-\t" : "\t+\t");
    out = put_side(out, report, &row->target, target_span(row));
    out = put_field(put_field(out, counts.matches), counts.known);
    out = put_field(out, row_mapq(report, row));
    out = put_count(stpcpy(out, "\tNM:i:"), counts.mismatches + counts.gap_letters);
    out = put_score(stpcpy(out, "\tAS:i:"), round(alignment->score));
    out = put_exact_score_tag(out, alignment->score);
    out = put_plain_cigar(stpcpy(out, "\tcg:Z:"), alignment);
    if (adiag_scoring_describe(report->scoring)->alphabet == ADIAG_ALPHABET_DNA)
        out = put_differences(stpcpy(out, "\tcs:Z:"), row);
    /* As in minimap2, the parts of a split query are all P, and only P has s2. */
    if (record->role != ADIAG_ROLE_SECONDARY)
        out = put_count(stpcpy(out, "\ts2:i:"), rival_score(report, record->whole->alignment));
    text_commit(&page->text,
                stpcpy(out, record->role == ADIAG_ROLE_SECONDARY ? "\ttp:A:S\n" : "\ttp:A:P\n"));
}

const report_format paf_report = {
    .name = "paf", .marks_primary = true, .omits_empty = true, .record = add_record};
