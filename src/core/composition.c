/* Correcting a score for the composition of what was aligned.
 *
 * The tabulated statistics hold for the usual frequencies of letters. Two sequences that are rich
 * in the same few score far higher by chance. Their bias shows in the ungapped lambda, the root of
 * sum over a, b of  p(a) q(b) exp(lambda s(a, b)) = 1, which falls below its usual value.
 * docs/scoring.md has the rule and how it was tested. */
#include "core/filter.h"

#include "base/numbers.h"

typedef struct bias_rule {
    int letters;               /* the first codes; the others are not counted */
    double usual[AMINO_ACIDS]; /* their frequencies */
    /* Letters of the usual composition that join each count, so that a short sequence is not biased
     * by chance. */
    double pseudocounts;
    /* Most real pairs have a lambda above this share of the usual one. */
    double ordinary_whole, ordinary_stretch;
    /* With gaps, lambda falls faster than without: the gaps get cheaper along with the scores. */
    double power;
} bias_rule;

static const bias_rule for_dna = {DNA_N, {0.25, 0.25, 0.25, 0.25}, 20, 0.9, 0.9, 2};
/* The frequencies are those of Robinson and Robinson (1991). */
static const bias_rule for_protein = {.letters = AMINO_ACIDS,
                                      .usual = {0.07805, 0.05129, 0.04487, 0.05364, 0.01925,
                                                0.04264, 0.06295, 0.07377, 0.02199, 0.05142,
                                                0.09019, 0.05744, 0.02243, 0.03856, 0.05203,
                                                0.07120, 0.05841, 0.01330, 0.03216, 0.06441},
                                      .pseudocounts = 50,
                                      .ordinary_whole = 0.9,
                                      .ordinary_stretch = 0.85,
                                      .power = 4};

/* An identity of simple sequence is still a hit: a score keeps this share at least, if it earns so
 * much for each letter of the shorter sequence, and else less by the square. */
static const double kept_share = 0.3;
static const double dense_protein_score = 2; /* for DNA, that of a match */

enum { MOST_SCORES = 64, BISECTIONS = 32 }; /* a built-in matrix spans at most 31 scores */
/* Of more letters than these pieces hold, only they are counted, evenly spaced. */
enum { PIECES = 32, PIECE_LETTERS = 64 };

static const bias_rule *rule_of(const adiag_scoring *scoring)
{
    return scoring->alphabet.kind == ADIAG_ALPHABET_DNA ? &for_dna : &for_protein;
}

/* A wildcard matches more often by chance, which is a bias like any other. */
static int counted_codes(const adiag_scoring *scoring)
{
    return scoring->values.wildcards ? DNA_CODES : rule_of(scoring)->letters;
}

/* The chance of each score, from the lowest up, in the units of the statistics. */
typedef struct score_chances {
    double of[MOST_SCORES];
    int32_t lowest, count;
} score_chances;

static score_chances chances_of(const adiag_scoring *scoring, const double *query,
                                const double *target)
{
    const scoring_scheme *scheme = &scoring->scheme;
    const int32_t unit = scoring->statistics.unit;
    score_chances chances = {.lowest = scheme->lowest / unit,
                             .count = (scheme->highest - scheme->lowest) / unit + 1};
    const int letters = counted_codes(scoring);
    for (int row = 0; row < letters; row++)
        for (int column = 0; column < letters; column++) {
            const int32_t above = scheme->table[row][column] - scheme->lowest;
            chances.of[unit == 1 ? above : above / unit] += query[row] * target[column];
        }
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
    double high = DNA_N; /* one pair of letters in so many matches, and scores 1 at least */
    for (int step = 0; step < BISECTIONS; step++) {
        const double middle = (low + high) / 2;
        *(is_below_root(chances, middle) ? &low : &high) = middle;
    }
    return log(low);
}

double ungapped_lambda(const adiag_scoring *scoring)
{
    const bias_rule *rule = rule_of(scoring);
    double low = 0;
    double high = 10.0 / MAX(scoring->scheme.highest, 1); /* no pair is as rare as exp(-10) */
    for (int step = 0; scoring->scheme.highest > 0 && step < BISECTIONS; step++) {
        const double middle = (low + high) / 2;
        double sum = 0;
        for (int row = 0; row < rule->letters; row++)
            for (int column = 0; column < rule->letters; column++)
                sum += rule->usual[row] * rule->usual[column] *
                       exp(middle * scoring->scheme.table[row][column]);
        *(sum < 1 ? &low : &high) = middle;
    }
    return low;
}

static void find_frequencies(const adiag_scoring *scoring, slice part, double *frequencies)
{
    const bias_rule *rule = rule_of(scoring);
    const uint8_t *code = part.reverse ? scoring->alphabet.complement : scoring->alphabet.code;
    uint32_t counts[SCHEME_CODES] = {0};
    const size_t step = MAX(part.length / PIECES, PIECE_LETTERS);
    for (size_t piece = 0; piece < part.length; piece += step)
        for (size_t at = piece; at < MIN(piece + PIECE_LETTERS, part.length); at++)
            counts[code[slice_letter(part, at)] % SCHEME_CODES]++;
    if (rule == &for_dna)
        counts[DNA_N] = 0;
    double total = rule->pseudocounts;
    for (int letter = 0; letter < counted_codes(scoring); letter++)
        total += counts[letter];
    for (int letter = 0; letter < counted_codes(scoring); letter++)
        frequencies[letter] = (counts[letter] + rule->pseudocounts * rule->usual[letter]) / total;
}

/* The share of a score that is left by the letters of the whole sequences, or of the spans. */
static double share_left(const adiag_scoring *scoring, slice rows, slice columns, bool whole)
{
    const bias_rule *rule = rule_of(scoring);
    double query[AMINO_ACIDS], target[AMINO_ACIDS];
    find_frequencies(scoring, rows, query);
    find_frequencies(scoring, columns, target);
    /* A bare score has no strand, so the two count together. */
    for (int base = 0; whole && rule == &for_dna && base < DNA_N / 2; base++)
        query[base] = query[DNA_N - 1 - base] = (query[base] + query[DNA_N - 1 - base]) / 2;
    const score_chances chances = chances_of(scoring, query, target);
    const double ordinary = (whole ? rule->ordinary_whole : rule->ordinary_stretch) *
                            scoring->lambda * scoring->statistics.unit;
    return is_below_root(&chances, exp(ordinary))
               ? 1
               : pow(fmin(lambda_of(&chances) / ordinary, 1), rule->power);
}

double least_corrected_score(const aligned_pair *aligned)
{
    const adiag_scoring *scoring = aligned->scoring;
    const double score = known_score(aligned);
    if (!scoring->corrects_composition || score <= 0)
        return score;
    const double shorter =
        (double)MAX(MIN(whole_side(aligned, true).length, whole_side(aligned, false).length), 1);
    const double dense =
        rule_of(scoring) == &for_dna ? scoring->scheme.highest : dense_protein_score;
    const double density = fmin(score / shorter / dense, 1);
    return score * kept_share * density * density;
}

double corrected_score(const aligned_pair *aligned)
{
    const double score = known_score(aligned);
    const double least = least_corrected_score(aligned);
    if (least == score)
        return score;
    /* Spans of no letters have the usual composition. */
    const double share = fmin(
        share_left(aligned->scoring, whole_side(aligned, true), whole_side(aligned, false), true),
        share_left(aligned->scoring, aligned_query(aligned->alignment, aligned->query),
                   aligned_target(aligned->alignment, aligned->target), false));
    return fmax(score * share, least);
}
