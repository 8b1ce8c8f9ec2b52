/* Lists candidates by the seed-count bound, for the queries where that is cheaper than a fill. */
#ifndef SEARCH_SEEDED_LISTS_H
#define SEARCH_SEEDED_LISTS_H

#include "search/shortlist.h"

typedef enum seeded_aim {
    AIM_ALL_ROWS,  /* that pass the filter */
    AIM_BEST_ROWS, /* so a higher score than the least may be tried first */
    AIM_RIVALS     /* every place that reaches the least score, whether it passes or not */
} seeded_aim;

/* Leaves in `lists` those that it has not listed. */
adiag_status list_by_seeds(const call *owner, adiag_index *index, shortlists *lists, seeded_aim aim,
                           adiag_error *error);

#endif
