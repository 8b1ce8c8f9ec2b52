#include "search/listing.h"

#include "base/status.h"
#include "search/score_all.h"

#include <stdlib.h>

enum { BUDGET_DIVISOR = 8, CANDIDATE_BYTES = 256, SPARE_SCORES = 2048, SPARE_IN_ALL = 1 << 22 };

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

size_t candidates_at_once(const call *owner)
{
    return owner->context->budget / BUDGET_DIVISOR / CANDIDATE_BYTES;
}

/* A query may list every target, unless they are many and only the best or those above some score
 * are kept. All hits may have to be found twice, so their lists stay. */
static size_t groups_at_once(const call *owner)
{
    const size_t targets = owner->batch.pairs ? 1 : owner->batch.target_count;
    const bool few_pass = targets >= MANY_TARGETS && !owner->triangle &&
                          (limits_score(&owner->filter) || !limits_columns(&owner->filter));
    if (few_pass || owner->options.hits == ADIAG_HITS_ALL)
        return SIZE_MAX;
    return candidates_at_once(owner) / targets + 1;
}

adiag_status listing_advance(listing *self, adiag_error *error)
{
    const call *owner = self->owner;
    self->first += self->count;
    self->count = MIN(group_count(owner) - self->first, groups_at_once(owner));
    arena_free(&self->memory);
    TRY(RESERVE(self->lists, self->count, error));
    length_memo memo = {0};
    for (size_t at = 0; at < self->count; at++) {
        const size_t group = self->first + at;
        const adiag_pair first =
            owner->batch.pairs ? owner->batch.pairs[group] : (adiag_pair){group, 0};
        const bool alone = owner->batch.pairs || owner->batch.target_count == 1;
        int32_t least =
            least_score_for(owner, &memo, owner->batch.queries[first.query].length,
                            alone ? owner->batch.targets[first.target].length : ANY_LENGTH);
        if (self->cutoffs && !isnan(self->cutoffs[group]))
            least = MAX(least, scaled(owner->scoring, self->cutoffs[group]));
        self->lists.at[at] = (shortlist){.query = first.query,
                                         .passing = least,
                                         .least = least,
                                         .floor = NOT_LISTED,
                                         .rival_floor = NOT_LISTED};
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

/* Unless pairs are named, each list is a stretch of one that has all targets. */
static adiag_status list_whole_pairs(const listing *self, shortlists lists, adiag_error *error)
{
    const bool named = self->owner->batch.pairs;
    const size_t size = named ? lists.count : self->owner->batch.target_count;
    candidate *all = NULL;
    TRY(TAKE(lists.memory, all, size, error));
    for (size_t at = 0; at < size; at++)
        all[at] = (candidate){.target = at, .bound = NO_BOUND};
    for (size_t at = 0, first = 0; at < lists.count; at++) {
        const size_t count = targets_of(self, lists.at[at], &first);
        if (named)
            all[at].target = first;
        set_candidates(lists.at[at], all + (named ? at : size - count), count, ANY_SCORE,
                       ANY_SCORE);
    }
    return ADIAG_OK;
}

/* The search for sites scans a long target far faster than a pass would score it. So those are
 * listed first, and once they are done a pass lists the short ones. Neither list has all the
 * rivals. */
static adiag_status list_for_sites(const call *owner, shortlists lists, adiag_error *error)
{
    const adiag_batch *batch = &owner->batch;
    size_t count = 0;
    for (size_t at = 0; at < batch->target_count; at++)
        count += batch->targets[at].length > MOST_SCANNED;
    if (count == 0 || lists.at[0]->floor != NOT_LISTED) {
        TRY(list_best_scores(owner, lists, ADIAG_TOP_ALL, error));
        for (size_t at = 0; count && at < lists.count; at++)
            lists.at[at]->rival_floor = NOT_LISTED;
        return ADIAG_OK;
    }
    candidate *all = arena_take(lists.memory, count, sizeof *all, error), *next = all;
    if (!all)
        return ADIAG_ERROR_MEMORY;
    for (size_t at = 0; at < batch->target_count; at++)
        if (batch->targets[at].length > MOST_SCANNED)
            *next++ = (candidate){.target = at, .bound = NO_BOUND};
    for (size_t at = 0; at < lists.count; at++)
        set_candidates(lists.at[at], all, count, NOT_LISTED - 1, NOT_LISTED);
    return ADIAG_OK;
}

/* A listing costs a pass over all targets, so it keeps more scores where some are likely to fail.
 */
static size_t scores_to_keep(const call *owner, shortlists lists, seeded_aim aim, size_t wanted)
{
    bool scored_before = false;
    for (size_t at = 0; at < lists.count; at++)
        scored_before |= lists.at[at]->scored;
    if (aim == AIM_RIVALS)
        return 2;
    if (scored_before || wanted == ADIAG_TOP_ALL || has_several_hits(owner) ||
        limits_columns(&owner->filter))
        return ADIAG_TOP_ALL;
    if (isfinite(owner->filter.max_evalue) &&
        (owner->filter.database_grows || owner->scoring->values.alphabet == ADIAG_ALPHABET_PROTEIN))
        return wanted + MAX(SPARE_SCORES, lists.count > 1 ? SPARE_IN_ALL / lists.count : 0);
    return MAX(wanted, 1U + owner->options.mapping_quality);
}

adiag_status list_candidates(listing *self, seeded_aim aim, size_t wanted, adiag_error *error)
{
    const call *owner = self->owner;
    adiag_index *index = owner->options.index ? owner->options.index : &self->own_index;
    FREED_BY(list_free) LIST(shortlist *) chosen = {0};
    for (shortlist *list = self->lists.at; list < self->lists.at + self->count; list++)
        if (list->floor > list->least &&
            (!self->scouting || list->floor == NOT_LISTED || list->has_cutoff) &&
            (list->next == list->count || list->at[list->next].bound < list->least))
            TRY(APPEND(chosen, list, error));
    shortlists lists = {chosen.at, chosen.count, &self->memory};
    if (lists.count)
        TRY(list_by_seeds(owner, index, &lists, aim, error));
    if (lists.count == 0 || self->scouting)
        return ADIAG_OK;
    if (!scores_first(owner, wanted))
        return list_whole_pairs(self, lists, error);
    if (owner->options.sites && aim != AIM_RIVALS)
        return list_for_sites(owner, lists, error);
    return list_best_scores(owner, lists, scores_to_keep(owner, lists, aim, wanted), error);
}

void listing_free(listing *self)
{
    free(self->lists.at);
    index_clear(&self->own_index);
    arena_free(&self->memory);
}
