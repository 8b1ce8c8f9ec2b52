/* One number, as people write it in a table. */
#include "base/numbers.h"
#include "io/arrays/table.h"

#include <float.h>
#include <stdlib.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold any 64-bit integer");

enum { MAX_LENGTH = 1200 }; /* enough for any double written out in full */

static size_t count_digits(const char *at, const char *end)
{
    const char *start = at;
    while (at < end && *at >= '0' && *at <= '9')
        at++;
    return (size_t)(at - start);
}

static const char *skip_sign(const char *at, const char *end, bool *negative)
{
    static const char typeset_minus[] = "\xe2\x88\x92";
    const size_t typeset = sizeof typeset_minus - 1;
    *negative = true;
    if ((size_t)(end - at) >= typeset && memcmp(at, typeset_minus, typeset) == 0)
        return at + typeset;
    *negative = at < end && *at == '-';
    return at < end && (*at == '-' || *at == '+') ? at + 1 : at;
}

static bool parse_word(const char *at, size_t length, numeral *number)
{
    static const struct {
        const char *word;
        double value;
    } words[] = {{"nan", NAN},  {"na", NAN},       {"n/a", NAN},
                 {"#n/a", NAN}, {"inf", INFINITY}, {"infinity", INFINITY}};
    for (size_t k = 0; k < COUNT_OF(words); k++) {
        if (strlen(words[k].word) == length && strncasecmp(at, words[k].word, length) == 0) {
            number->value = words[k].value;
            return true;
        }
    }
    return false;
}

/* False past 64 bits. */
static bool parse_integer(const char *digits, size_t count, numeral *number)
{
    uint64_t exact = 0;
    for (size_t k = 0; k < count; k++)
        if (__builtin_mul_overflow(exact, 10, &exact) ||
            __builtin_add_overflow(exact, digits[k] - '0', &exact))
            return false;
    number->value = (double)exact;
    if (exact >> DBL_MANT_DIG)
        number->residue = (int16_t)((long double)exact - number->value);
    return true;
}

/* `whole` digits open the text. strtod alone would take signs, words and hexadecimal too. */
static bool parse_decimal(const char *start, size_t whole, const char *end, numeral *number)
{
    char copy[MAX_LENGTH + 1];
    const size_t length = (size_t)(end - start);
    if (length > MAX_LENGTH)
        return false;
    memcpy(copy, start, length);
    copy[length] = '\0';

    if (copy[whole] == '.' || copy[whole] == ',') {
        const size_t fraction = count_digits(start + whole + 1, end);
        const bool grouped = whole <= 3 && copy[0] != '0' && fraction == 3 && length == whole + 4;
        number->mark = copy[whole] == '.' ? MARK_POINT : grouped ? MARK_UNSURE_COMMA : MARK_COMMA;
        if (copy[whole] == ',' && (whole == 0 || fraction == 0))
            return false;
        copy[whole] = '.';
    }
    char *stop = copy + strspn(copy, "0123456789.");
    if (stop == copy || (*stop && !strchr("eEdD", *stop)))
        return false;
    *stop = *stop ? 'e' : '\0'; /* Fortran writes D */
    number->value = strtod(copy, &stop);
    number->too_large = isinf(number->value);
    return stop == copy + length;
}

bool numeral_parse(const char *text, size_t length, numeral *number)
{
    *number = (numeral){.value = NAN};
    if (length == 0)
        return true;
    bool negative;
    const char *end = text + length, *start = skip_sign(text, end, &negative);
    const size_t whole = count_digits(start, end), rest = (size_t)(end - start);
    if (!(whole > 0 && whole == rest && parse_integer(start, whole, number)) &&
        !parse_decimal(start, whole, end, number) && !parse_word(start, rest, number))
        return false;
    if (negative) {
        number->value = -number->value;
        number->residue = (int16_t)-number->residue;
    }
    return true;
}

numeral_text numeral_format(long double value, bool single)
{
    numeral_text text;
    const bool exact_integer =
        fabsl(value) < (single ? 0x1p24L : 0x1p64L) && value == truncl(value);
    if (exact_integer) {
        snprintf(text.digits, sizeof text.digits, "%.0Lf", value + 0); /* no -0 */
        return text;
    }
    /* Any decimal of up to FLT_DIG or DBL_DIG digits comes back as it was, less trailing zeros. */
    for (int digits = single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text.digits, sizeof text.digits, "%.*g", digits, (double)value);
        if ((single ? strtof(text.digits, NULL) : strtod(text.digits, NULL)) == value)
            break;
    }
    return text;
}
