#include "core/composition.h"

/* Robinson and Robinson (1991), in the order of the codes. */
static const double usual_frequencies[AMINO_ACIDS] = {
    0.07805, 0.05129, 0.04487, 0.05364, 0.01925, 0.04264, 0.06295, 0.07377, 0.02199, 0.05142,
    0.09019, 0.05744, 0.02243, 0.03856, 0.05203, 0.07120, 0.05841, 0.01330, 0.03216, 0.06441};

/* Letters of the usual composition that join each count, so that a short peptide is not biased by
 * chance. */
static const double pseudocounts = 50;
/* Most real pairs have a lambda above this share of the usual one. */
static const double ordinary_ratio = 0.9;
/* An identity of simple sequence is still a hit: a score keeps this share at least, if it earns so
 * much for each letter of the shorter sequence, and else less by the square. */
static const double kept_share = 0.3;
static const double dense_score = 2;

enum { MOST_SCORES = 64, BISECTIONS = 32 }; /* a built-in matrix spans at most 31 scores */

/* The chance of each score, from the scheme's lowest up. */
typedef struct score_chances {
    double of[MOST_SCORES];
    int32_t lowest, count;
} score_chances;

static score_chances chances_of(const scoring_scheme *scheme, const double *query,
                                const double *target)
{
    score_chances chances = {.lowest = scheme->lowest,
                             .count = scheme->highest - scheme->lowest + 1};
    for (int row = 0; row < AMINO_ACIDS; row++)
        for (int column = 0; column < AMINO_ACIDS; column++)
            chances.of[scheme->table[row][column] - scheme->lowest] += query[row] * target[column];
    return chances;
}

/* The sum is below 1 between 0 and the root. By Horner's rule, in x = exp(lambda). */
static bool is_below_root(const score_chances *chances, double x)
{
    double sum = 0;
    double one = 1; /* times x to the power of -lowest, as the sum is */
    for (int32_t index = chances->count; index-- > 0;) {
        sum = sum * x + chances->of[index];
        one *= index + chances->lowest < 0 ? x : 1;
    }
    return sum <= one;
}

/* 0 if the mean score is not negative, and there is no root. */
static double lambda_of(const score_chances *chances)
{
    double low = 1;
    double high = 2;
    for (int step = 0; step < BISECTIONS; step++) {
        const double middle = (low + high) / 2;
        *(is_below_root(chances, middle) ? &low : &high) = middle;
    }
    return log(low);
}

double usual_lambda(const scoring_scheme *scheme)
{
    const score_chances chances = chances_of(scheme, usual_frequencies, usual_frequencies);
    return lambda_of(&chances);
}

static void find_frequencies(const alphabet *letters, const adiag_sequence *sequence,
                             double *frequencies)
{
    uint32_t counts[SCHEME_CODES] = {0};
    for (size_t at = 0; at < sequence->length; at++)
        counts[letters->code[(uint8_t)sequence->letters[at]] % SCHEME_CODES]++;
    double total = pseudocounts;
    for (int code = 0; code < AMINO_ACIDS; code++)
        total += counts[code];
    for (int code = 0; code < AMINO_ACIDS; code++)
        frequencies[code] = (counts[code] + pseudocounts * usual_frequencies[code]) / total;
}

double corrected_score(const adiag_scoring *scoring, double score, const adiag_sequence *query,
                       const adiag_sequence *target)
{
    if (scoring->usual_lambda == 0 || score <= 0)
        return score;
    double frequencies[2][AMINO_ACIDS];
    find_frequencies(&scoring->alphabet, query, frequencies[0]);
    find_frequencies(&scoring->alphabet, target, frequencies[1]);
    const score_chances chances = chances_of(&scoring->scheme, frequencies[0], frequencies[1]);
    const double ordinary = ordinary_ratio * scoring->usual_lambda;
    if (is_below_root(&chances, exp(ordinary)))
        return score;
    /* With gaps, lambda falls faster than without: the gaps get cheaper along with the scores. */
    const double ratio = fmin(lambda_of(&chances) / ordinary, 1);
    const double shorter = fmax(fmin((double)query->length, (double)target->length), 1);
    const double density = fmin(score / shorter / dense_score, 1);
    return score * fmax(ratio * ratio * ratio * ratio, kept_share * density * density);
}
