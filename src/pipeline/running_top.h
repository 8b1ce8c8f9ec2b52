/* The top hits so far of some queries, while a database goes by in pieces. The targets that they
 * name are copied, each once, so that a piece can be dropped as soon as it has been searched. */
#ifndef PIPELINE_RUNNING_TOP_H
#define PIPELINE_RUNNING_TOP_H

#include "base/memory.h"
#include "io/alignments/report.h"

typedef struct kept_target {
    row_side side;
    struct target_copy *copy; /* all that `side` points to */
} kept_target;

/* Starts as {0} but for `limit`. */
typedef struct running_top {
    size_t limit;                   /* hits for each query */
    GROWABLE(adiag_alignment) hits; /* scores only */
    size_t hit_count;
    size_t ranked_count; /* what hit_count was after the last ranking */
    bool cut;            /* a hit has been dropped for the limit */
    /* What the hits' target indices count in, in the database's order. */
    GROWABLE(kept_target) targets;
    GROWABLE(adiag_sequence) sequences;
    size_t target_count;
} running_top;

/* Adds the hits that adiag_search found in the next piece. */
adiag_status running_top_add(running_top *self, const adiag_results *found,
                             const sequence_block *piece, adiag_error *error);
/* Leaves each query's best hits, by query, then score, then database order. */
adiag_status running_top_rank(running_top *self, adiag_error *error);
/* Frees the struct too. */
void running_top_free(running_top *self);

#endif
