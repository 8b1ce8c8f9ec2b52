#include "cli/option_values.h"

#include "base/numbers.h"
#include "cli/messages.h"
#include "io/arrays/table.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

double parse_number(const char *option, const char *text)
{
    double number = 0;
    adiag_error error;
    end_on_mistake(read_number(option, text, &number, &error), &error);
    return number;
}

uint64_t parse_count(const char *option, const char *text, uint64_t lowest, uint64_t highest)
{
    uint64_t count = 0;
    adiag_error error;
    end_on_mistake(read_count(option, text, lowest, highest, &count, &error), &error);
    return count;
}

void take_switch(const char *option, const char *text, void *field)
{
    (void)option, (void)text;
    *(bool *)field = true;
}

void take_text(const char *option, const char *text, void *field)
{
    (void)option;
    *(const char **)field = text;
}

void take_positive(const char *option, const char *text, void *field)
{
    *(uint64_t *)field = parse_count(option, text, 1, UINT64_MAX);
}

void take_size(const char *option, const char *text, void *field)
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
    *(size_t *)field = (size_t)bytes;
}

void take_decimal_mark(const char *option, const char *text, void *field)
{
    (void)option;
    static const char *const marks[] = {
        [DECIMAL_AUTO] = "auto", [DECIMAL_POINT] = "point", [DECIMAL_COMMA] = "comma"};
    *(decimal_mark *)field =
        (decimal_mark)parse_choice("decimal mark", text, marks, COUNT_OF(marks));
}

size_t parse_choice(const char *what, const char *text, const char *const *names, size_t count)
{
    size_t index = 0;
    adiag_error error;
    end_on_mistake(read_word(what, text, names, count, &index, &error), &error);
    return index;
}

size_t parse_listed(const char *what, const char *text, name_list list)
{
    const word_list names = list_words(list);
    return parse_choice(what, text, names.at, names.count);
}
