#include "base/digits.h"

#include <math.h>

char *put_score(char *out, double score)
{
    const uint64_t hundredths = (uint64_t)(fabs(score) * 100 + 0.5);
    if (score < 0)
        *out++ = '-';
    if (hundredths % 100 == 0)
        return put_count(out, hundredths / 100);
    return put_hundredths(out, hundredths) - (hundredths % 10 == 0);
}
