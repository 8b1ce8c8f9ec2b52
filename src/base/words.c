#include "base/words.h"

#include "base/numbers.h"

#include <ctype.h>
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_WORD = 32 };

/* glibc keeps this one for good, and allocates nothing for it. */
static locale_t plain_locale(void)
{
    return newlocale(LC_ALL_MASK, "C", NULL);
}

/* Reads a finite decimal number in any locale, and returns what follows it, or NULL. A long double
 * holds every 64-bit integer. */
static const char *scan_number(const char *text, long double *number)
{
    char *rest;
    *number = strtold_l(text, &rest, plain_locale());
    const size_t length = (size_t)(rest - text);
    const bool decimal = length > 0 && strspn(text, "0123456789+-.eE") >= length;
    return decimal && fabsl(*number) < 1e300L ? rest : NULL;
}

adiag_status read_number(const char *option, const char *text, double *number, adiag_error *error)
{
    long double wide;
    const char *rest = scan_number(text, &wide);
    if (!rest || *rest)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "%s needs a number, not '%s'", option, text);
    *number = strtod_l(text, NULL, plain_locale()); /* rounded once */
    return ADIAG_OK;
}

adiag_status read_count(const char *option, const char *text, uint64_t lowest, uint64_t highest,
                        uint64_t *count, adiag_error *error)
{
    long double number;
    const char *rest = scan_number(text, &number);
    if (!rest || *rest || number != floorl(number) || number < lowest || number > highest)
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", option,
                    lowest, highest, text);
    *count = (uint64_t)number;
    return ADIAG_OK;
}

adiag_status read_size(const char *option, const char *text, size_t *size, adiag_error *error)
{
    static const char units[] = "KMGT";
    long double bytes;
    const char *rest = scan_number(text, &bytes);
    rest = rest && *rest == ' ' ? rest + 1 : rest;
    const char *unit = rest && *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit) {
        bytes = ldexpl(bytes, 10 * (int)(unit - units + 1));
        rest += toupper((unsigned char)rest[1]) == 'I' ? 2 : 1;
    }
    if (!rest || (*rest && strcasecmp(rest, "B") != 0) || bytes < 1 || bytes > SIZE_MAX / 2)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "%s needs a size such as 512M or 8G, not '%s'",
                    option, text);
    *size = (size_t)bytes;
    return ADIAG_OK;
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

word_list list_words(name_list list)
{
    word_list all = {.count = 0};
    while (all.count < COUNT_OF(all.at) && (all.at[all.count] = list(all.count)))
        all.count++;
    return all;
}

joined_words join_words(const char *const *words, size_t count)
{
    joined_words all = {""};
    for (size_t i = 0; i < count; i++) {
        const size_t used = strlen(all.text);
        (void)snprintf(all.text + used, sizeof(all.text) - used, "%s%s", i ? ", " : "", words[i]);
    }
    return all;
}

size_t find_word(const char *text, const char *const *words, size_t count)
{
    size_t index = 0;
    while (index < count && (!words[index] || strcasecmp(text, words[index]) != 0))
        index++;
    return index;
}

adiag_status read_word(const char *what, const char *text, const char *const *words, size_t count,
                       size_t *index, adiag_error *error)
{
    *index = find_word(text, words, count);
    if (*index < count)
        return ADIAG_OK;
    const char *guess = nearest(text, words, count);
    if (guess)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "unknown %s '%s'; did you mean %s?", what, text,
                    guess);
    return FAIL(error, ADIAG_ERROR_ARGUMENT, "unknown %s '%.100s'; choose from %.300s", what, text,
                join_words(words, count).text);
}

adiag_status read_device(const char *text, device_choice *device, adiag_error *error)
{
    static const char *const names[] = {
        [ADIAG_DEVICE_AUTO] = "auto", [ADIAG_DEVICE_CPU] = "cpu", [ADIAG_DEVICE_GPU] = "gpu"};
    const bool numbered = strncasecmp(text, "gpu:", 4) == 0;
    size_t kind = 0;
    TRY(read_word("device", numbered ? "gpu" : text, names, COUNT_OF(names), &kind, error));
    *device = (device_choice){.kind = (adiag_device)kind};
    for (const char *next = numbered ? text + 3 : ""; *next;) {
        const size_t digits = strspn(++next, "0123456789");
        if (digits == 0 || digits > 4 || (next[digits] && next[digits] != ',') ||
            device->gpu_count == MOST_NAMED_GPUS)
            return FAIL(error, ADIAG_ERROR_ARGUMENT,
                        "--device needs up to %d GPU numbers, as in gpu:0,1, not '%s'",
                        MOST_NAMED_GPUS, text);
        device->gpus[device->gpu_count++] = (int)strtol(next, NULL, 10);
        next += digits;
    }
    return ADIAG_OK;
}

bool says_circular(const char *description, const char *end)
{
    static const char *const marks[] = {" circular=true", " circular=True", "[topology=circular]"};
    const size_t size = (size_t)(end - description);
    if (!memmem(description, size, "circular", strlen("circular"))) /* one look for most headers */
        return false;
    for (size_t at = 0; at < COUNT_OF(marks); at++)
        if (memmem(description, size, marks[at], strlen(marks[at])))
            return true;
    return false;
}
