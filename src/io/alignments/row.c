#include "io/alignments/row.h"

#include "io/printable.h"

#include <stdlib.h>

enum { NUMBER_ROOM = 32, NAME_GROWTH = sizeof("\\u0000") - 1 };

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

char *row_reserve(report_page *page, const report_row *row, size_t size)
{
    const size_t names = strlen(row->query.name) + strlen(row->target.name);
    return byte_buffer_room(&page->text, ROW_FIXED_ROOM + names * NAME_GROWTH + size);
}

char *put_name(char *out, const alignment_report *report, const char *name)
{
    return report->out->terminal ? put_printable(out, name) : stpcpy(out, name);
}

char *put_hundredths(char *out, uint64_t hundredths)
{
    out = put_char(put_count(out, hundredths / 100), '.');
    out = put_count(out, hundredths / 10 % 10);
    return put_count(out, hundredths % 10);
}

char *put_score(char *out, double score)
{
    const uint64_t hundredths = (uint64_t)(fabs(score) * 100 + 0.5);
    if (score < 0)
        *out++ = '-';
    if (hundredths % 100 == 0)
        return put_count(out, hundredths / 100);
    return put_hundredths(out, hundredths) - (hundredths % 10 == 0);
}

uint64_t percent_hundredths(adiag_fraction share)
{
    const size_t part = share.part, whole = share.whole;
    if (whole == 0)
        return 0;
    const uint64_t floor = part * 10000 / whole, twice_rest = part * 10000 % whole * 2;
    if (twice_rest != whole)
        return floor + (twice_rest > whole);
    /* Halfway: round as printf does, so that a script which recomputes the figure agrees. */
    char digits[NUMBER_ROOM];
    const int length = snprintf(digits, sizeof(digits), "%.2f", adiag_percent(share));
    return floor + (digits[length - 1] != (char)('0' + floor % 10));
}

char *put_percent(char *out, adiag_fraction share)
{
    return put_hundredths(out, percent_hundredths(share));
}

char *put_evalue(char *out, double evalue)
{
    return out + snprintf(out, NUMBER_ROOM, "%.3g", evalue);
}

char *put_bit_score(char *out, double bits)
{
    return out + snprintf(out, NUMBER_ROOM, "%.1f", bits);
}

char *put_cigar(char *out, const adiag_alignment *alignment)
{
    return alignment->cigar_length ? out + adiag_cigar_string(alignment, out) : put_char(out, '*');
}

char *put_exact_score_tag(char *out, double score)
{
    return score == trunc(score) ? out : put_score(stpcpy(out, "\tZS:f:"), score);
}
