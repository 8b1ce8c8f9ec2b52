/* Reads FASTA as people edit it, with comments, numbers and gaps, and letters with no header. */
#include "base/status.h"
#include "io/sequences/letters.h"
#include "io/sequences/parser.h"

/* Where the reading of a record's lines stands. */
typedef struct line_state {
    bool at_start; /* nothing but blanks yet in this line */
    bool in_comment;
} line_state;

static bool is_dropped(char byte)
{
    return is_blank(byte) || (byte >= '0' && byte <= '9') || byte == '-' || byte == '.';
}

/* Takes the letters in the window, up to its end or a byte that is for the caller to look at. */
static size_t take_letters(parser *self, line_state *state, char *room)
{
    const adiag_alphabet alphabet = self->alphabet;
    char *in = self->text.next, *out = room;
    uint64_t line = self->text.line;
    bool at_start = state->at_start;
    for (;; in++) {
        const size_t run = copy_letters(out, in, alphabet);
        in += run;
        out += run;
        at_start &= run == 0;
        if (*in == '\n') {
            line++;
            at_start = true;
            if (in[1] != '>')
                continue;
            in++;
            break;
        }
        *out = normal_letter(*in, alphabet, false);
        if (!*out && !is_dropped(*in))
            break;
        at_start &= is_blank(*in);
        out += *out != '\0';
    }
    self->text.next = in;
    self->text.line = line;
    state->at_start = at_start;
    return (size_t)(out - room);
}

static void skip_comment(text *in, line_state *state)
{
    char *stop = memchr(in->next, '\n', (size_t)(in->end - in->next));
    in->next = stop ? stop : in->end;
    state->in_comment = !stop;
}

static adiag_status refuse_byte(const parser *self, adiag_error *error)
{
    const text *in = &self->text;
    if (*in->next == '>' && self->input)
        return parser_refuse(self, in->line, error,
                             "a header in the middle of a sequence line: were two files joined "
                             "without a newline between them?");
    return parser_refuse_letter(self, in->line, *in->next, error);
}

/* Reads up to the next header, or to the end. */
static adiag_status read_lines(parser *self, adiag_error *error)
{
    text *in = &self->text;
    line_state state = {.at_start = true};
    for (;;) {
        if (state.in_comment) {
            skip_comment(in, &state);
        } else {
            char *room = field_room(&self->letters, (size_t)(in->end - in->next));
            if (!room)
                return OUT_OF_MEMORY(error);
            TRY(record_commit_letters(self, take_letters(self, &state, room), error));
        }
        const bool window_ran_out = in->next == in->end;
        if (in->end - in->next < LONGEST_BLANK)
            TRY(text_need(in, LONGEST_BLANK, error));
        if (in->next == in->end)
            return ADIAG_OK;
        if (window_ran_out || *in->next == '\n')
            continue;
        const bool marks_line = state.at_start && self->input;
        if (marks_line && *in->next == '>')
            return ADIAG_OK;
        if (marks_line && (*in->next == ';' || *in->next == '#'))
            state.in_comment = true;
        else if (blank_size(in->next))
            in->next += blank_size(in->next);
        else
            return refuse_byte(self, error);
    }
}

adiag_status read_fasta(parser *self, adiag_error *error)
{
    self->ended = self->text.next == self->text.end;
    if (self->ended)
        return ADIAG_OK;
    const char *title;
    size_t length;
    TRY(parser_header(self, &title, &length, error));
    TRY(read_lines(self, error));
    return record_end(self, false, error);
}

adiag_status read_bare(parser *self, adiag_error *error)
{
    const uint64_t first_line = self->text.line;
    TRY(record_begin(self, self->bare_name, strlen(self->bare_name), error));
    TRY(read_lines(self, error));
    if (self->text.next < self->text.end)
        return parser_refuse(self, first_line, error,
                             "sequence above the first header: its own '>' line is missing");
    if (self->input && self->letters.seen == 0)
        return FAIL(error, ADIAG_ERROR_FORMAT, "%s: no sequences: no header and no letters",
                    self->text.name);
    self->ended = true;
    return record_end(self, false, error);
}
