/* Database search, as engine.rank: finds each query's best targets. */
#ifndef GPU_SEARCH_H
#define GPU_SEARCH_H

#include "base/sort.h"
#include "gpu/call.h"

adiag_status rank_targets(gpu_call *self, const ranking *wanted);

/* Targets as the kernels want them, for one call or held. */
struct gpu_targets {
    sort_item *by_length; /* longest first */
    size_t count;
    uint64_t letters;

    /* On the card, in one block that begins with the spans. */
    const span *spans;
    const uint32_t *order; /* their indices, longest first */

    resident_codes codes; /* these three only if held */
    size_t bytes;
    arena memory;
};

/* Queries packed end to end into stacks of about equal height, the search kernel's rows. */
typedef struct search_plan {
    search_lane *lanes;
    uint32_t *first_tile; /* of each pair of stacks, and past the last */
    uint32_t stack_pairs;
    uint32_t tiles, tallest; /* in all, and in one pair of stacks */
    uint64_t letters;
    int32_t longest;       /* of the queries */
    int64_t highest_score; /* that any of the queries can reach */
} search_plan;

/* The time taken grows with the square of the queries. */
enum { SEARCH_MOST_QUERIES = 4096 };
adiag_status plan_search(const gpu_call *self, const span *queries, size_t count,
                         search_plan *plan);

#endif
