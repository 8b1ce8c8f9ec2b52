#include "hits/hit_axis.h"

/* Queries of nearly one length then have the same windows in a target, and share their codes. */
enum { SPAN_MULTIPLE = 8 };

/* With a the highest substitution score, s letters of the axis against m others score at most
 *     s a - open - (m - s) extend    for s < m, where the other sequence must be aligned whole,
 *     m a - open - (s - m) extend    for s > m. */
static void bound_spans(hit_axis *axis, const scoring_scheme *scheme, int64_t earnings)
{
    const int64_t m = (int64_t)axis->other_length;
    const int64_t least = axis->least_score;
    int64_t shortest = DIVIDE_UP(least, MAX(scheme->highest, 1));
    if (!scheme->local)
        shortest = MIN(m, (least + scheme->open + m * scheme->extend) /
                              MAX(scheme->highest + scheme->extend, 1));
    axis->shortest = (size_t)MAX(shortest, 1);

    const int64_t spare = MAX(earnings - least - scheme->open, 0);
    const size_t longest = scheme->extend ? (size_t)(m + spare / scheme->extend) : axis->length;
    axis->longest = ROUND_UP(MAX(MIN(longest, axis->length), 1), SPAN_MULTIPLE);
}

/* The most that the other sequence can earn: m a, or for a protein, whose letters differ much in
 * what they can, half of that or so. */
static int64_t most_earnings(const call *owner, const hit_axis *axis)
{
    const adiag_scoring *scoring = owner->scoring;
    if (axis->along_query || scoring->alphabet.kind == ADIAG_ALPHABET_DNA)
        return (int64_t)axis->other_length * scoring->scheme.highest;
    int32_t best[SCHEME_CODES] = {0};
    for (int32_t code = 0; code < scoring->scheme.codes; code++)
        for (int32_t other = 0; other < scoring->scheme.codes; other++)
            best[code] = MAX(best[code], scoring->scheme.table[code][other]);
    const adiag_sequence *query = &owner->batch.queries[axis->job->query];
    int64_t sum = 0;
    for (size_t at = 0; at < query->length; at++)
        sum += best[scoring->alphabet.code[(uint8_t)query->letters[at]] % SCHEME_CODES];
    return sum;
}

hit_axis axis_of_job(const call *owner, length_memo *memo, const hit_job *work, bool reverse)
{
    const scoring_scheme *scheme = &owner->scoring->scheme;
    const adiag_sequence query = owner->batch.queries[work->query];
    const size_t first_length = owner->batch.targets[work->targets->target].length;
    hit_axis axis = {.job = work, .reverse = reverse};
    axis.along_query = divides_query(owner);
    if (axis.along_query) {
        axis.length = query.length;
        for (size_t place = 0; place < work->count; place++)
            axis.other_length =
                MAX(axis.other_length, target_slice(owner, work->targets[place].target).length);
    } else {
        axis.closed = is_circle(owner, work->targets->target);
        axis.length = first_length * (axis.closed ? 2 : 1);
        axis.other_length = query.length;
    }

    /* An alignment that uses no letter of the target is no hit, and wins every tie. */
    const int32_t without_target = scheme->local ? 0 : gap_score(scheme, (int32_t)query.length);
    const int32_t least =
        least_score_for(owner, memo, query.length, work->count == 1 ? first_length : ANY_LENGTH);
    axis.least_score = MAX(MAX(least, work->least_score), without_target + 1);
    bound_spans(&axis, scheme, most_earnings(owner, &axis));
    return axis;
}

bool take_regions(hit_axis *axis)
{
    const candidate *source = axis->job->targets;
    const target_region *first = source->regions, *end = first + source->region_count;
    if (source->region_count == 0)
        return true;
    while (!axis->along_query && first < end && first->reverse != axis->reverse)
        first++;
    while (!axis->along_query && first < end && end[-1].reverse != axis->reverse)
        end--;
    if (first == end || (axis->closed && end[-1].end > axis->length / 2))
        return first < end;
    axis->regions = first;
    axis->region_count = (size_t)(end - first);
    axis->opened_at_origin = axis->closed;
    axis->length /= axis->closed ? 2 : 1;
    axis->closed = false;
    return true;
}
