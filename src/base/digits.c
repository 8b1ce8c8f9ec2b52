#include "base/digits.h"

#include <math.h>
#include <stdio.h>

enum { NUMBER_ROOM = 32 };

char *put_score(char *out, double score)
{
    const uint64_t hundredths = (uint64_t)(fabs(score) * 100 + 0.5);
    if (score < 0)
        *out++ = '-';
    if (hundredths % 100 == 0)
        return put_count(out, hundredths / 100);
    return put_hundredths(out, hundredths) - (hundredths % 10 == 0);
}

uint64_t percent_hundredths(adiag_fraction share)
{
    const size_t part = share.part, whole = share.whole;
    if (whole == 0)
        return 0;
    const uint64_t floor = part * 10000 / whole, twice_rest = part * 10000 % whole * 2;
    if (twice_rest != whole)
        return floor + (twice_rest > whole);
    /* Halfway: round as printf does, so that a script which recomputes the figure agrees. It goes
     * by the side to which the division was rounded, which fma shows, and failing that to even. */
    const double excess = fma(100.0 * (double)part / (double)whole, 200, -(double)(2 * floor + 1));
    return floor + (excess == 0 ? floor % 2 : excess > 0);
}

char *put_percent(char *out, adiag_fraction share)
{
    return put_hundredths(out, percent_hundredths(share));
}

char *put_evalue(char *out, double evalue)
{
    return out + snprintf(out, NUMBER_ROOM, "%.3g", evalue);
}

char *put_bit_score(char *out, double bits)
{
    return out + snprintf(out, NUMBER_ROOM, "%.1f", bits);
}
