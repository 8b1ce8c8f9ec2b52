#include "core/filter.h"

#include "base/numbers.h"
#include "core/recurrence.h"

/* A scoring without E-values is judged by the formula for alignments without gaps, with this K. */
static const double usual_k = 0.3;
/* The gap costs of the default for DNA, times its lambda. */
static const double dear_open = 3.1, dear_extend = 1.2;

/* The edge correction of DNA can lower an E-value as the database grows, but never below that of a
 * query of one letter. */
static search_size size_under(const adiag_scoring *scoring, const adiag_filter *filter,
                              size_t query_length, size_t target_length)
{
    const bool corrects_edges = scoring->values.has_statistics && !scoring->statistics.ungapped;
    return search_size_of(filter->database_grows && corrects_edges ? 1 : query_length,
                          target_length, counted_letters(scoring, filter->database_letters),
                          filter->database_sequences);
}

static double chance_hits(const adiag_scoring *scoring, double score, double corrected,
                          const search_size *size)
{
    if (scoring->values.has_statistics)
        return expected_hits(&scoring->statistics, score, corrected, size);
    return usual_k * size->query * size->database * exp(-scoring->lambda * score);
}

static int32_t lowest_identity_score(const scoring_scheme *scheme)
{
    int32_t lowest = scheme->highest;
    for (int32_t code = 0; code < MIN(scheme->identities, AMINO_ACIDS); code++)
        lowest = MIN(lowest, scheme->table[code][code]);
    return lowest;
}

/* The best stretch of an alignment, with gaps that cost no less than those of the default for DNA.
 * Under cheaper ones, chance strings short matches together without end. */
static double score_under_dear_gaps(const aligned_pair *aligned)
{
    const adiag_scoring *scoring = aligned->scoring;
    const double open = fmax(scoring->scheme.open, dear_open / scoring->lambda);
    const double extend = fmax(scoring->scheme.extend, dear_extend / scoring->lambda);
    double sum = 0, best = 0;
    column_place at = {0};
    for (size_t index = 0; index < aligned->alignment->cigar_length; index++) {
        const adiag_run run = aligned->alignment->cigar[index];
        if (is_gap(run.op))
            sum = fmax(sum - open - extend * run.length, 0);
        for (size_t step = 0; !is_gap(run.op) && step < run.length; step++) {
            sum = fmax(sum + column_score(aligned, place_after(at, run.op, step)), 0);
            best = fmax(best, sum);
        }
        at = place_after(at, run.op, run.length);
    }
    return best;
}

static bool has_cheap_gaps(const adiag_scoring *scoring)
{
    return scoring->values.alphabet == ADIAG_ALPHABET_DNA && !scoring->values.has_statistics &&
           (scoring->scheme.open + scoring->scheme.extend) * scoring->lambda <
               dear_open + dear_extend;
}

bool reads_columns_in_order(const adiag_scoring *scoring, const adiag_filter *filter)
{
    return forgives_codes(scoring, filter) ||
           (isfinite(filter->max_evalue) && has_cheap_gaps(scoring));
}

/* What speaks against chance. */
static double evidence_of(const aligned_pair *aligned)
{
    const adiag_scoring *scoring = aligned->scoring;
    const double score = known_score(aligned);
    if (!has_cheap_gaps(scoring) || aligned->alignment->cigar_length < 2)
        return score;
    return score -
           fmax(scaled(scoring, aligned->alignment->score) - score_under_dear_gaps(aligned), 0);
}

/* An unknown letter counts as an ordinary one, so that a read of N is not perfect on a few bases.
 */
static bool is_near_perfect(const adiag_filter *filter, const aligned_pair *aligned)
{
    const double score = round(aligned->alignment->score * aligned->scoring->scale);
    const scoring_scheme *scheme = &aligned->scoring->scheme;
    const int32_t lowest = lowest_identity_score(scheme);
    const double share = filter->enough_of_perfect / 100;
    const slice query = whole_side(aligned, true);
    if (share == 0 || known_score(aligned) <= 0 || score < share * lowest * query.length)
        return false;
    double perfect = 0;
    for (size_t at = 0; at < query.length; at++) {
        const uint8_t code =
            aligned->scoring->alphabet.code[slice_letter(query, at)] % SCHEME_CODES;
        perfect += MAX(scheme->table[code][code], lowest);
    }
    return 100 * score >= filter->enough_of_perfect * perfect;
}

bool is_significant(const adiag_filter *filter, const aligned_pair *aligned)
{
    const adiag_scoring *scoring = aligned->scoring;
    const double limit = filter->max_evalue;
    if (aligned->alignment->score < filter->min_score)
        return false;
    if (!isfinite(limit))
        return true;
    const search_size size = size_under(scoring, filter, whole_side(aligned, true).length,
                                        whole_side(aligned, false).length);
    const double score = evidence_of(aligned);
    /* Most verdicts are known without a look at the letters. */
    return (chance_hits(scoring, score, score, &size) <= limit &&
            (chance_hits(scoring, score, least_corrected_score(aligned), &size) <= limit ||
             chance_hits(scoring, score, corrected_score(aligned), &size) <= limit)) ||
           is_near_perfect(filter, aligned);
}

chance_terms chance_terms_of(const adiag_filter *filter, const aligned_pair *aligned)
{
    if (!isfinite(filter->max_evalue) || is_near_perfect(filter, aligned))
        return (chance_terms){.score = INFINITY};
    return (chance_terms){evidence_of(aligned), corrected_score(aligned),
                          whole_side(aligned, true).length, whole_side(aligned, false).length};
}

bool is_unlikely_by_chance(const adiag_scoring *scoring, const adiag_filter *filter,
                           chance_terms terms)
{
    const search_size size = size_under(scoring, filter, terms.query_length, terms.target_length);
    return isinf(terms.score) ||
           chance_hits(scoring, terms.score, terms.corrected, &size) <= filter->max_evalue;
}

bool alignment_passes(const adiag_filter *filter, const aligned_pair *aligned)
{
    const adiag_alignment *found = aligned->alignment;
    const size_t m = aligned->query->length, n = aligned->target->length;
    if (adiag_percent(adiag_query_coverage(found, m)) < filter->min_coverage ||
        adiag_percent(adiag_target_coverage(found, n)) < filter->min_target_coverage)
        return false;
    if (filter->min_identity > 0 &&
        adiag_percent(adiag_identity(found, filter->identity_of, m, n)) < filter->min_identity)
        return false;
    return is_significant(filter, aligned);
}

double edits_per_letter(const adiag_scoring *scoring, const adiag_filter *filter)
{
    /* Under wildcards some columns do not count, and against the shorter sequence no gap does. */
    if (!(filter->min_identity > 0) || scoring->values.wildcards ||
        filter->identity_of == ADIAG_IDENTITY_OF_SHORTER)
        return -1;
    return (100 - filter->min_identity) / filter->min_identity + 1e-9;
}

size_t fewest_query_letters(const adiag_scoring *scoring, const adiag_filter *filter,
                            size_t query_length)
{
    if (!(scoring->scheme.free_ends & QUERY_ENDS))
        return query_length;
    const double percent =
        fmax(fmax(filter->min_coverage, 0),
             filter->identity_of == ADIAG_IDENTITY_OF_WHOLE ? filter->min_identity : 0);
    return (size_t)fmax(ceil((double)query_length * percent / 100 - 1e-6), 0);
}

/* With p the identity, l letters hold at least p l matches, and each match pays for its edits.
 * An unknown column takes a query letter that is not covered. */
static int32_t least_for_columns(const adiag_scoring *scoring, const adiag_filter *filter,
                                 double most_unknown, size_t query_length, size_t target_length)
{
    const scoring_scheme *scheme = &scoring->scheme;
    const double edits = edits_per_letter(scoring, filter);
    const double each =
        lowest_identity_score(scheme) - edits * MAX(-scheme->lowest, scheme->open + scheme->extend);
    if (edits < 0 || each <= 0 || scoring->values.alphabet != ADIAG_ALPHABET_DNA)
        return ANY_SCORE;
    const double covered =
        target_length == ANY_LENGTH ? 0 : (double)target_length * filter->min_target_coverage / 100;
    const double letters = (double)fewest_query_letters(scoring, filter, query_length);
    const double unknown = fmin(most_unknown, (double)query_length - letters);
    const double least = fmax(letters, covered) * each / (1 + edits) + unknown * scheme->lowest;
    return least > 0 ? (int32_t)fmin(least, SCHEME_MAX_SCORE) : ANY_SCORE;
}

static bool may_be_unlikely(const adiag_scoring *scoring, const adiag_filter *filter, int32_t score,
                            const search_size *size, bool any_target)
{
    return (any_target && scoring->values.has_statistics
                ? fewest_expected_hits(&scoring->statistics, score, size)
                : chance_hits(scoring, score, score, size)) <= filter->max_evalue;
}

/* The E-value falls as the score rises, so this doubles a score until it passes, and bisects. */
static int32_t least_for_evalue(const adiag_scoring *scoring, const adiag_filter *filter,
                                size_t query_length, size_t target_length)
{
    const bool any = target_length == ANY_LENGTH;
    if (!isfinite(filter->max_evalue) || (any && filter->database_sequences == 0))
        return ANY_SCORE;
    const search_size size = size_under(scoring, filter, query_length, target_length);
    int32_t fails = -1;
    int32_t passes = 64;
    for (; !may_be_unlikely(scoring, filter, passes, &size, any) && passes <= SCHEME_MAX_SCORE / 2;
         passes *= 2)
        fails = passes;
    while (passes - fails > 1) {
        const int32_t middle = fails + (passes - fails) / 2;
        *(may_be_unlikely(scoring, filter, middle, &size, any) ? &passes : &fails) = middle;
    }
    if (filter->enough_of_perfect > 0)
        passes = (int32_t)fmin(passes, fmax(filter->enough_of_perfect / 100 * (double)query_length *
                                                lowest_identity_score(&scoring->scheme),
                                            0));
    return passes ? passes : ANY_SCORE;
}

int32_t least_passing_score(const adiag_scoring *scoring, const adiag_filter *filter,
                            double most_unknown, size_t query_length, size_t target_length)
{
    /* The margin is for the rounding of a score with decimals. */
    const double by_score = ceil(filter->min_score * scoring->scale - 1e-3);
    const int32_t least =
        by_score > -SCHEME_MAX_SCORE ? (int32_t)fmin(by_score, SCHEME_MAX_SCORE) : ANY_SCORE;
    const int32_t by_evalue = least_for_evalue(scoring, filter, query_length, target_length);
    const int32_t by_columns =
        least_for_columns(scoring, filter, most_unknown, query_length, target_length);
    return MAX(least, MAX(by_evalue, by_columns));
}
