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
#include "io/sequences/parser.h"

#include <stdlib.h>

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
static const char *find_key(const scanner *in, const char *from, const char *key)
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
static void part_name_and_length(parser *self, const char *line, opening_line *opening)
{
    const char *source = find_key(&self->in, line, "\n     source ");
    const adiag_sequence digits = word_at(strncmp(source, "1..", 3) == 0 ? source + 3 : "");
    adiag_sequence *name = &opening->name;
    if (digits.length == 0 || digits.length >= name->length ||
        memcmp(name->letters + name->length - digits.length, digits.letters, digits.length) != 0)
        scanner_refuse(&self->in, self->in.line - 1,
                       "the name has run into the length; put a blank between them");
    else
        name->length -= digits.length;
    opening->length = strtoull(digits.letters, NULL, 10);
}

/* The name is the accession and its version, as in BLAST and Biopython; else the name that an entry
 * has before it is submitted to ENA; else that of the opening line, with _ for blanks. */
static void begin_record(parser *self, const char *line, opening_line *opening)
{
    const scanner *in = &self->in;
    if (opening->length == SIZE_MAX)
        part_name_and_length(self, line, opening);
    const bool is_embl = opening->format == &embl;
    const adiag_sequence versioned = word_at(find_key(in, line, is_embl ? "\nSV" : "\nVERSION"));
    const adiag_sequence entry = word_at(is_embl ? find_key(in, line, "\nAC * _") : "");
    const adiag_sequence version = word_at(is_embl ? find_key(in, line, "; SV ") : "");
    const bool numbered = !has_version(versioned) && after_number(version.letters);
    const adiag_sequence name = has_version(versioned)      ? versioned
                                : entry.length && !numbered ? entry
                                                            : opening->name;

    char *const start = field_room(&self->scratch, name.length + version.length), *out = start;
    for (const char *at = name.letters; at < name.letters + name.length;) {
        *out++ = (char)(blank_size(at) ? '_' : *at);
        at = blank_size(at) ? skip_blanks(at) : at + 1;
    }
    if (numbered)
        out = mempcpy(stpcpy(out, "."), version.letters, version.length);
    record_begin(self, start, (size_t)(out - start));
    self->record.entry.circular = opening->circular;
}

/* Gives the record's next line, or NULL after its "//". What follows that in its line is left, for
 * it is the next record if two files were joined without a newline. */
static const char *next_line(parser *self, size_t *length)
{
    scanner *in = &self->in;
    if (scanner_need(in, 2) && strncmp(in->next, "//", 2) == 0) {
        in->next += 2;
        return NULL;
    }
    const char *line = scanner_line(in, length);
    if (!line || (*length == 1 && *line == '/'))
        scanner_refuse(in, in->line - 1,
                       "the file is truncated: it ends before the '//' of %.100s; or else "
                       "its lines are indented",
                       record_name(self));
    else if (parse_opening(line).format)
        scanner_refuse(in, in->line - 1,
                       "a new record starts before the '//' of %.100s, which may be truncated",
                       record_name(self));
    return line;
}

/* Reads up to the letters, or else to the record's end, and says which. */
static bool read_annotation(parser *self, const flat_format *format)
{
    const char *line;
    size_t length;
    for (bool describing = false;
         (line = next_line(self, &length)) && !starts_with_word(line, format->letters);) {
        const size_t keyword =
            starts_with_word(line, format->description) ? strlen(format->description) : 0;
        describing = keyword || (describing && (blank_size(line) || length == 0));
        if (describing)
            record_describe(self, line + keyword, length - keyword);
    }
    /* GenBank ends a definition with a full stop, which its own FASTA leaves out. */
    byte_buffer *names = &self->block->storage.names;
    if (format == &genbank && self->options.keep_descriptions &&
        names->bytes[names->size - 2] == '.')
        names->bytes[--names->size - 1] = '\0';
    return line != NULL;
}

/* Counts the dashes of an aligned sequence, which are dropped but count in its length. */
static size_t read_letters(parser *self)
{
    size_t gaps = 0, length;
    for (const char *line; (line = next_line(self, &length));) {
        for (const char *at = line; (at = skip_blanks(at)) < line + length;) {
            const size_t count =
                is_digit(*at) || *at == '-' ? 1 : record_add_letters(self, at, (letter_rules){0});
            if (count == 0) {
                parser_refuse_letter(self, self->in.line - 1, *at);
                break;
            }
            gaps += *at == '-';
            at += count;
        }
    }
    return gaps;
}

static void check_length(parser *self, const opening_line *opening, size_t gaps, uint64_t line)
{
    const size_t letters = self->record.seen;
    if (letters == 0)
        scanner_refuse(&self->in, line,
                       "the %s record %.100s has no letters; one that only lists its contigs "
                       "must be downloaded with its sequence, or as FASTA",
                       opening->format->name, record_name(self));
    else if (opening->alphabet && opening->length != letters + gaps && opening->length != letters)
        scanner_refuse(&self->in, line,
                       "%.100s has %zu letters, but its %s line says %zu: lines were lost, "
                       "or if it was edited, correct that number",
                       record_name(self), letters, opening->format->opening, opening->length);
}

void read_flat_file(parser *self)
{
    scanner *in = &self->in;
    const uint64_t number = in->line;
    scanner_need(in, LOOK_AHEAD + WINDOW_PADDING);
    const char *line = scanner_line_within(in, HEADER_LIMIT, "header", &(size_t){0});
    opening_line opening = line ? parse_opening(line) : (opening_line){0};
    if (!opening.format) {
        scanner_refuse(in, number,
                       "after '//', a record must start with LOCUS or ID; is the file truncated?");
        return;
    }
    begin_record(self, line, &opening);
    const size_t gaps = read_annotation(self, opening.format) ? read_letters(self) : 0;
    if (self->record.match != REGION_OTHER)
        check_length(self, &opening, gaps, number);
    record_end(self, false);
    skip_space(in);
}
