/* Chance alone gives k * area * exp(-lambda * score) alignments of at least a score. The area is
 * less than the matrix, since an alignment cannot start too near a sequence's end. */
#include "core/statistics.h"

double bit_score(const statistics *self, double score)
{
    return (self->values->lambda * score / self->unit - log(self->values->k)) / M_LN2;
}

/* The edge correction of blastn: every sequence counts as shorter by the length of the best chance
 * alignment. That depends on the area that is left, so this finds the longest whole length that the
 * area bears out, and that leaves room for one hit. */
static double area_less_edges(const karlin *values, const search_size *size)
{
    double fits = 0;
    double too_long = size->query;
    while (too_long - fits > 1) {
        const double edge = floor((fits + too_long) / 2);
        const double starts =
            values->k * (size->query - edge) * (size->database - size->targets * edge);
        if (starts > fmax(size->query, size->database) &&
            edge <= values->a * log(starts) / values->lambda + values->b)
            fits = edge;
        else
            too_long = edge;
    }
    return (size->query - fits) * (size->database - size->targets * fits);
}

static double normal_below(double deviations)
{
    return erfc(-deviations / M_SQRT2) / 2;
}

/* The mean of a normal variable whose negative values count as 0. */
static double mean_above_zero(double mean, double spread)
{
    const double z = mean / spread;
    return mean * normal_below(z) + spread * exp(-z * z / 2) / sqrt(2 * M_PI);
}

/* The letters that a chance alignment of some score takes, as a normal variable. */
typedef struct needed_length {
    double mean, spread;
    double covariance; /* between the two sequences */
} needed_length;

static needed_length length_for_score(const statistics *self, double score)
{
    const karlin *with = self->values;
    const karlin *without = self->ungapped;
    const double gaps = 2.0 * self->first_gap;
    return (needed_length){with->a * score + gaps * (without->a - with->a),
                           sqrt(fmax(with->alpha * score + gaps * (without->alpha - with->alpha),
                                     2 * with->alpha / with->lambda)),
                           fmax(with->sigma * score + gaps * (without->alpha - with->sigma),
                                2 * with->sigma / with->lambda)};
}

/* The finite-size correction of blastp, by Spouge and colleagues: each sequence is shorter by the
 * length that this score needs, and the pair's mean area stands for the database's in proportion.
 */
static double area_for_score(const statistics *self, double score, const search_size *size)
{
    const needed_length length = length_for_score(self, score);
    const double spread = length.spread;
    const double rows = size->query - length.mean;
    const double columns = size->target - length.mean;
    const double area =
        mean_above_zero(rows, spread) * mean_above_zero(columns, spread) +
        length.covariance * normal_below(rows / spread) * normal_below(columns / spread);
    return area * size->database / fmax(size->target, 1);
}

double expected_hits(const statistics *self, double score, double corrected,
                     const search_size *size)
{
    if (self->ungapped)
        return self->values->k * area_for_score(self, fmax(score, 0), size) *
               exp(-self->values->lambda * fmax(corrected, 0));
    const double counted = fmax(self->even ? 2 * floor(corrected / 2) : corrected, 0) / self->unit;
    return self->values->k * area_less_edges(self->values, size) *
           exp(-self->values->lambda * counted);
}

/* The columns that a target keeps are convex in its length, so they are at least that length times
 * the slope of any tangent that passes above the origin. Sampford's (1953) bound on Mills' ratio
 * gives nearly the steepest. */
double fewest_expected_hits(const statistics *self, double score, const search_size *size)
{
    if (!self->ungapped)
        return expected_hits(self, score, score, size);
    const needed_length length = length_for_score(self, score);
    const double deviations = length.mean / length.spread;
    const double kept = normal_below((hypot(deviations, 2) - 3 * deviations) / 2);
    const double area =
        mean_above_zero(size->query - length.mean, length.spread) * kept * size->database;
    return self->values->k * area * exp(-self->values->lambda * score);
}
