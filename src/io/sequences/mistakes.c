#include "io/sequences/mistakes.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <strings.h>

static bool is_protein_only(char byte)
{
    return normal_letter(byte, ADIAG_ALPHABET_PROTEIN, false) &&
           !normal_letter(byte, ADIAG_ALPHABET_DNA, false);
}

bool has_inosine(const char *letters, size_t length)
{
    bool found = false;
    for (size_t i = 0; i < length; i++) {
        if (letters[i] == 'I' || letters[i] == 'i')
            found = true;
        else if (is_protein_only(letters[i]))
            return false;
    }
    return found;
}

/* ---- The first line of a record ---- */

enum { CODE = 3 };

/* It stands apart, or its case sets it apart. */
static bool is_three_letter_code(const char *at)
{
    static const char codes[] =
        "AlaArgAsnAspAsxCysGlnGluGlxGlyHisIleLeuLysMetMsePheProPylSecSerTerThrTrpTyrUnkValXaaXle";
    const bool apart = !is_letter(at[CODE]);
    if (!apart && (is_lower(at[0]) || !is_lower(at[1])))
        return false;
    for (const char *code = codes; *code; code += CODE)
        if ((apart ? strncasecmp(at, code, CODE) : strncmp(at, code, CODE)) == 0)
            return true;
    return false;
}

bool has_three_letter_codes(const char *line)
{
    enum { ENOUGH = 3 }; /* in a row */
    int count = 0;
    for (const char *at = line; at + CODE < line + MISTAKE_REACH && *at && *at != '\n';) {
        if (!is_letter(*at)) {
            at++;
        } else if (is_three_letter_code(at)) {
            if (++count == ENOUGH)
                return true;
            at += CODE;
        } else {
            count = 0;
            while (at < line + MISTAKE_REACH && is_letter(*at))
                at++;
        }
    }
    return false;
}

size_t placeholder_size(const char *line)
{
    /* BioMart's, also after a tool has taken the blank out, and those of Python and databases. */
    static const char *const placeholders[] = {"Sequence unavailable",
                                               "Sequenceunavailable",
                                               "No UTR is annotated for this transcript",
                                               "None",
                                               "NaN",
                                               "nan",
                                               "null"};
    for (size_t i = 0; i < COUNT_OF(placeholders); i++) {
        const size_t size = strlen(placeholders[i]);
        if (strncmp(line, placeholders[i], size) == 0 && *skip_blanks(line + size) == '\n')
            return size;
    }
    return 0;
}

/* Sequences are set out in blocks of one width: letters, codons or tens. Words are not, and have
 * small letters that no DNA has. */
bool seems_words(const char *line)
{
    size_t first = 0, width = 0;
    bool uneven = false, has_small = false;
    for (const char *at = line; at < line + MISTAKE_REACH && *at && *at != '\n'; at++) {
        if (is_letter(*at) || *at == '-' || *at == '.') {
            width++;
            uneven |= first && (width > first || (first != 1 && first != CODE && first % 5 != 0));
            has_small |= is_lower(*at) && is_protein_only(*at);
        } else if (is_blank(*at)) {
            first = first ? first : width;
            width = 0;
        }
    }
    return uneven && has_small;
}

/* ---- Text with no header ---- */

enum { WIDEST_BLOCK = 10, NARROWEST_WRAP = 50, WIDEST_WRAP = 120 };

typedef struct bare_line {
    size_t letters;
    size_t number; /* in front of them, or 0 */
    bool has_name; /* or more than one sequence */
} bare_line;

/* The blocks of one sequence are narrow, never wider than the first, and do not end in a digit. */
static bare_line measure_line(const char *at, const char *end)
{
    bare_line line = {.number = is_digit(*at) ? strtoul(at, NULL, 10) : 0};
    for (size_t first = 0, width = 0; at < end; at++) {
        const bool in_word = normal_letter(*at, ADIAG_ALPHABET_AUTO, false) || *at == '-' ||
                             (*at == '.' && line.letters);
        line.letters += in_word;
        width += in_word;
        line.has_name |= (width && is_digit(*at)) ||
                         (first && (width > first || (in_word && first > WIDEST_BLOCK)));
        if (!in_word) {
            first = first ? first : width;
            width = 0;
        }
    }
    return line;
}

/* One sequence has lines that are numbered by position, or wrapped at a likely width. If the last
 * line is full too, they may as well be a list of one length, so only the common widths pass. */
bool seems_several_sequences(const char *start, const char *end)
{
    bare_line first = {0}, last = {0};
    size_t lines = 0, letters = 0;
    for (const char *stop; (stop = memchr(start, '\n', (size_t)(end - start))); start = stop + 1) {
        start = skip_blanks(start);
        const bare_line line =
            *start == '#' || *start == ';' ? (bare_line){0} : measure_line(start, stop);
        if (line.letters == 0)
            continue;
        first = lines++ ? first : line;
        const bool misnumbered = line.number && line.number != MAX(first.number, 1) + letters;
        if (line.has_name || misnumbered || line.letters > first.letters ||
            (lines > 1 && last.letters < first.letters))
            return true;
        letters += line.letters;
        last = line;
    }
    const size_t width = first.letters;
    if (lines < 2 || last.number)
        return false;
    if (last.letters == width)
        return width != 60 && width != 70 && width != 80;
    return width < NARROWEST_WRAP || width > WIDEST_WRAP || (lines == 2 && width % 10 != 0);
}
