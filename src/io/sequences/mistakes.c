#include "io/sequences/mistakes.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <strings.h>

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
            has_small |= is_lower(*at) && !normal_letter(*at, ADIAG_ALPHABET_DNA, false);
        } else if (is_blank(*at)) {
            first = first ? first : width;
            width = 0;
        }
    }
    return uneven && has_small;
}

enum { WIDEST_BLOCK = 10, WIDEST_LABEL = 5 }; /* of letters; TAMRA is all ambiguity codes */

/* Such as the r of rArC, and the d of dTdT. */
static bool marks_a_base(const char *word, const char *at)
{
    return strchr("rmd", *at) && at[1] && strchr("ACGTU", at[1]) &&
           (at == word || !is_lower(at[-1]));
}

/* A number between letters must be the next one's position. A short word before or after a long one
 * must be plain bases, unless the line is the row of an alignment. */
const char *find_oligo_note(const char *line, adiag_alphabet alphabet)
{
    const char *number = NULL, *label = NULL;
    size_t letters = 0, position = 1, widest = 0;
    for (const char *at = line; *at && *at != '\n';) {
        const char *word = at;
        if (is_digit(*at)) {
            at = after_number(at);
            number = word;
            continue;
        }
        for (; is_letter(*at); at++)
            if (alphabet == ADIAG_ALPHABET_DNA && marks_a_base(word, at))
                return at;
        const size_t width = (size_t)(at - word);
        if (width == 0) {
            at++;
            continue;
        }
        if (number && letters == 0)
            position = strtoul(number, NULL, 10);
        else if (number && strtoul(number, NULL, 10) != position + letters)
            return number;
        const bool is_outermost = letters == 0 || !is_letter(at[strspn(at, " \t-.0123456789")]);
        if (is_outermost && width <= WIDEST_LABEL && strspn(word, "ACGTUNacgtu") < width)
            label = word;
        number = NULL;
        letters += width;
        widest = MAX(widest, width);
    }
    const bool is_aligned = memmem(line, strcspn(line, "\n"), "--", 2);
    return alphabet == ADIAG_ALPHABET_DNA && widest > WIDEST_BLOCK && !is_aligned ? label : NULL;
}

bool ends_in_sequence(const char *end)
{
    while (is_blank(end[-1]))
        end--;
    const char *word = end;
    bool bases = true;
    for (; is_letter(word[-1]); word--)
        bases &= normal_letter(word[-1], ADIAG_ALPHABET_DNA, false) != '\0';
    return end - word >= (bases ? WIDEST_BLOCK : 2 * WIDEST_BLOCK);
}
