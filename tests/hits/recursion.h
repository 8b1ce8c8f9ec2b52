/* All hits and split alignments by plain recursion over the reference, as docs/library.md defines
 * them: no windows, no rounds, and none of the library's cutting or ordering. */
#ifndef HITS_RECURSION_H
#define HITS_RECURSION_H

#include "base/memory.h"

typedef struct expected_rows {
    GROWABLE(adiag_alignment) rows;
    size_t count;
    bool were_cut;
    arena memory;
    /* What the case has exercised. */
    size_t cut_alignments, failed_alignments;
} expected_rows;

/* The options must have a filter, with a threshold and a drop, and no default strand. */
expected_rows expect_hits(const adiag_scoring *scoring, const adiag_batch *batch,
                          const adiag_align_options *options, bool search);
void expected_free(expected_rows *self);

#endif
