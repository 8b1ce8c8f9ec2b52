#include "core/filter.h"

#include "base/numbers.h"
#include "core/composition.h"
#include "core/engine.h"

static search_size size_under(const adiag_filter *filter, size_t query_length, size_t target_length)
{
    return search_size_of(query_length, target_length, filter->database_letters,
                          filter->database_sequences);
}

static bool is_significant(const adiag_filter *filter, const aligned_pair *aligned)
{
    const adiag_scoring *scoring = aligned->scoring;
    const double limit = filter->max_evalue;
    if (aligned->alignment->score < filter->min_score)
        return false;
    if (isnan(limit))
        return true;
    const statistics *chance = &scoring->statistics;
    const search_size size = size_under(filter, aligned->query->length, aligned->target->length);
    const double score = round(aligned->alignment->score * scoring->scale);
    /* Most verdicts are known without a look at the letters. */
    return scoring->values.has_statistics && expected_hits(chance, score, &size) <= limit &&
           (corrected_expected_hits(chance, score, least_corrected_score(aligned), &size) <=
                limit ||
            corrected_expected_hits(chance, score, corrected_score(aligned), &size) <= limit);
}

bool score_passes(const adiag_scoring *scoring, const adiag_filter *filter, double score,
                  const adiag_sequence *query, const adiag_sequence *target)
{
    const adiag_alignment bare = {.score = score};
    return is_significant(filter, &(aligned_pair){scoring, &bare, query, target});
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

/* The E-value falls as the score rises, so this doubles a score until it passes, and bisects. */
static int32_t least_for_evalue(const adiag_scoring *scoring, const adiag_filter *filter,
                                size_t query_length, size_t target_length)
{
    const bool any = target_length == ANY_LENGTH;
    if (any && filter->database_sequences == 0)
        return ANY_SCORE;
    const search_size size = size_under(filter, query_length, target_length);
    double (*const evalue)(const statistics *, double, const search_size *) =
        any ? fewest_expected_hits : expected_hits;
    int32_t fails = -1;
    int32_t passes = 64;
    for (; evalue(&scoring->statistics, passes, &size) > filter->max_evalue; passes *= 2) {
        if (passes > SCHEME_MAX_SCORE / 2)
            return passes;
        fails = passes;
    }
    while (passes - fails > 1) {
        const int32_t middle = fails + (passes - fails) / 2;
        if (evalue(&scoring->statistics, middle, &size) > filter->max_evalue)
            fails = middle;
        else
            passes = middle;
    }
    return passes ? passes : ANY_SCORE;
}

int32_t least_passing_score(const adiag_scoring *scoring, const adiag_filter *filter,
                            size_t query_length, size_t target_length)
{
    int32_t least = ANY_SCORE;
    /* The margin is for the rounding of a score with decimals. */
    const double by_score = ceil(filter->min_score * scoring->scale - 1e-3);
    if (by_score > -SCHEME_MAX_SCORE)
        least = (int32_t)fmin(by_score, SCHEME_MAX_SCORE);
    if (isnan(filter->max_evalue))
        return least;
    const int32_t by_evalue = least_for_evalue(scoring, filter, query_length, target_length);
    return MAX(least, by_evalue);
}
