/* Whether an alignment is good enough to report. */
#ifndef CORE_FILTER_H
#define CORE_FILTER_H

#include "core/scoring.h"

/* `filter` has every field of this release. */
bool filter_passes(const adiag_scoring *scoring, const adiag_filter *filter,
                   const adiag_alignment *alignment, const adiag_sequence *query,
                   const adiag_sequence *target);

#endif
