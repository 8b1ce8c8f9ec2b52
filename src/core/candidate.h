/* Where a query may have alignments that pass, before any of them is made. */
#ifndef CORE_CANDIDATE_H
#define CORE_CANDIDATE_H

#include "base/status.h"
#include "core/engine.h"

/* A range of a target, for one strand of the query. On a circle it starts in the first lap.
 * Where hits divide the query, it is a range of that instead, for all strands. */
typedef struct target_region {
    uint32_t start, end;
    /* An alignment there has a step on a diagonal (column less row) between these. */
    int32_t lowest, highest;
    bool reverse;
} target_region;

enum { NO_BOUND = INT32_MAX };

typedef struct candidate {
    size_t target;
    /* Those of one strand ascend, the forward ones first. With none, it is the whole pair. */
    const target_region *regions;
    uint32_t region_count;
    int32_t bound; /* no alignment there scores more */
    bool exact;    /* and one scores that, */
    bool reverse;  /* on this strand */
} candidate;

static inline candidate exact_candidate(size_t target, int32_t score, bool reverse)
{
    return (candidate){target, .bound = score, .exact = true, .reverse = reverse};
}

/* Candidates that are to be aligned with a query. A split search has all of a query's, which
 * compete for its letters, in their order. Any other call has one. */
typedef struct hit_job {
    size_t query;
    const candidate *targets;
    size_t count;
    int32_t least_score; /* below which no row is wanted, or ANY_SCORE */
    size_t group;        /* in which its rows are ranked */
} hit_job;

/* A range of a target. The best local alignment of any part of the query, if it reaches the least
 * score, lies whole in one of a pair's islands. */
typedef struct island {
    uint32_t start, end, place; /* the target's, among those that compete */
    bool reverse;
} island;

typedef LIST(island) island_list;

typedef struct sifting {
    island_list *found;
    int32_t least_score, known_score; /* the second is what a fill could prune by */
    pair whole;
    island label; /* the place and strand for those that are added */
} sifting;

#endif
