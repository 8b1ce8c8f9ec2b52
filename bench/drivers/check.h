/* Checks of antidiag's results that need no known answer. Each ends the driver if it fails. */
#ifndef DRIVERS_CHECK_H
#define DRIVERS_CHECK_H

#include "aligner.h"

/* Every CIGAR spans its coordinates and adds up to its score. */
void check_cigars(const job *work, const adiag_results *results);

/* Aligns a few of the pairs again, by the scalar engine without shortcuts. If they are too large
 * for that, the context traces one, whose CIGAR must add up to the same score. Returns the name of
 * the check that it made. */
const char *check_sample(const job *work, adiag_context *context, const adiag_results *results);

#endif
