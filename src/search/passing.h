/* Aligning under a filter. Where few pairs reach its score, all are scored first and only those few
 * are traced. Rows go through in slices, so that the CIGARs of those that fail are never all held.
 */
#ifndef SEARCH_PASSING_H
#define SEARCH_PASSING_H

#include "runtime/call.h"

/* A producer: the best alignment of each pair, in the batch's order, if it passes. */
adiag_status align_passing(const call *self, adiag_results *results, adiag_error *error);

/* Traces rows whose scores have passed, and appends those whose columns pass too. */
adiag_status trace_passing(const call *self, const adiag_results *scored, double share,
                           adiag_results *results, adiag_error *error);

#endif
