#include "io/alignments/row.h"

#include "base/numbers.h"
#include "base/printable.h"
#include "base/status.h"

#include <stdlib.h>

static row_span span_in(const report_row *row, const row_side *side, size_t start, size_t end)
{
    if (row->alignment->cigar_length == 0)
        return (row_span){0, 0};
    return (row_span){side->offset + start + 1, side->offset + end};
}

row_span query_span(const report_row *row)
{
    return span_in(row, &row->query, row->alignment->query_start, row->alignment->query_end);
}

row_span target_span(const report_row *row)
{
    return span_in(row, &row->target, row->alignment->target_start, row->alignment->target_end);
}

adiag_statistics row_statistics(const alignment_report *report, const report_row *row)
{
    return adiag_alignment_statistics(
        report->scoring, row->alignment, &row->query.sequence, &row->target.sequence,
        report->search ? report->target_letters : 0, report->search ? report->target_count : 0);
}

adiag_status cut_into_records(const alignment_report *report, const report_row *row, bool strict,
                              row_records *records, adiag_error *error)
{
    const adiag_role role = !row->secondary ? ADIAG_ROLE_PRIMARY
                            : row->parts    ? ADIAG_ROLE_SUPPLEMENTARY
                                            : ADIAG_ROLE_SECONDARY;
    records->count = 1;
    records->at[0] = *row;
    records->roles[0] = role;
    records->storage = NULL;
    if (!row->alignment)
        return ADIAG_OK;
    const bool crosses = row->alignment->target_end > row->target.sequence.length;
    const bool recount =
        strict && (adiag_scoring_describe(report->scoring)->wildcards != ADIAG_WILDCARDS_NONE ||
                   row->query.unmasked || row->target.unmasked);
    if (!crosses && !recount)
        return ADIAG_OK;

    adiag_alignment whole = *row->alignment;
    whole.role = role;
    const adiag_sequence query = recount ? unmasked(&row->query) : row->query.sequence;
    const adiag_sequence target = recount ? unmasked(&row->target) : row->target.sequence;
    const unsigned how = (crosses ? ADIAG_CUT_AT_ORIGIN : 0) | (recount ? ADIAG_STRICT_MATCHES : 0);
    TRY(adiag_restate(report->scoring, &whole, &query, &target, how, &records->storage, error));
    records->count = MIN(adiag_results_count(records->storage), MAX_ROW_RECORDS);
    for (size_t i = 0; i < records->count; i++) {
        records->at[i] = *row;
        records->at[i].alignment = adiag_results_get(records->storage, i);
        records->roles[i] = records->at[i].alignment->role;
    }
    return ADIAG_OK;
}

char *row_reserve(report_page *page, const report_row *row, size_t size)
{
    const size_t names = strlen(row->query.name) + strlen(row->target.name);
    return byte_buffer_room(&page->text, ROW_FIXED_ROOM + names * NAME_GROWTH + size);
}

char *put_name(char *out, const alignment_report *report, const char *name)
{
    return report->out->terminal ? put_printable(out, name) : stpcpy(out, name);
}

char *put_cell(char *out, const alignment_report *report, const char *text)
{
    if (report->out->terminal)
        return put_printable(out, text);
    const bool quoted = strchr(text, '"');
    if (quoted)
        *out++ = '"';
    if (*text == '=' || *text == '+' || *text == '-' || *text == '@')
        *out++ = '\'';
    if (!quoted)
        return stpcpy(out, text);
    for (; *text; text++)
        out = *text == '"' ? stpcpy(out, "\"\"") : put_char(out, *text);
    return put_char(out, '"');
}

char *put_cigar(char *out, const adiag_alignment *alignment)
{
    return alignment->cigar_length ? out + adiag_cigar_string(alignment, out) : put_char(out, '*');
}

char *put_exact_score_tag(char *out, double score)
{
    return score == trunc(score) ? out : put_score(stpcpy(out, "\tZS:f:"), score);
}
