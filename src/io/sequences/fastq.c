/* FASTQ, with sequences and qualities on any number of lines. A quality line may start with '@'
 * or '+', so it is the count of letters that tells where a record ends. */
#include "base/status.h"
#include "io/sequences/letters.h"
#include "io/sequences/parser.h"

/* A line that is not blank, from its first character. */
typedef struct fastq_line {
    char *start;
    size_t length;
    uint64_t number;
} fastq_line;

static adiag_status next_line(parser *self, const char *missing, fastq_line *line,
                              adiag_error *error)
{
    TRY(parser_skip_space(self, error));
    line->number = self->text.line;
    TRY(text_line(&self->text, LINE_LIMIT, &line->start, &line->length, error));
    if (line->start)
        return ADIAG_OK;
    return parser_refuse(self, line->number - 1, error,
                         "the file is truncated: it ends before the %s of %.100s", missing,
                         record_name(self));
}

static adiag_status add_letters(parser *self, fastq_line line, adiag_error *error)
{
    char *room = field_room(&self->letters, line.length);
    if (!room)
        return OUT_OF_MEMORY(error);
    size_t count = 0;
    for (;; count++) {
        count += copy_letters(room + count, line.start + count, self->alphabet);
        if (!(room[count] = normal_letter(line.start[count], self->alphabet, true)))
            break;
    }
    if (self->options->mask_lowercase)
        restore_case(room, line.start, count);
    TRY(record_commit_letters(self, count, error));
    return *skip_blanks(line.start + count) == '\n'
               ? ADIAG_OK
               : parser_refuse_letter(self, line.number, line.start[count], error);
}

/* Takes the '+' line too, which is bare or starts with the name again. */
static adiag_status read_letters(parser *self, adiag_error *error)
{
    fastq_line line;
    for (;;) {
        TRY(next_line(self, "'+' line", &line, error));
        if (*line.start == '+')
            break;
        if (*line.start == '@')
            return parser_refuse(self, line.number, error,
                                 "a new record starts before the '+' line of %.100s",
                                 record_name(self));
        TRY(add_letters(self, line, error));
    }
    const char *title = skip_blanks(line.start + 1), *name = record_name(self);
    const size_t size = strlen(name);
    if (*title == '\n' ||
        (strncmp(title, name, size) == 0 && (title[size] == '\n' || blank_size(title + size))))
        return ADIAG_OK;
    const uint64_t number = line.number;
    TRY(next_line(self, "qualities", &line, error));
    return parser_refuse(self, number, error, "the '+' line does not repeat the title of %.100s",
                         name);
}

static adiag_status read_qualities(parser *self, adiag_error *error)
{
    const size_t wanted = self->letters.seen;
    for (fastq_line line = {.number = self->text.line - 1}; self->qualities.seen < wanted;) {
        const size_t before = self->qualities.seen;
        const uint64_t previous = line.number;
        TRY(next_line(self, "last qualities", &line, error));
        char *room = field_room(&self->qualities, line.length);
        if (!room)
            return OUT_OF_MEMORY(error);
        const size_t count = copy_visible(room, line.start);
        field_commit(&self->qualities, count);
        const bool too_many = before + count > wanted;
        if (!too_many && *skip_blanks(line.start + count) == '\n')
            continue;
        if (*line.start == '@' && (before || line.number > previous + 1))
            return parser_refuse(self, previous, error,
                                 "%.100s has %zu letters but only %zu qualities", record_name(self),
                                 wanted, before);
        if (too_many)
            return parser_refuse(self, line.number, error,
                                 "%.100s has more qualities than its %zu letters",
                                 record_name(self), wanted);
        return parser_refuse(self, line.number, error, "%s is not a quality character, in %.100s",
                             name_byte(line.start[count]).text, record_name(self));
    }
    return ADIAG_OK;
}

adiag_status read_fastq(parser *self, adiag_error *error)
{
    text *in = &self->text;
    TRY(parser_skip_space(self, error));
    self->ended = in->next == in->end;
    if (self->ended)
        return ADIAG_OK;
    if (*in->next != '@')
        return parser_refuse(self, in->line, error, "a FASTQ record must start with '@', not %s",
                             name_byte(*in->next).text);
    TRY(parser_header(self, error));
    TRY(read_letters(self, error));
    TRY(read_qualities(self, error));
    return record_end(self, true, error);
}
