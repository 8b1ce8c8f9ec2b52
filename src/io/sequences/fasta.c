/* Reads FASTA as people edit it, with comments, numbers and gaps, and letters with no header. */
#include "base/numbers.h"
#include "base/status.h"
#include "io/sequences/letters.h"
#include "io/sequences/mistakes.h"
#include "io/sequences/parser.h"

#include <inttypes.h>

/* Where the reading of a record's lines stands. */
typedef struct line_state {
    bool at_start;     /* nothing but blanks yet in this line */
    uint64_t dot_line; /* of the first '.' in a protein, which gffread writes for a stop; or 0 */
} line_state;

static bool is_dropped(char byte)
{
    return is_blank(byte) || is_digit(byte) || byte == '-' || byte == '.';
}

/* Takes the letters in the window, up to its end or a byte that is for the caller to look at. */
static size_t take_letters(parser *self, line_state *state, char *room)
{
    const adiag_alphabet alphabet = self->alphabet;
    const bool masking = self->options->mask_lowercase;
    char *in = self->text.next, *out = room;
    uint64_t line = self->text.line;
    bool at_start = state->at_start;
    for (;; in++) {
        const size_t run = copy_letters(out, in, alphabet);
        if (masking)
            restore_case(out, in, run);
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
        if (*out && masking)
            restore_case(out, in, 1);
        if (*in == '.' && alphabet == ADIAG_ALPHABET_PROTEIN && !state->dot_line)
            state->dot_line = line;
        out += *out != '\0';
    }
    self->text.next = in;
    self->text.line = line;
    state->at_start = at_start;
    return (size_t)(out - room);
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
static adiag_status take_lines(parser *self, line_state *state, adiag_error *error)
{
    text *in = &self->text;
    for (;;) {
        char *room = field_room(&self->letters, (size_t)(in->end - in->next));
        if (!room)
            return OUT_OF_MEMORY(error);
        TRY(record_commit_letters(self, take_letters(self, state, room), error));
        const bool window_ran_out = in->next == in->end;
        if (in->end - in->next < LONGEST_BLANK)
            TRY(text_need(in, LONGEST_BLANK, error));
        if (in->next == in->end)
            return ADIAG_OK;
        if (window_ran_out || *in->next == '\n')
            continue;
        const bool marks_line = state->at_start && self->input;
        if (marks_line && *in->next == '>')
            return ADIAG_OK;
        if (marks_line && (*in->next == ';' || *in->next == '#'))
            TRY(text_skip_line(in, error));
        else if (blank_size(in->next))
            in->next += blank_size(in->next);
        else
            return refuse_byte(self, error);
    }
}

/* Only of a record on one short line: in a longer one, these are more likely what they seem. */
static adiag_status check_oligo(const parser *self, adiag_error *error)
{
    const text *in = &self->text;
    const char *reach = in->next + MIN(in->end - in->next, MISTAKE_REACH), *after = in->next;
    while (after < reach && *after != '\n')
        after++;
    const char *end = after;
    while (after < reach && (*after == '\n' || is_blank(*after)))
        after++;
    const char *note = after == in->end || (*after == '>' && end < after)
                           ? find_oligo_note(in->next, self->alphabet)
                           : NULL;
    if (!note)
        return ADIAG_OK;
    return parser_refuse(
        self, in->line, error,
        "%.100s has '%.*s', which seems a note, a label or a modified base; give only "
        "its letters, in upper case and as one word",
        record_name(self), (int)MIN(end - note, 12), note);
}

/* Words, and amino acids in three letters, would pass for protein. */
static adiag_status check_first_line(parser *self, adiag_error *error)
{
    text *in = &self->text;
    TRY(parser_skip_space(self, error));
    TRY(text_need(in, MISTAKE_REACH + 1, error));
    const char *line = in->next;
    if (self->match == REGION_OTHER || *line == '>' || *line == ';' || *line == '#')
        return ADIAG_OK;
    if (has_three_letter_codes(line))
        return parser_refuse(
            self, in->line, error,
            "%.100s is written in three-letter codes; use the one-letter codes, such as M for Met",
            record_name(self));
    TRY(check_oligo(self, error));
    if (self->read_record == read_bare) /* detect_format.c looks at the whole of such a text */
        return ADIAG_OK;
    const size_t placeholder = placeholder_size(line);
    if (placeholder && parser_is_first(self, WARNED_PLACEHOLDER))
        parser_warn(self,
                    "%s: line %" PRIu64
                    ": %.100s has '%.*s' in place of a sequence; such records are read as empty",
                    in->name, in->line, record_name(self), (int)placeholder, line);
    in->next += placeholder;
    if (!placeholder && seems_words(line) && parser_is_first(self, WARNED_WORDS))
        parser_warn(self,
                    "%s: line %" PRIu64
                    ": %.100s seems to start with words, which are read as its letters",
                    in->name, in->line, record_name(self));
    return ADIAG_OK;
}

static adiag_status read_lines(parser *self, adiag_error *error)
{
    line_state state = {.at_start = true};
    TRY(check_first_line(self, error));
    TRY(take_lines(self, &state, error));
    if (state.dot_line && parser_is_first(self, WARNED_DOT))
        parser_warn(self,
                    "%s: line %" PRIu64
                    ": the '.' in %.100s is dropped as a gap; if it is a stop, write '*'",
                    self->text.name, state.dot_line, record_name(self));
    return ADIAG_OK;
}

adiag_status read_fasta(parser *self, adiag_error *error)
{
    self->ended = self->text.next == self->text.end;
    if (self->ended)
        return ADIAG_OK;
    const uint64_t line = self->text.line;
    TRY(parser_header(self, error));
    const bool may_be_joined = self->match != REGION_OTHER && ends_in_sequence(self->text.next - 1);
    TRY(read_lines(self, error));
    if (may_be_joined && self->letters.seen == 0)
        return parser_refuse(self, line, error,
                             "%.100s has no letters, and its header seems to end in them; put them "
                             "on a line of their own",
                             record_name(self));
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
