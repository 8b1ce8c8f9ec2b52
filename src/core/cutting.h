/* Cutting an alignment into pieces: where its score drops, or at the origin of a circle. Each
 * piece is added to `pieces` with its own spans, CIGAR and score. */
#ifndef CORE_CUTTING_H
#define CORE_CUTTING_H

#include "core/columns.h"
#include "core/results.h"

/* An optimal local alignment runs straight through an inversion if its flanks pay for it. So its
 * columns' scores are summed from 0, a whole gap being one step. When the sum is 0 or less, or more
 * than `max_drop` below its highest value, a piece ends where the sum first had that value, and the
 * sum starts again after this step. A short inversion costs less than a gap or a noisy stretch may,
 * so `at_inversions` also cuts out a shallower valley whose letters match on the other strand. No
 * piece has a query letter that is `taken`, which may be NULL. */
adiag_status cut_at_drops(const aligned_pair *aligned, int64_t max_drop, bool at_inversions,
                          const bool *taken, adiag_results *pieces, adiag_error *error);

/* As ADIAG_CUT_AT_ORIGIN describes. */
adiag_status cut_at_origin(const aligned_pair *aligned, adiag_results *pieces, adiag_error *error);

#endif
