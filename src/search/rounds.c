#include "search/rounds.h"

#include "base/status.h"

typedef LIST(hit_job) job_list;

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
static adiag_status choose_candidates(const listing *groups, size_t wanted, job_list *chosen,
                                      adiag_error *error)
{
    const size_t most = candidates_at_once(groups->owner);
    chosen->count = 0;
    for (size_t at = 0; at < groups->count && chosen->count <= most; at++) {
        shortlist *list = &groups->lists.at[at];
        const size_t before = chosen->count, share = MAX(wanted, 2 * list->next);
        for (; list->next < list->count; list->next++) {
            const candidate *next = &list->at[list->next];
            if (next->bound < list->least ||
                (chosen->count - before >= share && next->bound < NO_BOUND))
                break;
            const hit_job work = {list->query, next, 1, least_to_align(groups->owner, list),
                                  groups->first + at};
            if (may_have_rows(groups->owner, list->query, next))
                TRY(APPEND(*chosen, work, error));
        }
    }
    return ADIAG_OK;
}

/* A cut-off falls again only if a better alignment of its pair has failed. What was passed over for
 * it is then tried anew. */
static void follow_cutoffs(const listing *groups, ranker *ranks, double *all_cutoffs)
{
    const call *owner = groups->owner;
    double *cutoffs = all_cutoffs + groups->first;
    for (size_t at = 0; at < groups->count; at++)
        cutoffs[at] = NAN;
    ranker_settle(ranks, all_cutoffs);
    for (size_t at = 0; at < groups->count; at++) {
        shortlist *list = &groups->lists.at[at];
        list->has_cutoff = !isnan(cutoffs[at]);
        const int32_t least =
            list->has_cutoff
                ? MAX(list->passing, scaled(owner->scoring, cutoffs[at]) - telling_lead(owner))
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

adiag_status rank_in_rounds(listing *groups, ranker *ranks, adiag_error *error)
{
    const call *owner = groups->owner;
    const ranking_rules rules = ranks->rules;
    const bool seeks_best =
        rules.one_row && (rules.top == 1 || rules.top < owner->batch.target_count);
    FREED_BY(list_free) job_list chosen = {0};
    double *cutoffs = NULL;
    TRY(TAKE(&groups->memory, cutoffs, groups->first + groups->count, error));
    for (;;) {
        TRY(list_candidates(groups, seeks_best ? AIM_BEST_ROWS : AIM_ALL_ROWS,
                            targets_wanted(rules), error));
        TRY(choose_candidates(groups, targets_wanted(rules), &chosen, error));
        if (chosen.count == 0 && (groups->scouting || listing_is_complete(groups)))
            break;
        TRY((has_several_hits(owner) ? add_hit_rows : add_best_rows)(groups, chosen.at,
                                                                     chosen.count, ranks, error));
        if (rules.top < ADIAG_TOP_ALL)
            follow_cutoffs(groups, ranks, cutoffs);
    }
    ranker_settle(ranks, NULL);
    ranker_drop_failing(ranks);
    return ADIAG_OK;
}
