/* For reading: a summary, then numbered blocks of the two rows with a match line between them. */
#include "base/digits.h"
#include "base/numbers.h"
#include "base/printable.h"
#include "core/columns.h"

#include <stdio.h>
#include <string.h>

#define PLAIN "\033[0m"
#define BOLD "\033[1m"

enum { BLOCK_COLUMNS = 60 };
enum { LABEL_ROOM = 64, SUMMARY_ROOM = 1024 }; /* for labels and numbers */
enum { SAME = '|', SIMILAR = ':', DIFFERENT = '.', GAP = ' ' };

/* A sequence's gapped letters, and the number of the next one to be shown. */
typedef struct gapped_row {
    const char *label, *letters;
    size_t next, step;
    bool backwards;
    const adiag_record *side;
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

static gapped_row row_of(const char *label, const char *letters, const adiag_record *side,
                         slice part)
{
    const size_t step = slice_step(part);
    const size_t first = side->offset + part.start + (part.reverse ? step * part.length : 1);
    return (gapped_row){label, letters, first, step, part.reverse, side};
}

/* `scratch` takes three bytes for each column. */
static void lay_out_rows(pretty_rows *self, const adiag_pretty *shown, char *scratch)
{
    const adiag_alignment *alignment = shown->alignment;
    const adiag_record *query = &shown->query, *target = &shown->target;
    char *target_letters = scratch + adiag_gapped_query(alignment, &query->sequence, scratch);
    char *marks =
        target_letters + adiag_gapped_target(alignment, &target->sequence, target_letters);
    for (char *letter = scratch; letter < marks; letter++)
        *letter = (char)(*letter >= 'a' ? *letter - 'a' + 'A' : *letter);
    self->query = row_of("Query  ", scratch, query, aligned_query(alignment, NULL));
    self->target = row_of("Target ", target_letters, target, aligned_target(alignment, NULL));
    self->marks = marks;
    adiag_match_line(shown->scoring, alignment, &query->sequence, &target->sequence, marks);
    self->number_width = digits_in(
        MAX(query->offset + alignment->query_end, target->offset + alignment->target_end));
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
static size_t wrapped(const adiag_record *side, size_t number)
{
    return number > side->offset + side->sequence.length
               ? side->offset + (number - side->offset - 1) % MAX(side->sequence.length, 1) + 1
               : number;
}

static char *put_line(char *out, const pretty_rows *self, gapped_row *side, size_t start,
                      size_t count, bool colour)
{
    const char *letters = side->letters + start;
    size_t shown = 0;
    for (size_t i = 0; i < count; i++)
        shown += letters[i] == '-' ? 0 : side->step;
    const size_t first = wrapped(side->side, side->next);
    side->next = side->backwards ? side->next - shown : side->next + shown;

    /* A line that is all gap has no numbers. */
    out = put_blanks(stpcpy(out, side->label), self->number_width - (shown ? digits_in(first) : 0));
    out = put_char(shown ? put_count(out, first) : out, ' ');
    out = colour ? put_coloured(out, letters, self->marks + start, count)
                 : mempcpy(out, letters, count);
    if (shown)
        out = put_count(put_char(out, ' '),
                        wrapped(side->side, side->backwards ? side->next + 1 : side->next - 1));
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

static char *put_side(char *out, const char *label, const adiag_record *side, size_t start,
                      size_t end, bool colour)
{
    out = stpcpy(stpcpy(out, label), colour ? BOLD : "");
    out = stpcpy(put_printable(out, side->name), colour ? PLAIN ", " : ", ");
    if (end > start) {
        out = put_char(put_count(out, side->offset + start + 1), '-');
        out = stpcpy(put_count(out, side->offset + end), " of ");
    }
    return stpcpy(put_count(out, side->length), side->length == 1 ? " letter" : " letters");
}

static char *put_share(char *out, const char *label, adiag_fraction share)
{
    out = put_count(put_char(put_count(stpcpy(out, label), share.part), '/'), share.whole);
    return stpcpy(put_percent(stpcpy(out, " ("), share), "%)\n");
}

static char *put_score_line(char *out, const adiag_pretty *row)
{
    const adiag_statistics chance = row->statistics;
    out = put_score(stpcpy(out, "Score:      "), row->alignment->score);
    if (!isnan(chance.bit_score)) {
        out = stpcpy(put_bit_score(stpcpy(out, " ("), chance.bit_score), " bits, E-value ");
        out = put_char(put_evalue(out, chance.evalue), ')');
    }
    return put_char(out, '\n');
}

static char *put_summary(char *out, const adiag_pretty *row, const pretty_rows *self)
{
    const adiag_alignment *found = row->alignment;
    out = put_side(out, "Query:      ", &row->query, found->query_start, found->query_end,
                   row->colour);
    const int frame = adiag_frame_in_record(found, &row->query, &row->target);
    out += found->dna_query ? sprintf(out, ", frame %+d", frame) : 0;
    out = stpcpy(out, found->reverse && !frame ? ", reverse strand\n" : "\n");
    out = put_side(out, "Target:     ", &row->target, found->target_start, found->target_end,
                   row->colour);
    out += translates_target(found) ? sprintf(out, ", frame %+d", frame) : 0;
    if (row->alignment->target_end > row->target.sequence.length)
        out = stpcpy(out, ", across the origin");
    out = put_printable(stpcpy(out, "\nScoring:    "), row->scoring->values.description);
    out = put_score_line(put_char(out, '\n'), row);
    const adiag_columns *counts = &self->counts;
    if (counts->all == 0)
        return stpcpy(out, row->score_only ? "\n" : "Nothing aligns.\n\n");
    const adiag_fraction identity = adiag_identity(
        found, row->identity_of, row->query.sequence.length, row->target.sequence.length);
    out = put_share(out, "Identity:   ", identity);
    out = put_share(out, "Similarity: ",
                    adiag_similarity(row->scoring, row->alignment, row->identity_of,
                                     &row->query.sequence, &row->target.sequence));
    /* Over the whole sequences, as in needle, a letter that is left unaligned stands in a gap. */
    const size_t unaligned =
        row->identity_of == ADIAG_IDENTITY_OF_WHOLE ? identity.whole - counts->known : 0;
    out = put_share(out, "Gaps:       ",
                    (adiag_fraction){counts->gap_letters + unaligned, counts->all + unaligned});
    return put_char(out, '\n');
}

size_t adiag_pretty_room(const adiag_pretty *shown)
{
    const size_t names = strlen(shown->query.name) + strlen(shown->target.name) +
                         strlen(shown->scoring->values.description);
    const size_t columns = adiag_count_columns(shown->alignment).all;
    const size_t line = LABEL_ROOM + BLOCK_COLUMNS * (shown->colour ? sizeof("\033[33m") : 1);
    return SUMMARY_ROOM + names * ESCAPE_GROWTH +
           3 * (DIVIDE_UP(columns, BLOCK_COLUMNS) * line + columns);
}

size_t adiag_pretty_text(const adiag_pretty *shown, char *out)
{
    pretty_rows self = {.counts = adiag_count_columns(shown->alignment)};
    lay_out_rows(&self, shown, out + adiag_pretty_room(shown) - 3 * self.counts.all);
    char *end = put_summary(out, shown, &self);
    for (size_t start = 0; start < self.counts.all; start += BLOCK_COLUMNS)
        end = put_block(end, &self, start, shown->colour);
    return (size_t)(end - out);
}
