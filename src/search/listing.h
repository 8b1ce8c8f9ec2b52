/* What is left to align for each group of rows: a query, or in a list of pairs one pair. Its
 * candidates are listed by the seed count, by a pass for the exact scores, or as all of its pairs.
 */
#ifndef SEARCH_LISTING_H
#define SEARCH_LISTING_H

#include "seeds/seed_search.h"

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

typedef enum seeded_aim {
    AIM_ALL_ROWS,  /* that pass the filter */
    AIM_BEST_ROWS, /* so a higher score than the least may be tried first */
    AIM_RIVALS     /* every place that reaches the least score, whether it passes or not */
} seeded_aim;

static inline size_t group_count(const call *owner)
{
    return owner->batch.pairs ? owner->batch.pair_count : owner->batch.query_count;
}

/* A lead of one mismatch leaves odds of about a hundred to one. */
enum { QUALITY_PER_MISMATCH = 20 };

static inline int32_t mismatch_loss(const adiag_scoring *scoring)
{
    return MAX(scoring->scheme.highest - scoring->scheme.lowest, 1);
}

/* The most by which a rival may score less, and still lower a mapping quality. */
static inline int32_t telling_lead(const call *owner)
{
    const int32_t lead = ADIAG_TOP_QUALITY / QUALITY_PER_MISMATCH * mismatch_loss(owner->scoring);
    return owner->options.mapping_quality ? lead - 1 : 0;
}

/* The shortlists of some groups in a row. Starts as zeros but for the first two fields. */
typedef struct listing {
    const call *owner;
    const double *cutoffs; /* for each group, from earlier pieces of a database; or NULL */
    size_t first, count;   /* of the call's groups */
    /* Only seeds list a group, and again only if it has a cut-off. Lists may stay incomplete. */
    bool scouting;
    GROWABLE(shortlist) lists;
    adiag_index own_index; /* if the caller gave none */
    arena memory;
} listing;

static inline bool listing_has_more(const listing *self)
{
    return self->owner->pair_count && self->first + self->count < group_count(self->owner);
}

/* As many as the budget allows to be aligned together. */
size_t candidates_at_once(const call *owner);

/* Goes on to as many further groups as the budget allows. They are not listed yet. */
adiag_status listing_advance(listing *self, adiag_error *error);

/* Lists anew each group that has no candidate left to reach its least score, and whose floor is
 * above that. `wanted` targets of each are enough. */
adiag_status list_candidates(listing *self, seeded_aim aim, size_t wanted, adiag_error *error);

void listing_free(listing *self);

/* Whether a row with this score may be reported. A search leaves out a pair in which nothing
 * aligns. It goes by the score alone, so that a search without tracing keeps the same hits. */
bool may_be_reported(const call *owner, size_t query, size_t target, double score);

static inline bool may_have_rows(const call *owner, size_t query, const candidate *source)
{
    return !source->exact ||
           may_be_reported(owner, query, source->target, unscaled(owner->scoring, source->bound));
}

/* ---- The ways to list ---- */

/* Leaves in `lists` those that it has not listed. */
adiag_status list_by_seeds(const call *owner, adiag_index *index, shortlists *lists, seeded_aim aim,
                           adiag_error *error);

/* For a call whose hits divide the query. It lists all of the call's queries, or none. */
adiag_status list_by_seeds_of_targets(const call *owner, shortlists *lists, adiag_error *error);

/* At most `keep` for each. Of equal scores the earlier target is the better. */
adiag_status list_best_scores(const call *owner, shortlists lists, size_t keep, adiag_error *error);

#endif
