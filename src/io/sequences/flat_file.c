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
#include "base/numbers.h"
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
    size_t length;           /* SIZE_MAX if it has run into the name */
    adiag_alphabet alphabet; /* by the length's unit; ADIAG_ALPHABET_AUTO if there is no length */
    bool circular;
} opening_line;

enum { LOOK_AHEAD = 64 << 10 }; /* into a record, for the lines that bear on its name */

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
    opening_line found = {.format = format, .name = {line, 0}};
    if (!format)
        return found;
    const char *end = strchrnul(line, '\n');
    const char *first = skip_blanks(line + strlen(format->opening)), *last_end = first;
    for (const char *at = first; (at = skip_blanks(at)) < end;) {
        const char *word = at, *before = last_end;
        while (at < end && !blank_size(at) && *at != format->separator)
            at++;
        last_end = at;
        at += at < end && *at == format->separator;
        const char *digits_end = after_number(word),
                   *unit = skip_blanks(digits_end && digits_end + 2 == last_end ? digits_end
                                                                                : last_end);
        if (word == first)
            found.name = (adiag_sequence){word, (size_t)(last_end - word)};
        else
            found.circular |= is_word(word, "circular");
        if ((!is_word(unit, "bp") && !is_word(unit, "aa")) ||
            (unit > last_end && !is_digit(last_end[-1])))
            continue;
        const bool apart = digits_end && skip_blanks(digits_end) == unit;
        found.length = apart ? strtoull(word, NULL, 10) : SIZE_MAX;
        found.alphabet = is_word(unit, "bp") ? ADIAG_ALPHABET_DNA : ADIAG_ALPHABET_PROTEIN;
        if (format == &genbank) {
            found.name.length = (size_t)((apart ? before : last_end) - first);
            found.circular = false; /* so far it was a word of the name */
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

/* What follows a key near the start of the record that opens at `from`, or "". */
static const char *find_key(const text *in, const char *from, const char *key)
{
    const size_t most = (size_t)MIN(in->end - from, LOOK_AHEAD);
    const char *stop = memmem(from, most, "\n//", 3);
    const char *found = memmem(from, stop ? (size_t)(stop - from) : most, key, strlen(key));
    return found ? skip_blanks(found + strlen(key)) : "";
}

static adiag_sequence word_at(const char *at)
{
    const char *end = at;
    while (*end && *end != '\n' && *end != ';' && !blank_size(end))
        end++;
    return (adiag_sequence){at, (size_t)(end - at)};
}

/* Such as NC_005816.1. Editors write a dot there, or an address of their own. */
static bool has_version(adiag_sequence word)
{
    const char *dot = after_run(word.letters, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    return dot && *dot == '.' && after_number(dot + 1) == word.letters + word.length;
}

/* Prokka leaves no blank between a long name and the length, which its source feature repeats. */
static adiag_status part_name_and_length(const parser *self, const char *line,
                                         opening_line *opening, adiag_error *error)
{
    const char *source = find_key(&self->text, line, "\n     source ");
    const adiag_sequence digits = word_at(strncmp(source, "1..", 3) == 0 ? source + 3 : "");
    adiag_sequence *name = &opening->name;
    if (digits.length == 0 || digits.length >= name->length ||
        memcmp(name->letters + name->length - digits.length, digits.letters, digits.length) != 0)
        return parser_refuse(self, self->text.line - 1, error,
                             "the name has run into the length; put a blank between them");
    name->length -= digits.length;
    opening->length = strtoull(digits.letters, NULL, 10);
    return ADIAG_OK;
}

/* The name is the accession and its version, as in BLAST and Biopython; else the name that an entry
 * has before it is submitted to ENA; else that of the opening line, with _ for blanks. */
static adiag_status begin_record(parser *self, const char *line, opening_line *opening,
                                 adiag_error *error)
{
    const text *in = &self->text;
    if (opening->length == SIZE_MAX)
        TRY(part_name_and_length(self, line, opening, error));
    const bool is_embl = opening->format == &embl;
    const adiag_sequence versioned = word_at(find_key(in, line, is_embl ? "\nSV" : "\nVERSION"));
    if (has_version(versioned))
        return record_begin(self, versioned.letters, versioned.length, error);
    const adiag_sequence entry = word_at(is_embl ? find_key(in, line, "\nAC * _") : "");
    const adiag_sequence version = word_at(is_embl ? find_key(in, line, "; SV ") : "");
    const bool numbered = after_number(version.letters);
    const adiag_sequence name = entry.length && !numbered ? entry : opening->name;

    char *const start = byte_buffer_room(&self->scratch, name.length + 1 + version.length),
                *out = start;
    if (!start)
        return OUT_OF_MEMORY(error);
    for (const char *at = name.letters; at < name.letters + name.length;) {
        *out++ = (char)(blank_size(at) ? '_' : *at);
        at = blank_size(at) ? skip_blanks(at) : at + 1;
    }
    if (numbered)
        out = mempcpy(stpcpy(out, "."), version.letters, version.length);
    return record_begin(self, start, (size_t)(out - start), error);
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
    TRY(text_need(in, LOOK_AHEAD + TEXT_PADDING, error));
    TRY(text_line(in, HEADER_LIMIT, &line, &length, error));
    self->ended = !line;
    if (self->ended)
        return ADIAG_OK;
    opening_line opening = parse_opening(line);
    if (!opening.format)
        return parser_refuse(
            self, number, error,
            "after '//', a record must start with LOCUS or ID; is the file truncated?");
    TRY(begin_record(self, line, &opening, error));

    bool has_letters;
    size_t gaps = 0;
    TRY(read_annotation(self, opening.format, &has_letters, error));
    if (opening.format == &genbank)
        drop_full_stop(self);
    if (has_letters)
        TRY(read_letters(self, &gaps, error));
    TRY(check_length(self, &opening, gaps, number, error));
    self->circular = opening.circular && !self->options->linear;
    return record_end(self, false, error);
}
