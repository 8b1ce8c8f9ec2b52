/* What is left to align for each group of rows: a query, or in a list of pairs one pair. */
#ifndef SEARCH_SHORTLIST_H
#define SEARCH_SHORTLIST_H

#include "core/candidate.h"
#include "runtime/call.h"

typedef struct shortlist {
    size_t query;
    candidate *at; /* from the highest bound down, and on a tie by target */
    size_t count, next;
    int32_t least; /* no row that scores less is wanted */
    int32_t floor; /* the list has every place that can score this much */
} shortlist;

/* Some groups that are listed together, and where their candidates are kept. */
typedef struct shortlists {
    shortlist *const *at;
    size_t count;
    arena *memory;
} shortlists;

static inline int by_bound(const void *left, const void *right)
{
    const candidate *one = left, *other = right;
    if (one->bound != other->bound)
        return one->bound > other->bound ? -1 : 1;
    return (one->target > other->target) - (one->target < other->target);
}

#endif
