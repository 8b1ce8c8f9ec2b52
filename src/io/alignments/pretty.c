/* For reading: a summary, then numbered blocks of the two rows with a match line between them. */
#include "base/numbers.h"
#include "base/printable.h"
#include "base/status.h"
#include "io/alignments/row.h"

#include <stdlib.h>

#define PLAIN "\033[0m"
#define BOLD "\033[1m"

enum { BLOCK_COLUMNS = 60 };
enum { BLOCK_ROOM = 3 * (BLOCK_COLUMNS * sizeof("\033[33m") + 64) };
enum { SAME = '|', SIMILAR = ':', DIFFERENT = '.', GAP = ' ' };

/* A sequence's gapped letters, and the number of the next one to be shown. */
typedef struct gapped_row {
    const char *label, *letters;
    size_t next;
    bool backwards;
    const row_side *side;
} gapped_row;

typedef struct pretty_rows {
    gapped_row query, target;
    const char *marks;
    adiag_columns counts;
    size_t number_width;
} pretty_rows;

static size_t digits_in(size_t number)
{
    char digits[32];
    return (size_t)(put_count(digits, number) - digits);
}

static char *put_blanks(char *out, size_t count)
{
    return (char *)memset(out, ' ', count) + count;
}

static bool lay_out_rows(pretty_rows *self, const alignment_report *report, const report_row *row,
                         byte_buffer *scratch)
{
    const adiag_alignment *alignment = row->alignment;
    const row_span query = query_span(row), target = target_span(row);
    self->counts = adiag_count_columns(alignment);
    char *query_letters = byte_buffer_room(scratch, 3 * self->counts.all);
    if (!query_letters)
        return false;
    char *target_letters =
        query_letters + adiag_gapped_query(alignment, &row->query.sequence, query_letters);
    char *marks =
        target_letters + adiag_gapped_target(alignment, &row->target.sequence, target_letters);
    self->query =
        (gapped_row){"Query  ", query_letters, alignment->reverse ? query.last : query.first,
                     alignment->reverse, &row->query};
    self->target = (gapped_row){"Target ", target_letters, target.first, false, &row->target};
    self->marks = marks;
    adiag_match_line(report->scoring, alignment, &row->query.sequence, &row->target.sequence,
                     marks);
    self->number_width = digits_in(MAX(query.last, target.last));
    return true;
}

static const char *colour_of(char mark)
{
    return mark == SIMILAR     ? "\033[33m"
           : mark == DIFFERENT ? "\033[31m"
           : mark == GAP       ? "\033[36m"
                               : PLAIN;
}

static char *put_coloured(char *out, const char *letters, const char *marks, size_t count)
{
    char current = SAME;
    for (size_t i = 0; i < count; i++) {
        if (marks[i] != current)
            out = stpcpy(out, colour_of(marks[i]));
        current = marks[i];
        *out++ = letters[i];
    }
    return current == SAME ? out : stpcpy(out, PLAIN);
}

/* Past the end of a circle, the numbers start again. */
static size_t on_circle(const row_side *side, size_t number)
{
    return number > side->offset + side->sequence.length ? number - side->sequence.length : number;
}

static char *put_line(char *out, const pretty_rows *self, gapped_row *side, size_t start,
                      size_t count, bool colour)
{
    const char *letters = side->letters + start;
    size_t shown = 0;
    for (size_t i = 0; i < count; i++)
        shown += letters[i] != '-';
    const size_t first = on_circle(side->side, side->next);
    side->next = side->backwards ? side->next - shown : side->next + shown;

    /* A line that is all gap has no numbers. */
    out = put_blanks(stpcpy(out, side->label), self->number_width - (shown ? digits_in(first) : 0));
    out = put_char(shown ? put_count(out, first) : out, ' ');
    out = colour ? put_coloured(out, letters, self->marks + start, count)
                 : mempcpy(out, letters, count);
    if (shown)
        out = put_count(put_char(out, ' '),
                        side->backwards ? side->next + 1 : on_circle(side->side, side->next - 1));
    return put_char(out, '\n');
}

static char *put_block(char *out, pretty_rows *self, size_t start, bool colour)
{
    const size_t count = MIN(BLOCK_COLUMNS, self->counts.all - start);
    out = put_line(out, self, &self->query, start, count, colour);
    out = put_blanks(out, strlen(self->query.label) + self->number_width + 1);
    out = put_char(mempcpy(out, self->marks + start, count), '\n');
    return put_char(put_line(out, self, &self->target, start, count, colour), '\n');
}

static char *put_side(char *out, const char *label, const row_side *side, row_span span,
                      bool colour)
{
    out = stpcpy(stpcpy(out, label), colour ? BOLD : "");
    out = stpcpy(put_printable(out, side->name), colour ? PLAIN ", " : ", ");
    if (span.first > 0 && span.last >= span.first)
        out = stpcpy(put_span(out, span), " of ");
    return stpcpy(put_count(out, side->length), side->length == 1 ? " letter" : " letters");
}

static char *put_share(char *out, const char *label, adiag_fraction share)
{
    out = put_count(put_char(put_count(stpcpy(out, label), share.part), '/'), share.whole);
    return stpcpy(put_percent(stpcpy(out, " ("), share), "%)\n");
}

static char *put_score_line(char *out, const alignment_report *report, const report_row *row)
{
    const adiag_statistics statistics =
        report->search ? row_statistics(report, row) : (adiag_statistics){NAN, NAN};
    out = put_score(stpcpy(out, "Score:      "), row->alignment->score);
    if (!isnan(statistics.bit_score)) {
        out = stpcpy(put_bit_score(stpcpy(out, " ("), statistics.bit_score), " bits, E-value ");
        out = put_char(put_evalue(out, statistics.evalue), ')');
    }
    return put_char(out, '\n');
}

static char *put_summary(char *out, const alignment_report *report, const report_row *row,
                         const pretty_rows *self)
{
    const bool *colour = report->state;
    out = put_side(out, "Query:      ", &row->query, query_span(row), *colour);
    out = stpcpy(out, row->alignment->reverse ? ", reverse strand\n" : "\n");
    out = put_side(out, "Target:     ", &row->target, target_span(row), *colour);
    if (row->alignment->target_end > row->target.sequence.length)
        out = stpcpy(out, ", across the origin");
    out = put_printable(stpcpy(out, "\nScoring:    "),
                        adiag_scoring_describe(report->scoring)->description);
    out = put_score_line(put_char(out, '\n'), report, row);
    const adiag_columns *counts = &self->counts;
    if (counts->all == 0)
        return stpcpy(out, report->score_only ? "\n" : "Nothing aligns.\n\n");
    const adiag_fraction identity = row_identity(report, row);
    out = put_share(out, "Identity:   ", identity);
    out = put_share(out, "Similarity: ",
                    adiag_similarity(report->scoring, row->alignment, report->identity_of,
                                     &row->query.sequence, &row->target.sequence));
    /* Over the whole sequences, as in needle, a letter that is left unaligned stands in a gap. */
    const size_t columns =
        report->identity_of == ADIAG_IDENTITY_OF_WHOLE ? identity.whole : counts->all;
    out = put_share(out, "Gaps:       ",
                    (adiag_fraction){columns - counts->matches - counts->mismatches, columns});
    return put_char(out, '\n');
}

static adiag_status add_row(const alignment_report *report, const report_row *row,
                            report_page *page, adiag_error *error)
{
    const bool *colour = report->state;
    pretty_rows self;
    const char *scoring = adiag_scoring_describe(report->scoring)->description;
    char *out = row_reserve(page, row, strlen(scoring) * ESCAPE_GROWTH);
    if (!out || !lay_out_rows(&self, report, row, &page->scratch))
        return OUT_OF_MEMORY(error);
    text_commit(&page->text, put_summary(out, report, row, &self));
    for (size_t start = 0; start < self.counts.all; start += BLOCK_COLUMNS) {
        out = byte_buffer_room(&page->text, BLOCK_ROOM);
        if (!out)
            return OUT_OF_MEMORY(error);
        text_commit(&page->text, put_block(out, &self, start, *colour));
    }
    return ADIAG_OK;
}

static adiag_status prepare(alignment_report *report, adiag_error *error)
{
    bool *colour = report->state = malloc(sizeof(*colour));
    if (!colour)
        return OUT_OF_MEMORY(error);
    const char *refused = getenv("NO_COLOR");
    *colour = takes_escapes(report->out->file) && !(refused && *refused);
    return ADIAG_OK;
}

const report_format pretty_report = {.name = "pretty",
                                     .allows_score_only = true,
                                     .identity_follows_preset = true,
                                     .begin = prepare,
                                     .row = add_row};
