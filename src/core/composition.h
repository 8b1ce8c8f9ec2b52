/* Correcting a protein score for the composition of its two sequences.
 *
 * The tabulated statistics hold for the usual frequencies of amino acids. Two sequences that are
 * rich in the same few score far higher by chance. Their bias shows in the ungapped lambda, the
 * root of sum over a, b of  p(a) q(b) exp(lambda s(a, b)) = 1, which falls below its usual value.
 * docs/scoring.md has the rule and how it was tested. */
#ifndef CORE_COMPOSITION_H
#define CORE_COMPOSITION_H

#include "core/scoring.h"

/* For a built-in matrix of amino acids. */
double usual_lambda(const scoring_scheme *scheme);

/* What a score of the scheme counts as in this pair's statistics. It is never more, and rises with
 * the score. An ordinary pair's is the same, as is any under a scoring that makes no correction. */
double corrected_score(const adiag_scoring *scoring, double score, const adiag_sequence *query,
                       const adiag_sequence *target);

#endif
