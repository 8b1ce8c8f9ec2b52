/* Aligns a list of pairs: by the shortcuts where they pay, and what is left on the engines. */
#ifndef PAIRS_PAIRS_H
#define PAIRS_PAIRS_H

#include "core/candidate.h"
#include "runtime/call.h"

/* What each row holds already. Each value includes those before it. */
typedef enum row_knowledge {
    KNOWN_NOTHING, /* it is for the batch's pair of the same number */
    KNOWN_PAIR,
    KNOWN_STRAND
} row_knowledge;

/* Any field from `keeper` on may be left as zero. */
typedef struct pair_list {
    const call *owner;
    row_knowledge known;
    adiag_results *keeper; /* of the CIGARs; NULL for scores alone */
    /* A row's spans name the slices to align, as if they were whole sequences. The result is still
     * in the coordinates of the whole ones. Without tracing, the spans stay as they are. */
    bool sliced;
    adiag_alignment *rows;
    size_t count;
    /* For each row, in the scheme's units. A pair that does not reach its least score comes back
     * with some lower one and no CIGAR. */
    const int32_t *least_scores;
    /* For each row. One with a list may get its islands there, and a score of 0. */
    const sifting *siftings;
    const adiag_scoring *scoring; /* if not the call's */
    double cells;                 /* of one strand, if they need no counting */
    double pruned_share;          /* of them, that the least scores are expected to save */
    bool one_lap;                 /* as in a shortcut_setting */
    bool totals_only;             /* as in a job */
} pair_list;

/* Completes the rows in place. */
adiag_status align_rows(pair_list list, adiag_error *error);

/* Whether the shortcuts spare most of the cells of most pairs, by a sample of the call's batch. */
adiag_status shortcuts_suit(const call *owner, bool *suit, adiag_error *error);

/* A row for a sliced list, on the query's strand. */
static inline adiag_alignment row_of_slices(const call *owner, slice query, slice target)
{
    adiag_alignment row = {.query = (size_t)(query.whole - owner->batch.queries),
                           .target = (size_t)(target.whole - owner->batch.targets),
                           .reverse = query.reverse};
    set_spans(&row, query, target);
    return row;
}

/* ---- Any number of rows, within the budget ---- */

/* What a row stands for, in the terms of whoever queued it. */
typedef struct row_source {
    size_t number;
    void *item;
} row_source;

/* Rows that wait to be aligned together. Those that reach their least scores are then given to
 * `take`, in their order. Starts as zeros but for the first three fields. */
typedef struct row_queue {
    pair_list list; /* has no rows at first */
    adiag_status (*take)(void *user, row_source source, adiag_alignment *row, adiag_error *error);
    void *user;
    adiag_results cigars; /* a keeper for the list, if they are needed only until they are taken */
    GROWABLE(adiag_alignment) rows;
    GROWABLE(int32_t) least_scores;
    GROWABLE(row_source) sources;
} row_queue;

/* Flushes the queue once it is full. */
adiag_status queue_row(row_queue *self, adiag_alignment row, int32_t least_score, row_source source,
                       adiag_error *error);
adiag_status queue_flush(row_queue *self, adiag_error *error);

/* Flushes it unless `status` is a failure, frees it, and returns the outcome. */
adiag_status queue_finish(row_queue *self, adiag_status status, adiag_error *error);

#endif
