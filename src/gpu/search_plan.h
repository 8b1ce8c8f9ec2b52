/* Packs queries end to end into stacks of about equal height, the search kernel's rows. */
#ifndef GPU_SEARCH_PLAN_H
#define GPU_SEARCH_PLAN_H

#include "gpu/kernels.h"

typedef struct search_plan {
    search_lane *lanes;
    uint32_t *first_tile; /* of each pair of stacks, and past the last */
    uint32_t stack_pairs;
    uint32_t tiles, tallest; /* in all, and in one pair of stacks */
    uint64_t letters;
    int32_t longest;       /* of the queries */
    int64_t highest_score; /* that any of the queries can reach */
} search_plan;

/* The time taken grows with the square of the queries. The plan's arrays are in `memory`. */
enum { SEARCH_MOST_QUERIES = 4096 };
adiag_status plan_search(const job *work, const span *queries, size_t count, arena *memory,
                         search_plan *plan, adiag_error *error);

#endif
