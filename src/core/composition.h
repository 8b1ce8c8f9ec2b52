/* Correcting a score for the composition of what was aligned.
 *
 * The tabulated statistics hold for the usual frequencies of letters. Two sequences that are rich
 * in the same few score far higher by chance. Their bias shows in the ungapped lambda, the root of
 * sum over a, b of  p(a) q(b) exp(lambda s(a, b)) = 1, which falls below its usual value.
 * docs/scoring.md has the rule and how it was tested. */
#ifndef CORE_COMPOSITION_H
#define CORE_COMPOSITION_H

#include "core/columns.h"

/* For the scheme's scores and the usual frequencies; 0 if there is no root. */
double ungapped_lambda(const adiag_scoring *scoring);

/* What an alignment's score, in the scheme's units, counts as in statistics. It is never more. An
 * alignment with no spans is judged by its whole sequences alone, which can only leave it higher,
 * and the result then rises with the score. */
double corrected_score(const aligned_pair *aligned);
/* No more than that, and found without reading a letter. */
double least_corrected_score(const aligned_pair *aligned);

#endif
