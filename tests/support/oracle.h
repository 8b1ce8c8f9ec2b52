/* The right answer for a pair, and checks that need none. */
#ifndef SUPPORT_ORACLE_H
#define SUPPORT_ORACLE_H

#include "core/engine.h"

/* The reference's alignment of whole sequences, with indices of 0 and its CIGAR in `runs`. */
adiag_alignment reference_alignment(const adiag_scoring *scoring, adiag_sequence query,
                                    adiag_sequence target, adiag_strand strand, arena *runs);

/* An engine's path in the public form, for the forward strand. */
adiag_alignment path_as_alignment(const adiag_scoring *scoring, const path *found);

/* Ends the test, describing the pair, unless the two agree in all but their indices. Where nothing
 * was traced, the spans and the CIGAR must be empty. */
void check_alignment(const char *who, const adiag_scoring *scoring, adiag_sequence query,
                     adiag_sequence target, const adiag_alignment *found,
                     const adiag_alignment *expected, bool traced);

/* By query, then the highest score, then target. */
void sort_as_search(adiag_alignment *rows, size_t count);

/* Such as "4=1D4=", or "*"; cut short if it does not fit. */
void write_cigar(const adiag_alignment *alignment, char *text, size_t size);

/* In upper case. The caller frees it. */
char *reverse_complement(adiag_sequence forward);

/* Whether a row meets each limit of the filter. */
bool oracle_passes(const adiag_scoring *scoring, const adiag_filter *filter,
                   const adiag_alignment *row, const adiag_sequence *query,
                   const adiag_sequence *target);

#endif
