/* The Karlin-Altschul parameters that NCBI tabulates for each scheme, for E-values. */
#ifndef CORE_KARLIN_H
#define CORE_KARLIN_H

#include <stdint.h>

typedef struct karlin {
    double lambda, k;
    /* A chance alignment of score y is about a * y + b letters long. Only DNA's b is tabulated. */
    double a, b;
    /* For matrices: how fast that length's variance, and the two sequences' covariance, grow. */
    double alpha, sigma;
} karlin;

/* `scores` is a matrix's name, or such as "+2/-3". NULL for a scheme that is not tabulated. Without
 * gaps, a matrix has only a and alpha. */
const karlin *karlin_gapped(const char *scores, int32_t open, int32_t extend);
const karlin *karlin_ungapped(const char *scores, int32_t open, int32_t extend);

#endif
