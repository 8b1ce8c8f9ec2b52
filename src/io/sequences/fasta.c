/* Reads FASTA as people edit it, with comments, numbers and gaps, and letters with no header. */
#include "base/numbers.h"
#include "io/sequences/mistakes.h"
#include "io/sequences/parser.h"

/* Passes a byte that is neither a letter nor a blank, if it may be dropped. */
static void drop_byte(parser *self)
{
    scanner *in = &self->in;
    const char byte = *in->next;
    if (byte == '>' && !in->is_literal)
        scanner_refuse(in, in->line,
                       "a header in the middle of a sequence line: were two files joined "
                       "without a newline between them?");
    else if (!is_digit(byte) && byte != '-' && byte != '.')
        parser_refuse_letter(self, in->line, byte);
    /* gffread writes it for a stop. */
    if (byte == '.' && self->record.alphabet == ADIAG_ALPHABET_PROTEIN &&
        parser_is_first(self, WARNED_DOT))
        scanner_warn(in, in->line,
                     "the '.' in %.100s is dropped as a gap; if it is a stop, write '*'",
                     record_name(self));
    in->next++;
}

/* Only of a record on one short line: in a longer one, these are more likely what they seem. */
static void check_oligo(parser *self)
{
    scanner *in = &self->in;
    const char *reach = in->next + MIN(in->end - in->next, MISTAKE_REACH), *after = in->next;
    while (after < reach && *after != '\n')
        after++;
    const char *end = after;
    while (after < reach && (*after == '\n' || is_blank(*after)))
        after++;
    const char *note = after == in->end || (*after == '>' && end < after)
                           ? find_oligo_note(in->next, self->record.alphabet)
                           : NULL;
    if (note)
        scanner_refuse(
            in, in->line,
            "%.100s has '%.*s', which seems a note, a label or a modified base; give only "
            "its letters, in upper case and as one word",
            record_name(self), (int)MIN(end - note, 12), note);
}

/* Words, and amino acids in three letters, would pass for protein. */
static void check_first_line(parser *self)
{
    scanner *in = &self->in;
    skip_space(in);
    scanner_need(in, MISTAKE_REACH + 1);
    const char *line = in->next;
    if (self->record.match == REGION_OTHER || *line == '>' || *line == ';' || *line == '#')
        return;
    if (has_three_letter_codes(line))
        scanner_refuse(
            in, in->line,
            "%.100s is written in three-letter codes; use the one-letter codes, such as M for Met",
            record_name(self));
    check_oligo(self);
    if (self->read_record == read_bare) /* detect_format.c looks at the whole of such a text */
        return;
    const size_t placeholder = placeholder_size(line);
    if (placeholder && parser_is_first(self, WARNED_PLACEHOLDER))
        scanner_warn(in, in->line,
                     "%.100s has '%.*s' in place of a sequence; such records are read as empty",
                     record_name(self), (int)placeholder, line);
    in->next += placeholder;
    if (!placeholder && seems_words(line) && parser_is_first(self, WARNED_WORDS))
        scanner_warn(in, in->line,
                     "%.100s seems to start with words, which are read as its letters",
                     record_name(self));
}

/* Takes a first line as programs write it, which needs no checks. */
static bool take_plain_line(parser *self)
{
    scanner *in = &self->in;
    char *room = field_room(&self->block->storage.letters, (size_t)(in->end - in->next));
    const size_t count = copy_common_letters(room, in->next, self->record.alphabet);
    if (count == 0 || in->next[count] != '\n' || may_be_words(in->next) ||
        self->options.mask_lowercase)
        return false;
    record_commit_letters(self, count);
    in->next += count + 1;
    in->line++;
    return true;
}

/* Reads up to the next header, or to the end. */
static void read_lines(parser *self)
{
    scanner *in = &self->in;
    const letter_rules rules = {.keeps_case = self->options.mask_lowercase};
    if (!take_plain_line(self))
        check_first_line(self);
    for (bool at_start = true; scanner_need(in, LONGEST_BLANK);) {
        const bool marks_line = at_start && !in->is_literal;
        if (marks_line && *in->next == '>')
            return;
        const size_t count = record_add_letters(self, in->next, rules);
        in->next += count;
        if (*in->next == '\n') {
            in->next++;
            in->line++;
            at_start = true;
        } else if (count > 0) {
            at_start = false;
        } else if (blank_size(in->next)) {
            in->next += blank_size(in->next);
        } else if (marks_line && (*in->next == ';' || *in->next == '#')) {
            scanner_line(in, &(size_t){0});
        } else {
            drop_byte(self);
            at_start = false;
        }
    }
}

void read_fasta(parser *self)
{
    scanner *in = &self->in;
    const uint64_t line = in->line;
    parser_header(self);
    const bool may_be_joined = in->status == ADIAG_OK && self->record.match != REGION_OTHER &&
                               ends_in_sequence(in->next - 1);
    read_lines(self);
    if (may_be_joined && self->record.seen == 0)
        scanner_refuse(in, line,
                       "%.100s has no letters, and its header seems to end in them; put them "
                       "on a line of their own",
                       record_name(self));
    record_end(self, false);
}

void read_bare(parser *self)
{
    scanner *in = &self->in;
    const uint64_t first_line = in->line;
    record_begin(self, self->bare_name, strlen(self->bare_name));
    read_lines(self);
    if (in->next < in->end)
        scanner_refuse(in, first_line,
                       "sequence above the first header: its own '>' line is missing");
    if (!in->is_literal && self->record.seen == 0)
        scanner_refuse(in, 0, "no sequences: no header and no letters");
    record_end(self, false);
}
