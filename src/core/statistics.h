/* Bit scores and E-values of local alignments, as blastp and blastn compute them. A glocal
 * alignment scores no more than the best local one within it, so for it they err on the safe side.
 */
#ifndef CORE_STATISTICS_H
#define CORE_STATISTICS_H

#include "core/scheme.h"

/* The Karlin-Altschul parameters that NCBI tabulates for a scheme, in karlin.c. */
typedef struct karlin {
    double lambda, k;
    /* A chance alignment of score y is about a * y + b letters long. Only DNA's b is tabulated. */
    double a, b;
    /* For matrices: how fast that length's variance, and the two sequences' covariance, grow. */
    double alpha, sigma;
} karlin;

typedef struct statistics {
    const karlin *values;
    const karlin *ungapped; /* for a matrix; else NULL */
    int32_t first_gap;      /* the cost of a gap of one letter */
    int32_t unit;           /* the scheme's scores are the tabulated ones times this */
    bool even;              /* the parameters hold for even scores only */
} statistics;

/* Both are false for a scheme that is not tabulated. */
bool statistics_for_matrix(const char *name, const scoring_scheme *scheme, statistics *found);
bool statistics_for_dna(const scoring_scheme *scheme, statistics *found);

/* Lengths in letters, and the number of targets in the database. */
typedef struct search_size {
    double query, target, database, targets;
} search_size;

/* A database of no sequences means the target alone. */
static inline search_size search_size_of(size_t query, size_t target, uint64_t letters,
                                         uint64_t sequences)
{
    return (search_size){(double)query, (double)target, (double)(sequences ? letters : target),
                         sequences ? (double)sequences : 1};
}

/* Scores are the scheme's. */
double bit_score(const statistics *self, double score);
/* Of a score that counts as `corrected`, or as 0 if that is negative. The alignment still takes the
 * letters that its real score needs. */
double expected_hits(const statistics *self, double score, double corrected,
                     const search_size *size);
/* No more than expected_hits gives for a target of any length. */
double fewest_expected_hits(const statistics *self, double score, const search_size *size);

#endif
