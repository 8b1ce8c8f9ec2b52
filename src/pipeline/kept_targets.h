/* Copies of the targets that a search's hits name, so that a piece of the database can be dropped
 * as soon as it has been searched. */
#ifndef PIPELINE_KEPT_TARGETS_H
#define PIPELINE_KEPT_TARGETS_H

#include "base/memory.h"
#include "io/alignments/report.h"

typedef struct target_copy {
    row_side side; /* with no block; its name starts the memory that it owns */
    bool circular;
} target_copy;

/* Starts as {0}. */
typedef struct kept_targets {
    GROWABLE(target_copy) copies; /* in the database's order */
    size_t count;
    /* Once gathered, rows count targets in this list and not in the database. */
    adiag_sequence *gathered;
    const bool *circular; /* of those; NULL if none is */
} kept_targets;

/* Copies the piece's targets that the rows name, and drops the earlier ones that they do not. */
adiag_status keep_named_targets(kept_targets *self, const adiag_results *rows,
                                const sequence_block *piece, adiag_error *error);
adiag_status gather_kept_targets(kept_targets *self, adiag_error *error);
/* The target that a row names. */
const target_copy *kept_target(const kept_targets *self, size_t target);
/* Frees the struct too. */
void kept_targets_free(kept_targets *self);

#endif
