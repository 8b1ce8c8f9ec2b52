#include "cli/option_values.h"

#include "base/numbers.h"
#include "cli/messages.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_CHOICES = 32, MAX_WORD = 32 };

/* Reads a finite decimal number and returns what follows it, or NULL. A long double holds every
 * 64-bit integer. */
static const char *scan_number(const char *text, long double *number)
{
    char *rest;
    *number = strtold(text, &rest);
    const size_t length = (size_t)(rest - text);
    const bool decimal = length > 0 && strspn(text, "0123456789+-.eE") >= length;
    return decimal && fabsl(*number) < 1e300L ? rest : NULL;
}

double parse_number(const char *option, const char *text)
{
    long double number;
    const char *rest = scan_number(text, &number);
    if (!rest || *rest)
        usage_error("%s needs a number, not '%s'", option, text);
    return strtod(text, NULL); /* rounded once */
}

uint64_t parse_count(const char *option, const char *text, uint64_t lowest, uint64_t highest)
{
    long double number;
    const char *rest = scan_number(text, &number);
    if (!rest || *rest || number != floorl(number) || number < lowest || number > highest)
        usage_error("%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", option,
                    lowest, highest, text);
    return (uint64_t)number;
}

size_t parse_size(const char *option, const char *text)
{
    static const char units[] = "KMGT";
    long double bytes;
    const char *rest = scan_number(text, &bytes);
    const char *unit = rest && *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit) {
        bytes = ldexpl(bytes, 10 * (int)(unit - units + 1));
        rest += strcasecmp(rest + 1, "iB") == 0 ? 2 : 1;
    }
    if (!rest || (*rest && strcasecmp(rest, "B") != 0) || bytes < 1 || bytes > SIZE_MAX / 2)
        usage_error("%s needs a size such as 512M or 8G, not '%s'", option, text);
    return (size_t)bytes;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Letters changed, added, dropped or swapped. */
static size_t typing_distance(const char *a, const char *b)
{
    const size_t m = strnlen(a, MAX_WORD), n = strnlen(b, MAX_WORD);
    size_t cost[MAX_WORD + 1][MAX_WORD + 1] = {{0}};
    for (size_t i = 0; i <= m; i++)
        for (size_t j = 0; j <= n; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = MIN(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[m][n];
}

static const char *nearest(const char *text, const char *const *names, size_t count)
{
    const char *found = NULL;
    size_t limit = 1 + strlen(text) / 4;
    for (size_t i = count; i-- > 0;) {
        const size_t distance = typing_distance(text, names[i]);
        if (distance <= limit) {
            found = names[i];
            limit = distance;
        }
    }
    return found;
}

typedef struct joined_names {
    char text[512];
} joined_names;

static void join_name(joined_names *all, const char *name)
{
    const size_t used = strlen(all->text);
    snprintf(all->text + used, sizeof(all->text) - used, "%s%s", used ? ", " : "", name);
}

char *help_with_names(const char *text, name_list list)
{
    joined_names all = {""};
    for (size_t i = 0; list(i); i++)
        join_name(&all, list(i));
    char *help;
    return asprintf(&help, "%s %s", text, all.text) < 0 ? NULL : help;
}

size_t parse_choice(const char *what, const char *text, const char *const *names, size_t count)
{
    joined_names all = {""};
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(text, names[i]) == 0)
            return i;
        join_name(&all, names[i]);
    }
    const char *guess = nearest(text, names, count);
    if (guess)
        usage_error("unknown %s '%s'; did you mean %s?", what, text, guess);
    usage_error("unknown %s '%s'; choose from %s", what, text, all.text);
}

size_t parse_listed(const char *what, const char *text, name_list list)
{
    const char *names[MAX_CHOICES];
    size_t count = 0;
    while (count < MAX_CHOICES && (names[count] = list(count)))
        count++;
    return parse_choice(what, text, names, count);
}
