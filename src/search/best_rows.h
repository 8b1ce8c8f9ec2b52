/* Aligns candidates for the best alignment of each, many at a time, and ranks those that pass. */
#ifndef SEARCH_BEST_ROWS_H
#define SEARCH_BEST_ROWS_H

#include "search/ranker.h"

/* A candidate that is to be aligned, for a group that wants no score below `least`. */
typedef struct chosen_candidate {
    size_t group, query;
    const candidate *source;
    int32_t least;
    bool may_hide; /* a lesser alignment of its pair that was found in a region */
} chosen_candidate;

adiag_status add_best_rows(const call *owner, const chosen_candidate *chosen, size_t count,
                           ranker *ranks, adiag_error *error);

#endif
