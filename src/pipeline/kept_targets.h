/* Copies of the targets that a search's hits name, so that a piece of the database can be dropped
 * as soon as it has been searched. */
#ifndef PIPELINE_KEPT_TARGETS_H
#define PIPELINE_KEPT_TARGETS_H

#include "io/alignments/report.h"

/* Starts as {0}. The arrays are in the database's order. */
typedef struct kept_targets {
    GROWABLE(row_side) sides; /* with no block; a name starts the memory that its target owns */
    GROWABLE(adiag_sequence) sequences;
    GROWABLE(bool) circular;
    size_t count;
    bool has_circles;
    bool renumbered; /* rows count targets in these arrays, and not in the database */
} kept_targets;

/* Copies the piece's targets that the rows name, and drops the earlier ones that they do not. */
void keep_named_targets(kept_targets *self, const adiag_results *rows, const sequence_block *piece);
/* The target that a row names. */
const row_side *kept_target(const kept_targets *self, size_t target);
void kept_targets_free(kept_targets *self);

#endif
