/* Aligns a list of pairs: by the shortcuts where they pay, and what is left on the engines. */
#ifndef PAIRS_PAIRS_H
#define PAIRS_PAIRS_H

#include "runtime/call.h"

/* What each row holds already. Each value includes those before it. */
typedef enum row_knowledge {
    KNOWN_NOTHING, /* it is for the batch's pair of the same number */
    KNOWN_PAIR,
    KNOWN_STRAND,
    KNOWN_SCORE
} row_knowledge;

typedef struct row_request {
    row_knowledge known;
    bool traced;
    /* A row's spans name the slices to align, as if they were whole sequences. The result is still
     * in the coordinates of the whole ones. Without tracing, the spans stay as they are. */
    bool sliced;
    /* For each row, in the scheme's units, or NULL. A pair that does not reach its least score
     * comes back with some lower one and no CIGAR. */
    const int32_t *least_scores;
    /* For each row, or NULL. One with a list may get its islands there, and a score of 0. */
    const sifting *siftings;
    const adiag_scoring *scoring; /* NULL for the call's */
    double cells;                 /* of one strand, or 0 to have them counted */
} row_request;

/* Completes the rows in place. */
adiag_status align_rows(const call *owner, adiag_results *rows, row_request wanted,
                        adiag_error *error);

#endif
