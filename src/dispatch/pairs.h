/* Aligning a list of pairs: cuts it into chunks that fit the budget, and writes the results. */
#ifndef DISPATCH_PAIRS_H
#define DISPATCH_PAIRS_H

#include "dispatch/call.h"

/* Alignments to be made. Each is for the batch's pair of the same number, or, where the list is
 * `given`, for the query and target that it already names. */
typedef struct pair_list {
    adiag_alignment *alignments;
    size_t count;
    bool given;
    bool strands_given; /* each names its strand too */
    arena *runs;        /* NULL for scores alone */
    double cells;       /* of one strand */
    double share;       /* of the call's progress */
} pair_list;

adiag_status align_pairs(const call *owner, const pair_list *list, adiag_error *error);

/* Counts the cells of a given list. */
double given_cells(const call *owner, const pair_list *list);

/* A producer: every pair of the batch, in order. */
adiag_status align_batch(const call *owner, adiag_results *results, adiag_error *error);

#endif
