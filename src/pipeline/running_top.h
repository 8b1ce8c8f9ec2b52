/* The top hits so far of a block of queries, while a database goes by in pieces. The targets that
 * they name are copied, each once, so that a piece can be dropped as soon as it has been ranked. */
#ifndef PIPELINE_RUNNING_TOP_H
#define PIPELINE_RUNNING_TOP_H

#include "io/sequences/source.h"

typedef struct running_top {
    adiag_alignment *hits; /* scores only; by query, then score, then database order */
    size_t hit_count;
    sequence_block targets; /* what the hits' target indices count in: a view of the two below */
    adiag_sequence *sequences;
    char **names; /* each owns its target's letters too */
} running_top;

/* Merges in the hits that adiag_search found in the next piece. *self starts as NULL. */
adiag_status running_top_merge(running_top **self, const adiag_results *found,
                               const sequence_block *piece, size_t top, adiag_error *error);
void running_top_free(running_top *self);

#endif
