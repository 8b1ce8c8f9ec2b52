/* Regions as samtools writes them. */
#include "io/sequences/parser.h"

#include <ctype.h>
#include <htslib/hts.h>

/* Takes 1,000,000 and 1.5M too. A number that is absent leaves the value alone. htslib would let a
 * large one overflow, and drop a fraction: it reads the 1.000 of some languages as 1. */
static const char *parse_position(const char *at, long long *value)
{
    enum { MOST_DIGITS = 18 };
    static const char units[] = "KMG";
    const size_t whole = strspn(at, "0123456789,");
    const size_t decimals = at[whole] == '.' ? strspn(at + whole + 1, "0123456789") : 0;
    const int next = toupper((unsigned char)at[whole + (at[whole] == '.') + decimals]);
    const char *unit = next ? strchr(units, next) : NULL;
    const size_t zeros = unit ? 3 * (size_t)(unit - units + 1) : 0;
    if (!isdigit((unsigned char)*at) || whole + zeros > MOST_DIGITS || decimals > zeros ||
        next == 'E')
        return at;
    char *end;
    *value = hts_parse_decimal(at, &end, HTS_PARSE_THOUSANDS_SEP);
    return end;
}

/* Returns the flaw, if there is one. */
static const char *parse_range(sequence_region *self, const char *range)
{
    long long first = 1, last = -1;
    const char *rest = parse_position(range, &first);
    if (*rest == '-')
        rest = parse_position(rest + 1, &last);
    if (*rest)
        return "a range is written NAME:FROM-TO, in whole numbers";
    if (first < 1)
        return "positions count from 1";
    if (last >= 0 && last < first)
        return "the range ends before it starts";
    self->from = (size_t)first - 1;
    self->to = last < 0 ? SIZE_MAX : (size_t)last;
    return NULL;
}

void region_parse(sequence_region *self, const char *text)
{
    *self = (sequence_region){.whole = {text, strlen(text)}};
    const char *brace = *text == '{' ? strrchr(text, '}') : NULL;
    const char *colon = strrchr(text, ':');
    if (brace && !brace[1]) {
        self->whole = (adiag_sequence){text + 1, (size_t)(brace - text) - 1};
    } else if (colon && !(self->flaw = parse_range(self, colon + 1))) {
        const size_t braced = brace && brace + 1 == colon;
        self->part = (adiag_sequence){text + braced, (size_t)(colon - text) - 2 * braced};
    }
}

static bool is_named(adiag_sequence wanted, const char *name)
{
    return wanted.letters && strncmp(wanted.letters, name, wanted.length) == 0 &&
           name[wanted.length] == '\0';
}

region_match region_matches(const sequence_region *self, const char *name)
{
    if (is_named(self->whole, name))
        return REGION_WHOLE;
    return is_named(self->part, name) ? REGION_PART : REGION_OTHER;
}
