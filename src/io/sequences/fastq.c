/* FASTQ, with sequences and qualities on any number of lines. A quality line may start with '@'
 * or '+', so it is the count of letters that tells where a record ends. */
#include "base/status.h"
#include "io/sequences/letters.h"
#include "io/sequences/parser.h"

static adiag_status refuse_cut(const parser *self, const char *missing, adiag_error *error)
{
    return parser_refuse(self, self->text.line - 1, error,
                         "the file is truncated: it ends before the %s of %.100s", missing,
                         record_name(self));
}

/* Moves to what comes next in the record. */
static adiag_status find_more(parser *self, const char *missing, adiag_error *error)
{
    TRY(parser_skip_space(self, error));
    return self->text.next < self->text.end ? ADIAG_OK : refuse_cut(self, missing, error);
}

/* Passes blanks and the line end, if they are all that is left of the line. */
static adiag_status end_line(parser *self, bool *ended, adiag_error *error)
{
    text *in = &self->text;
    *ended = *in->next == '\n';
    if (*ended) {
        in->next++;
        in->line++;
        return ADIAG_OK;
    }
    const uint64_t line = in->line;
    TRY(parser_skip_space(self, error));
    *ended = in->line > line || in->next == in->end;
    return ADIAG_OK;
}

static size_t take_letters(char *out, const char *in, adiag_alphabet alphabet)
{
    for (size_t count = 0;; count++) {
        count += copy_letters(out + count, in + count, alphabet);
        if (in[count] == '\n' || !(out[count] = normal_letter(in[count], alphabet, true)))
            return count;
    }
}

/* Takes the letters or the qualities that start here, through as many windows as they fill. */
static adiag_status take_run(parser *self, field_buffer *into, adiag_error *error)
{
    text *in = &self->text;
    for (;;) {
        char *room = field_room(into, (size_t)(in->end - in->next));
        if (!room)
            return OUT_OF_MEMORY(error);
        size_t count;
        if (into == &self->letters) {
            count = take_letters(room, in->next, self->alphabet);
            if (self->options->mask_lowercase)
                restore_case(room, in->next, count);
            TRY(record_commit_letters(self, count, error));
        } else {
            count = copy_visible(room, in->next);
            field_commit(into, count);
        }
        in->next += count;
        if (in->next < in->end || self->qualities.seen > self->letters.seen)
            return ADIAG_OK;
        TRY(text_need(in, 1, error));
        if (in->next == in->end)
            return ADIAG_OK;
    }
}

static adiag_status read_letters(parser *self, adiag_error *error)
{
    text *in = &self->text;
    for (;;) {
        TRY(find_more(self, "'+' line", error));
        if (*in->next == '+')
            return ADIAG_OK;
        if (*in->next == '@')
            return parser_refuse(self, in->line, error,
                                 "a new record starts before the '+' line of %.100s",
                                 record_name(self));
        TRY(take_run(self, &self->letters, error));
        const char stop = *in->next;
        bool ended;
        TRY(end_line(self, &ended, error));
        if (!ended)
            return parser_refuse_letter(self, in->line,
                                        stop == *in->next ? in->next : (char[]){stop, '\0'}, error);
    }
}

static bool same_but_for_blanks(const char *a, size_t a_length, const char *b, size_t b_length)
{
    while (a_length && is_blank(a[a_length - 1]))
        a_length--;
    while (b_length && is_blank(b[b_length - 1]))
        b_length--;
    return a_length == b_length && memcmp(a, b, a_length) == 0;
}

/* The line is bare, or repeats the title, or just the name. */
static adiag_status read_plus_line(parser *self, adiag_error *error)
{
    char *line;
    size_t length;
    TRY(text_line(&self->text, HEADER_LIMIT, &line, &length, error));
    const char *title = line + 1, *name = record_name(self);
    if (skip_blanks(title) == line + length ||
        same_but_for_blanks(title, length - 1, self->scratch.bytes, self->scratch.size) ||
        same_but_for_blanks(title, length - 1, name, strlen(name)))
        return ADIAG_OK;
    const uint64_t number = self->text.line - 1;
    TRY(find_more(self, "qualities", error));
    return parser_refuse(self, number, error, "the '+' line does not repeat the title of %.100s",
                         name);
}

static adiag_status read_qualities(parser *self, adiag_error *error)
{
    text *in = &self->text;
    const size_t wanted = self->letters.seen;
    uint64_t line = in->line - 1;
    while (self->qualities.seen < wanted) {
        TRY(find_more(self, "last qualities", error));
        const size_t before = self->qualities.seen;
        const uint64_t previous_line = line;
        const bool like_header = *in->next == '@';
        line = in->line;
        TRY(take_run(self, &self->qualities, error));
        const char stop = *in->next;
        bool ended;
        TRY(end_line(self, &ended, error));
        const bool too_many = self->qualities.seen > wanted;
        if (like_header && (too_many || !ended) && (before || line > previous_line + 1))
            return parser_refuse(self, previous_line, error,
                                 "%.100s has %zu letters but only %zu qualities", record_name(self),
                                 wanted, before);
        if (too_many)
            return parser_refuse(self, line, error,
                                 "%.100s has more qualities than its %zu letters",
                                 record_name(self), wanted);
        if (!ended)
            return parser_refuse(self, line, error, "%s is not a quality character, in %.100s",
                                 name_byte(stop).text, record_name(self));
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
    const char *title;
    size_t length;
    TRY(parser_header(self, &title, &length, error));
    self->scratch.size = 0;
    if (!byte_buffer_append(&self->scratch, title, length))
        return OUT_OF_MEMORY(error);
    TRY(read_letters(self, error));
    TRY(read_plus_line(self, error));
    TRY(read_qualities(self, error));
    return record_end(self, true, error);
}
