/* Where a query may have alignments that pass, before any of them is made. */
#ifndef CORE_CANDIDATE_H
#define CORE_CANDIDATE_H

#include <antidiag/antidiag.h>

/* A range of a target, for one strand of the query. On a circle it starts in the first lap.
 * Where hits divide the query, it is a range of that instead, for all strands. */
typedef struct target_region {
    uint32_t start, end;
    /* An alignment there has a step on a diagonal (column less row) between these. */
    int32_t lowest, highest;
    bool reverse;
} target_region;

enum { NO_BOUND = INT32_MAX };

static inline target_region whole_region(uint32_t length, bool reverse)
{
    return (target_region){0, length, INT32_MIN, INT32_MAX, reverse};
}

typedef struct candidate {
    size_t target;
    /* Those of one strand ascend, the forward ones first. With none, it is the whole pair. */
    const target_region *regions;
    uint32_t region_count;
    int32_t bound; /* no alignment there scores more */
    bool exact;    /* and one scores that */
} candidate;

#endif
