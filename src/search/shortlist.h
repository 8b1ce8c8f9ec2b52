/* What is left to align for each group of rows: a query, or in a list of pairs one pair. */
#ifndef SEARCH_SHORTLIST_H
#define SEARCH_SHORTLIST_H

#include "core/candidate.h"
#include "runtime/call.h"

enum { NOT_LISTED = INT32_MAX };

/* Scores are the scheme's. A group is done once no candidate that is left has a bound of `least`,
 * and its floor is no higher:
 *
 *     passing  <=  least  <=  the score that it takes to join the group's best targets
 *                  floor      falls each time that the group is listed */
typedef struct shortlist {
    size_t query;
    candidate *at; /* from the highest bound down, and on a tie by target */
    size_t count, next;
    int32_t passing;          /* no row that scores less passes the filter */
    int32_t least;            /* or is wanted */
    int32_t floor;            /* the list has every place where a passing row can score this much */
    int32_t rival_floor;      /* and the best other place, passing or not, if it scores this much */
    bool has_cutoff;          /* it has all the targets that it wants */
    bool seeded;              /* its list is from the seed count */
    bool had_regions;         /* this one or an earlier one, so a row may not be its pair's best */
    bool scored;              /* one was from a pass over all targets */
    adiag_alignment *primary; /* that is to be weighed against its rivals, or NULL */
} shortlist;

static inline void set_candidates(shortlist *self, candidate *at, size_t count, int32_t floor,
                                  int32_t rival_floor)
{
    self->at = at;
    self->count = count;
    self->next = 0;
    self->floor = floor;
    self->rival_floor = rival_floor;
}

/* Some groups that are listed together, and where their candidates are kept. */
typedef struct shortlists {
    shortlist **at;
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
