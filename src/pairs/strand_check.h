/* The cheap check that a batch's queries may be on the other strand. A few small pairs are scored
 * on both strands. A larger pair is first screened by the words that its two sequences share. */
#ifndef PAIRS_STRAND_CHECK_H
#define PAIRS_STRAND_CHECK_H

#include "runtime/call.h"

/* For a call of DNA that has not begun. `hint` starts as zeros. */
adiag_status check_strand(call *self, adiag_strand_hint *hint, adiag_error *error);

#endif
