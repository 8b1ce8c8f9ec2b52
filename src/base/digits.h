/* Numbers as decimal text, faster than printf writes them. Each function writes no terminator and
 * returns the end of what it wrote. */
#ifndef BASE_DIGITS_H
#define BASE_DIGITS_H

#include <antidiag/results.h>

static inline char *put_char(char *out, char character)
{
    *out = character;
    return out + 1;
}

static inline char *put_count(char *out, uint64_t count)
{
    char *end = out + 1;
    for (uint64_t rest = count; rest >= 10; rest /= 10)
        end++;
    for (char *digit = end; digit > out; count /= 10)
        *--digit = (char)('0' + count % 10);
    return end;
}

static inline char *put_hundredths(char *out, uint64_t hundredths)
{
    out = put_char(put_count(out, hundredths / 100), '.');
    out = put_char(out, (char)('0' + hundredths / 10 % 10));
    return put_char(out, (char)('0' + hundredths % 10));
}

/* With no more decimals than it has. */
char *put_score(char *out, double score);
/* With two decimals; 0.00 of nothing. */
char *put_percent(char *out, adiag_fraction share);
uint64_t percent_hundredths(adiag_fraction share);

char *put_evalue(char *out, double evalue);
char *put_bit_score(char *out, double bits);

#endif
