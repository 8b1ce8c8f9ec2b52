#include "search/rounds.h"

#include "base/status.h"
#include "search/hit_rows.h"

#include <stdlib.h>

typedef struct search_round {
    listing *groups;
    ranker *ranks;
    GROWABLE(chosen_candidate) chosen;
    size_t count;
    double *cutoffs; /* for each of the call's groups */
} search_round;

/* Nothing is known of a whole pair, so there is no order in which to wait for one. */
static adiag_status choose_candidates(search_round *self, adiag_error *error)
{
    const listing *groups = self->groups;
    const size_t wanted = targets_wanted(self->ranks->rules);
    self->count = 0;
    for (size_t at = 0; at < groups->count; at++) {
        shortlist *list = &groups->lists.at[at];
        const size_t end = list->next + MIN(MAX(wanted, 2 * list->next), list->count - list->next);
        for (; list->next < list->count; list->next++) {
            const candidate *next = &list->at[list->next];
            if (next->bound < list->least || (list->next >= end && next->bound < INT32_MAX))
                break;
            TRY(RESERVE(self->chosen, self->count + 1, error));
            self->chosen.at[self->count++] =
                (chosen_candidate){groups->first + at, list->query, next, list->least};
        }
    }
    return ADIAG_OK;
}

static adiag_status raise_least_scores(search_round *self, adiag_error *error)
{
    const listing *groups = self->groups;
    double *cutoffs = self->cutoffs + groups->first;
    for (size_t at = 0; at < groups->count; at++)
        cutoffs[at] = NAN;
    TRY(ranker_settle(self->ranks, self->cutoffs, error));
    for (size_t at = 0; at < groups->count; at++)
        if (!isnan(cutoffs[at]))
            groups->lists.at[at].least =
                MAX(groups->lists.at[at].least, scaled(groups->owner->scoring, cutoffs[at]));
    return ADIAG_OK;
}

static adiag_status run_rounds(search_round *self, adiag_error *error)
{
    const call *owner = self->groups->owner;
    for (;;) {
        TRY(list_candidates(self->groups, targets_wanted(self->ranks->rules), error));
        TRY(choose_candidates(self, error));
        if (self->count == 0 && listing_is_complete(self->groups))
            return ADIAG_OK;
        TRY((has_several_hits(owner) ? add_hit_rows : add_best_rows)(
            owner, self->chosen.at, self->count, self->ranks, error));
        if (self->ranks->rules.top < ADIAG_TOP_ALL)
            TRY(raise_least_scores(self, error));
    }
}

adiag_status rank_in_rounds(listing *groups, ranker *ranks, adiag_error *error)
{
    search_round self = {.groups = groups, .ranks = ranks};
    self.cutoffs = allocate(groups->first + groups->count, sizeof *self.cutoffs, error);
    const adiag_status status = self.cutoffs ? run_rounds(&self, error) : ADIAG_ERROR_MEMORY;
    free(self.cutoffs);
    free(self.chosen.at);
    return status;
}
