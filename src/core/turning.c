/* The rule of ADIAG_STRAND_AUTO: when a pair is turned to its reverse strand. docs/scoring.md
 * states it. Scores are the scheme's, and the lengths those of the whole sequences. */
#include "core/scoring.h"

#include "base/numbers.h"
#include "core/recurrence.h"

/* Logarithms of the odds against an unrelated pair being turned: 100,000, and for a primer 100. */
static const double long_odds = 11.5, primer_odds = 4.6;
static const double primer_share = 0.8, nearly_perfect = 0.875; /* of the perfect score */
static const double large_pair = 1e7;                           /* cells */

/* The scores of a pair are taken net of the gap that its mode forces. */
typedef struct pair_scale {
    double forced, perfect;
    double lead;  /* that chance does not give one strand over the other */
    double ratio; /* likewise */
} pair_scale;

static pair_scale scale_of(const adiag_scoring *scoring, size_t m, size_t n)
{
    const scoring_scheme *scheme = &scoring->scheme;
    const double shorter = (double)MIN(m, n), excess = (double)MAX(m, n) - shorter;
    const bool forced = m != n && !(scheme->free_ends & (m > n ? QUERY_ENDS : TARGET_ENDS));
    /* Where gaps are cheap, or a sequence must be aligned to its end, chance scores grow with the
     * length, and vary by its root. */
    const bool cheap_gaps =
        scheme->open + 10 * scheme->extend <= 5 * scheme->highest || (forced && excess > shorter);
    const bool noisy = cheap_gaps || scheme->free_ends != (QUERY_ENDS | TARGET_ENDS);
    return (pair_scale){forced ? -(scheme->open + excess * scheme->extend) : 0,
                        shorter * scheme->highest,
                        long_odds / scoring->lambda +
                            (noisy ? (scheme->highest - scheme->lowest) * sqrt(shorter) : 0),
                        cheap_gaps ? 1.5 : 2};
}

static double weak_net_score(pair_scale scale)
{
    return floor(nearly_perfect * scale.perfect - scale.lead);
}

int64_t weak_forward_score(const adiag_scoring *scoring, size_t m, size_t n)
{
    const pair_scale scale = scale_of(scoring, m, n);
    return (int64_t)(weak_net_score(scale) + scale.forced);
}

int32_t turning_score(const adiag_scoring *scoring, size_t m, size_t n, int64_t forward)
{
    const pair_scale scale = scale_of(scoring, m, n);
    const double net = (double)forward - scale.forced;
    double needed = MAX(net + scale.lead, net * scale.ratio);
    if ((double)m * (double)n >= large_pair && net <= weak_net_score(scale))
        needed = MIN(needed, nearly_perfect * scale.perfect);
    /* A primer cannot lead by that much. It is enough that only its reverse stands out. */
    const double chance = (primer_odds + log((double)MAX(m, n))) / scoring->lambda;
    const double ahead = net + scoring->scheme.highest - scoring->scheme.lowest;
    if (net < chance)
        needed = fmin(needed, fmax(fmax(chance, ahead), primer_share * scale.perfect));
    return m && n && needed <= scale.perfect ? (int32_t)ceil(needed + scale.forced) : NEVER_TURNED;
}
