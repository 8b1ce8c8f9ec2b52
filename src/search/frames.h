/* DNA against protein. Each frame becomes a protein of its own in a second call, whose stages know
 * nothing of frames. Its rows are mapped back to the bases, and then compete as those of one pair.
 */
#ifndef SEARCH_FRAMES_H
#define SEARCH_FRAMES_H

#include "search/ranker.h"

typedef struct framed_call {
    const call *owner;
    bool dna_query;
    size_t frames; /* of each sequence of DNA, which follow each other in the batch: 3 or 6 */
    call proteins;
    adiag_sequence *translations;
    size_t row_count;
    /* These are to be freed, also after a failure. */
    adiag_results found; /* by the call on proteins */
    GROWABLE(struct placed_row) rows;
    arena memory;
} framed_call;

adiag_status translate_call(const call *owner, framed_call *self, adiag_error *error);

/* Gives the rows found to the owner's ranker, or those of split queries to its results. */
adiag_status gather_frames(framed_call *self, ranker *ranks, adiag_results *results,
                           adiag_error *error);

#endif
