/* Where a query may have alignments that pass, before any of them is made. */
#ifndef CORE_CANDIDATE_H
#define CORE_CANDIDATE_H

#include <antidiag/antidiag.h>

/* A range of a target, for one strand of the query. On a circle it starts in the first lap. */
typedef struct target_region {
    uint32_t start, end;
    bool reverse;
} target_region;

typedef struct candidate {
    size_t target;
    /* Those of one strand ascend, the forward ones first. With none, it is the whole pair. */
    const target_region *regions;
    uint32_t region_count;
    int32_t bound; /* no alignment there scores more */
    bool exact;    /* and one scores that */
} candidate;

#endif
