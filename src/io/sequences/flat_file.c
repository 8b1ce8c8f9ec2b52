/* Reads GenBank and EMBL flat files, and GenPept and UniProt, which have the same forms. A line's
 * first word says what it holds. Only the name, the description and the letters are taken:
 *
 *     LOCUS       pX  8 bp  DNA  circular        ID   pX; SV 1; circular; DNA; STD; SYN; 8 BP.
 *     DEFINITION  A small                        DE   A small
 *                 plasmid.                       DE   plasmid
 *     ORIGIN                                     SQ   Sequence 8 BP;
 *             1 gattacag                              gattacag       8
 *     //                                         //
 *
 * The letters are in lower case by convention, so they are never masked. */
#include "base/status.h"
#include "io/sequences/letters.h"
#include "io/sequences/parser.h"

#include <stdlib.h>
#include <strings.h>

typedef struct flat_format {
    const char *name;
    const char *opening, *description, *letters; /* the words that start those lines */
    char separator;                              /* in the opening line, besides blanks */
} flat_format;

static const flat_format genbank = {"GenBank", "LOCUS", "DEFINITION", "ORIGIN", ' '};
static const flat_format embl = {"EMBL", "ID", "DE", "SQ", ';'};

typedef struct opening_line {
    const flat_format *format; /* NULL if the line opens no record */
    adiag_sequence name;
    size_t length;
    adiag_alphabet alphabet; /* by the length's unit; ADIAG_ALPHABET_AUTO if there is no length */
    bool circular;
} opening_line;

static bool starts_with_word(const char *line, const char *word)
{
    const size_t size = strlen(word);
    return strncmp(line, word, size) == 0 && (blank_size(line + size) || line[size] == '\n');
}

static bool is_word(const char *at, const char *word)
{
    const size_t size = strlen(word);
    return strncasecmp(at, word, size) == 0 && (blank_size(at + size) || strchr("\n;.", at[size]));
}

/* Plasmid editors keep to no columns, and may leave out the name or put blanks in it. */
static opening_line parse_opening(const char *line)
{
    const flat_format *format = starts_with_word(line, genbank.opening) ? &genbank
                                : starts_with_word(line, embl.opening)  ? &embl
                                                                        : NULL;
    opening_line found = {.format = format};
    if (!format)
        return found;
    const char *end = strchrnul(line, '\n');
    for (const char *at = line + strlen(format->opening); (at = skip_blanks(at)) < end;) {
        if (*at == format->separator) {
            at++;
            continue;
        }
        const char *word = at, *digits_end = after_number(word);
        while (at < end && !blank_size(at) && *at != format->separator)
            at++;
        const char *unit = digits_end ? skip_blanks(digits_end) : "";
        if (is_word(unit, "bp") || is_word(unit, "aa")) {
            found.length = strtoull(word, NULL, 10);
            found.alphabet = is_word(unit, "bp") ? ADIAG_ALPHABET_DNA : ADIAG_ALPHABET_PROTEIN;
        } else if (!found.name.letters && !found.alphabet) {
            found.name = (adiag_sequence){word, (size_t)(at - word)};
        } else {
            found.circular |= is_word(word, "circular");
        }
    }
    /* "ID" alone could head a table. */
    if (format == &embl && !found.alphabet && strncmp(line, "ID   ", 5) != 0)
        found.format = NULL;
    return found;
}

bool is_flat_file_record(const char *line, adiag_alphabet *stated)
{
    const opening_line opening = parse_opening(line);
    *stated = opening.alphabet;
    return opening.format != NULL;
}

/* Gives the record's next line, or NULL after its "//". What follows that in its line is left, for
 * it is the next record if two files were joined without a newline. */
static adiag_status next_line(parser *self, char **line, size_t *length, adiag_error *error)
{
    text *in = &self->text;
    *line = NULL;
    TRY(text_need(in, 2, error));
    if (strncmp(in->next, "//", 2) == 0) {
        in->next += 2;
        return ADIAG_OK;
    }
    TRY(text_line(in, LINE_LIMIT, line, length, error));
    if (!*line || (*length == 1 && **line == '/'))
        return parser_refuse(self, in->line - 1, error,
                             "the file is truncated: it ends before the '//' of %.100s; or else "
                             "its lines are indented",
                             record_name(self));
    if (parse_opening(*line).format)
        return parser_refuse(
            self, in->line - 1, error,
            "a new record starts before the '//' of %.100s, which may be truncated",
            record_name(self));
    return ADIAG_OK;
}

/* GenBank ends a definition with a full stop, which its own FASTA leaves out. */
static void drop_full_stop(parser *self)
{
    byte_buffer *names = &self->block->storage.names;
    if (self->options->keep_descriptions && names->bytes[names->size - 2] == '.')
        names->bytes[--names->size - 1] = '\0';
}

/* Reads up to the letters, if there are any, or else to the record's end. */
static adiag_status read_annotation(parser *self, const flat_format *format, bool *has_letters,
                                    adiag_error *error)
{
    for (bool describing = false;;) {
        char *line;
        size_t length;
        TRY(next_line(self, &line, &length, error));
        *has_letters = line != NULL;
        if (!line || starts_with_word(line, format->letters))
            return ADIAG_OK;
        const size_t keyword =
            starts_with_word(line, format->description) ? strlen(format->description) : 0;
        describing = keyword || (describing && (blank_size(line) || length == 0));
        if (describing)
            TRY(record_describe(self, line + keyword, length - keyword, error));
    }
}

/* `gaps` counts the dashes of an aligned sequence, which are dropped but count in its length. */
static adiag_status add_letters(parser *self, const char *line, size_t length, size_t *gaps,
                                adiag_error *error)
{
    char *room = field_room(&self->letters, length), *out = room;
    if (!room)
        return OUT_OF_MEMORY(error);
    for (const char *at = line;;) {
        const size_t run = copy_letters(out, at, self->alphabet);
        out += run;
        at += run;
        if (at >= line + length)
            return record_commit_letters(self, (size_t)(out - room), error);
        *out = normal_letter(*at, self->alphabet, false);
        if (!*out && !is_digit(*at) && *at != '-' && !blank_size(at)) {
            self->letters.seen += (size_t)(out - room);
            return parser_refuse_letter(self, self->text.line - 1, *at, error);
        }
        out += *out != '\0';
        *gaps += *at == '-';
        at += blank_size(at) ? blank_size(at) : 1;
    }
}

static adiag_status read_letters(parser *self, size_t *gaps, adiag_error *error)
{
    for (;;) {
        char *line;
        size_t length;
        TRY(next_line(self, &line, &length, error));
        if (!line)
            return ADIAG_OK;
        TRY(add_letters(self, line, length, gaps, error));
    }
}

static adiag_status check_length(const parser *self, const opening_line *opening, size_t gaps,
                                 uint64_t line, adiag_error *error)
{
    const size_t letters = self->letters.seen;
    if (self->match == REGION_OTHER)
        return ADIAG_OK;
    if (letters == 0)
        return parser_refuse(self, line, error,
                             "the %s record %.100s has no letters; one that only lists its contigs "
                             "must be downloaded with its sequence, or as FASTA",
                             opening->format->name, record_name(self));
    if (opening->alphabet && opening->length != letters + gaps && opening->length != letters)
        return parser_refuse(self, line, error,
                             "%.100s has %zu letters, but its %s line says %zu: lines were lost, "
                             "or if it was edited, correct that number",
                             record_name(self), letters, opening->format->opening, opening->length);
    return ADIAG_OK;
}

adiag_status read_flat_file(parser *self, adiag_error *error)
{
    text *in = &self->text;
    TRY(parser_skip_space(self, error));
    const uint64_t number = in->line;
    char *line;
    size_t length;
    TRY(text_line(in, HEADER_LIMIT, &line, &length, error));
    self->ended = !line;
    if (self->ended)
        return ADIAG_OK;
    const opening_line opening = parse_opening(line);
    if (!opening.format)
        return parser_refuse(
            self, number, error,
            "after '//', a record must start with LOCUS or ID; is the file truncated?");
    TRY(record_begin(self, opening.name.letters, opening.name.length, error));

    bool has_letters;
    size_t gaps = 0;
    TRY(read_annotation(self, opening.format, &has_letters, error));
    if (opening.format == &genbank)
        drop_full_stop(self);
    if (has_letters)
        TRY(read_letters(self, &gaps, error));
    TRY(check_length(self, &opening, gaps, number, error));
    if (opening.circular && self->options->marked_circular &&
        parser_is_first(self, WARNED_CIRCULAR))
        self->options->marked_circular(self->options->user, record_name(self));
    return record_end(self, false, error);
}
