/* The alignments that a call gives back, and the memory of their CIGARs. */
#ifndef CORE_RESULTS_H
#define CORE_RESULTS_H

#include "core/cigar.h"

/* Starts as {0}. */
struct adiag_results {
    union {
        growable memory;
        adiag_alignment *alignments;
    };
    size_t count;
    arena runs;
    cigar_pool pool; /* over those, for results_take_runs */
    bool were_cut;
};

/* Makes room for so many alignments, and sets the count. What was there is lost. */
adiag_status results_renew(adiag_results *results, size_t count, adiag_error *error);

/* Room for a CIGAR of at least one run, which lasts as long as the results; NULL when memory is
 * out. */
adiag_run *results_take_runs(adiag_results *results, size_t count, adiag_error *error);

/* Adds a row and a copy of its CIGAR. */
adiag_status results_append(adiag_results *results, const adiag_alignment *row, adiag_error *error);

/* Frees what they hold, and leaves them empty. */
void results_clear(adiag_results *results);
/* Gives them to the caller, or after a failure frees them. Returns the status. */
adiag_status results_hand_over(adiag_results *made, adiag_status status, adiag_results **results);

#endif
