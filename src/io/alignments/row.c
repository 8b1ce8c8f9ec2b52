#include "io/alignments/row.h"

#include "base/printable.h"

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

void for_each_record(const alignment_report *report, const report_row *row, record_taker *take,
                     report_page *page)
{
    const adiag_role other = row->parts ? ADIAG_ROLE_SUPPLEMENTARY : ADIAG_ROLE_SECONDARY;
    row_record record = {*row, row, .role = row->secondary ? other : ADIAG_ROLE_PRIMARY};
    const bool crosses = row->alignment && row->alignment->target_end > row->target.sequence.length;
    const bool recount =
        row->alignment && report->format->maps_reads &&
        (adiag_scoring_describe(report->scoring)->wildcards != ADIAG_WILDCARDS_NONE ||
         row->query.unmasked || row->target.unmasked);
    if (!crosses && !recount) {
        take(report, &record, page);
        return;
    }
    adiag_alignment whole = *row->alignment;
    whole.role = record.role;
    const adiag_sequence query = recount ? unmasked(&row->query) : row->query.sequence;
    const adiag_sequence target = recount ? unmasked(&row->target) : row->target.sequence;
    const unsigned how = (crosses ? ADIAG_CUT_AT_ORIGIN : 0) | (recount ? ADIAG_STRICT_MATCHES : 0);
    adiag_results *parts;
    must(adiag_restate(report->scoring, &whole, &query, &target, how, &parts, NULL) == ADIAG_OK);
    record.is_half = adiag_results_count(parts) > 1;
    for (size_t i = 0; (record.row.alignment = adiag_results_get(parts, i)); i++) {
        record.role = record.row.alignment->role;
        take(report, &record, page);
    }
    adiag_results_free(parts);
}

char *row_reserve(byte_buffer *text, const report_row *row, size_t size)
{
    const size_t names = strlen(row->query.name) + strlen(row->target.name);
    return byte_buffer_room(text, ROW_FIXED_ROOM + names * NAME_GROWTH + size);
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

char *put_percent_encoded(char *out, const char *text, const char *characters)
{
    for (; *text; text++)
        if (*text < '!' || *text > '~' || strchr(characters, *text))
            out += sprintf(out, "%%%02X", (unsigned char)*text);
        else
            *out++ = *text;
    return out;
}

char *put_exact_score_tag(char *out, double score)
{
    return score == trunc(score) ? out : put_score(stpcpy(out, "\tZS:f:"), score);
}
