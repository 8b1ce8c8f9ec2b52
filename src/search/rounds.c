#include "search/rounds.h"

#include "base/status.h"

#include <stdlib.h>

typedef struct search_round {
    listing *groups;
    ranker *ranks;
    GROWABLE(chosen_candidate) chosen;
    size_t count;
    double *cutoffs; /* for each of the call's groups */
} search_round;

/* Below its floor a list need not be complete, so the finder is spared the search there. All hits
 * of a target that is kept are wanted, however low. */
static int32_t least_to_align(const call *owner, const shortlist *list)
{
    if (owner->options.hits == ADIAG_HITS_ALL)
        return ANY_SCORE;
    return has_several_hits(owner) ? MAX(list->least, list->floor) : list->least;
}

/* Each round takes twice as many as all before it, and every candidate that has no bound to wait
 * by. The groups that do not fit wait for the next. */
static adiag_status choose_candidates(search_round *self, adiag_error *error)
{
    const listing *groups = self->groups;
    const size_t wanted = targets_wanted(self->ranks->rules);
    const size_t most = candidates_at_once(groups->owner);
    self->count = 0;
    for (size_t at = 0; at < groups->count && self->count <= most; at++) {
        shortlist *list = &groups->lists.at[at];
        const size_t before = self->count, share = MAX(wanted, 2 * list->next);
        for (; list->next < list->count; list->next++) {
            const candidate *next = &list->at[list->next];
            if (next->bound < list->least ||
                (self->count - before >= share && next->bound < NO_BOUND))
                break;
            if (!may_have_rows(groups->owner, list->query, next))
                continue;
            TRY(RESERVE(self->chosen, self->count + 1, error));
            self->chosen.at[self->count++] =
                (chosen_candidate){groups->first + at, list->query, next,
                                   least_to_align(groups->owner, list), list->had_regions};
        }
    }
    return ADIAG_OK;
}

/* A cut-off falls again only if a better alignment of its pair has failed. What was passed over for
 * it is then tried anew. */
static void follow_cutoffs(search_round *self)
{
    const listing *groups = self->groups;
    const call *owner = groups->owner;
    double *cutoffs = self->cutoffs + groups->first;
    for (size_t at = 0; at < groups->count; at++)
        cutoffs[at] = NAN;
    ranker_settle(self->ranks, self->cutoffs);
    for (size_t at = 0; at < groups->count; at++) {
        shortlist *list = &groups->lists.at[at];
        list->has_cutoff = !isnan(cutoffs[at]);
        const int32_t least =
            list->has_cutoff ? MAX(list->passing, scaled(owner->scoring, cutoffs[at]) - owner->lead)
                             : list->passing;
        list->next = least < list->least ? 0 : list->next;
        list->least = least;
    }
}

/* Whether every list goes down to its least score. */
static bool listing_is_complete(const listing *self)
{
    for (size_t at = 0; at < self->count; at++)
        if (self->lists.at[at].floor > self->lists.at[at].least)
            return false;
    return true;
}

static adiag_status run_rounds(search_round *self, adiag_error *error)
{
    const call *owner = self->groups->owner;
    const ranking_rules rules = self->ranks->rules;
    const bool seeks_best =
        rules.one_row && (rules.top == 1 || rules.top < owner->batch.target_count);
    for (;;) {
        TRY(list_candidates(self->groups, seeks_best ? AIM_BEST_ROWS : AIM_ALL_ROWS,
                            targets_wanted(rules), error));
        TRY(choose_candidates(self, error));
        if (self->count == 0 && (self->groups->scouting || listing_is_complete(self->groups)))
            break;
        TRY((has_several_hits(owner) ? add_hit_rows : add_best_rows)(
            owner, self->chosen.at, self->count, self->ranks, error));
        if (rules.top < ADIAG_TOP_ALL)
            follow_cutoffs(self);
    }
    ranker_settle(self->ranks, NULL);
    ranker_drop_failing(self->ranks);
    return ADIAG_OK;
}

adiag_status rank_in_rounds(listing *groups, ranker *ranks, adiag_error *error)
{
    search_round self = {.groups = groups, .ranks = ranks};
    self.cutoffs =
        arena_take(&groups->memory, groups->first + groups->count, sizeof(double), error);
    const adiag_status status = self.cutoffs ? run_rounds(&self, error) : ADIAG_ERROR_MEMORY;
    free(self.chosen.at);
    return status;
}
