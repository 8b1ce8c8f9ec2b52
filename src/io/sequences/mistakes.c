#include "io/sequences/mistakes.h"

#include "base/numbers.h"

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
