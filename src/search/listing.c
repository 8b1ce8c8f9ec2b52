#include "search/listing.h"

#include "base/status.h"
#include "search/best_scores.h"
#include "search/score_listener.h"

#include <stdlib.h>

enum { NOT_LISTED = INT32_MAX, BUDGET_DIVISOR = 8, CANDIDATE_BYTES = 256 };

/* Whether a pass for the scores of all pairs leaves few enough to align to repay it. No stretch of
 * a pair scores more than the whole, so that holds for several hits too. */
static bool scores_first(const call *owner, size_t wanted)
{
    const size_t targets = owner->batch.target_count;
    if (owner->batch.pairs || owner->triangle)
        return false;
    if (targets >= MANY_TARGETS && (limits_score(&owner->filter) || owner->options.score_only))
        return true;
    return !has_several_hits(owner) && wanted < targets;
}

adiag_status listing_advance(listing *self, adiag_error *error)
{
    const call *owner = self->owner;
    /* A query may list every target, unless they are many and only the best or those above some
     * score are kept. All hits may have to be found twice, so their lists stay. */
    const size_t targets = owner->batch.pairs ? 1 : owner->batch.target_count;
    const bool few_pass = scores_first(owner, 0) && targets >= MANY_TARGETS &&
                          (limits_score(&owner->filter) || !limits_columns(&owner->filter));
    const size_t affordable = context_budget(owner->context) / BUDGET_DIVISOR / CANDIDATE_BYTES;
    self->first += self->count;
    self->count = owner->pair_count ? group_count(owner) - self->first : 0;
    if (!few_pass && owner->options.hits != ADIAG_HITS_ALL)
        self->count = MIN(self->count, affordable / MAX(targets, 1) + 1);
    arena_free(&self->memory);
    TRY(RESERVE(self->lists, self->count, error));
    size_t length = SIZE_MAX;
    int32_t least = ANY_SCORE;
    for (size_t at = 0; at < self->count; at++) {
        const size_t group = self->first + at;
        const size_t query = owner->batch.pairs ? owner->batch.pairs[group].query : group;
        if (owner->batch.queries[query].length != length) {
            length = owner->batch.queries[query].length;
            least = least_passing_score(owner->scoring, &owner->filter, length, ANY_LENGTH);
        }
        self->lists.at[at] = (shortlist){.query = query, .least = least, .floor = NOT_LISTED};
    }
    return ADIAG_OK;
}

/* The targets that a group meets, from `*first` on. */
static size_t targets_of(const listing *self, const shortlist *list, size_t *first)
{
    const adiag_batch *batch = &self->owner->batch;
    const size_t group = self->first + (size_t)(list - self->lists.at);
    *first = batch->pairs ? batch->pairs[group].target : self->owner->triangle ? group + 1 : 0;
    return batch->pairs ? 1 : batch->target_count - MIN(*first, batch->target_count);
}

static adiag_status list_whole_pairs(const listing *self, shortlists lists, adiag_error *error)
{
    size_t count = 0, first = 0;
    for (size_t at = 0; at < lists.count; at++)
        count += targets_of(self, lists.at[at], &first);
    candidate *next = arena_take(lists.memory, count, sizeof *next, error);
    if (!next)
        return ADIAG_ERROR_MEMORY;
    for (size_t at = 0; at < lists.count; at++) {
        shortlist *list = lists.at[at];
        *list = (shortlist){list->query, next,        targets_of(self, list, &first),
                            0,           list->least, ANY_SCORE};
        for (size_t target = first; target < first + list->count; target++)
            *next++ = (candidate){.target = target, .bound = INT32_MAX};
    }
    return ADIAG_OK;
}

adiag_status list_candidates(listing *self, size_t wanted, adiag_error *error)
{
    const call *owner = self->owner;
    TRY(growable_reserve(&self->chosen.memory, self->count, sizeof(shortlist *), error));
    shortlists lists = {self->chosen.at, 0, &self->memory};
    bool first_time = true;
    for (shortlist *list = self->lists.at; list < self->lists.at + self->count; list++)
        if (list->floor > list->least &&
            (list->next == list->count || list->at[list->next].bound < list->least)) {
            first_time &= list->floor == NOT_LISTED;
            self->chosen.at[lists.count++] = list;
        }
    if (lists.count == 0)
        return ADIAG_OK;
    if (!scores_first(owner, wanted))
        return list_whole_pairs(self, lists, error);
    const bool scores_decide =
        first_time && !has_several_hits(owner) && !limits_columns(&owner->filter);
    return list_best_scores(owner, lists, scores_decide ? wanted : ADIAG_TOP_ALL, error);
}

bool listing_is_complete(const listing *self)
{
    for (size_t at = 0; at < self->count; at++)
        if (self->lists.at[at].floor > self->lists.at[at].least)
            return false;
    return true;
}

void listing_free(listing *self)
{
    free(self->lists.at);
    free(self->chosen.at);
    arena_free(&self->memory);
}
