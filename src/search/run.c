#include "search/run.h"

#include "base/status.h"
#include "search/rounds.h"

/* Nothing is left out, so there is nothing to rule out or to rank. */
static bool has_row_for_each_pair(const call *self)
{
    return !self->searching && !self->translated && !has_several_hits(self) &&
           !limits_score(&self->filter) && !limits_columns(&self->filter);
}

/* A table of scores or totals has no roles, and neither has a pair that stands alone. */
static bool has_roles(const call *self)
{
    const adiag_align_options *options = &self->options;
    return self->searching || has_several_hits(self) ||
           !(self->lone_pairs || options->score_only || options->detail == ADIAG_DETAIL_TOTALS);
}

/* A group's primary row is the first with its best score. */
static adiag_status rate_primaries(listing *groups, const ranker *ranks, adiag_error *error)
{
    for (size_t at = ranks->order.count; at-- > 0 && ranks->order.at[at].group >= groups->first;) {
        shortlist *list = &groups->lists.at[ranks->order.at[at].group - groups->first];
        adiag_alignment *row = &ranks->rows.alignments[ranks->order.at[at].index];
        if (!list->primary || row->score >= list->primary->score)
            list->primary = row;
    }
    for (size_t at = 0; at < groups->count; at++)
        if (groups->lists.at[at].primary)
            groups->lists.at[at].primary->mapping_quality = ADIAG_TOP_QUALITY;
    return weigh_rivals(groups, 0, error);
}

ranker ranker_for(const call *owner)
{
    ranker ranks = {.rules = rules_of(owner)};
    /* The only target's best row is a cut-off for its other places. */
    if (ranks.rules.one_row && !owner->batch.pairs && owner->batch.target_count == 1)
        ranks.rules.top = 1;
    return ranks;
}

static adiag_status run_stages(const call *owner, adiag_results *results, adiag_error *error);

adiag_status rank_all_groups(listing *groups, ranker *ranks, adiag_results *split,
                             adiag_error *error)
{
    const call *owner = groups->owner;
    if (owner->translated)
        return run_frames(owner, run_stages, ranks, split, error);
    while (listing_has_more(groups)) {
        TRY(listing_advance(groups, error));
        /* Split targets compete for each stretch of a query, and not for a rank. Otherwise
         * candidates are aligned in rounds and ranked, and the best is weighed against its rivals.
         */
        if (owner->options.hits == ADIAG_HITS_SPLIT) {
            TRY(add_split_rows(groups, split, error));
            continue;
        }
        TRY(rank_in_rounds(groups, ranks, error));
        if (owner->options.mapping_quality)
            TRY(rate_primaries(groups, ranks, error));
    }
    return ADIAG_OK;
}

static adiag_status run_stages(const call *owner, adiag_results *results, adiag_error *error)
{
    FREED_BY(listing_free) listing groups = {.owner = owner};
    FREED_BY(ranker_free) ranker ranks = ranker_for(owner);
    const adiag_hits hits = owner->options.hits;
    if (has_row_for_each_pair(owner)) {
        TRY(align_every_pair(owner, results, error));
    } else {
        TRY(rank_all_groups(&groups, &ranks, results, error));
        if (hits != ADIAG_HITS_SPLIT)
            ranker_finish(&ranks, results);
    }
    if (has_roles(owner))
        TRY(mark_roles(results, owner->batch.query_count, hits, error));
    return ranks.hits_dropped ? stream_hits(owner, &ranks, results, error) : ADIAG_OK;
}

adiag_status run_call(call *owner, adiag_results **results, adiag_error *error)
{
    adiag_results *made = allocate_plain(1, sizeof *made, error);
    if (!made)
        return ADIAG_ERROR_MEMORY;
    *made = (adiag_results){0};
    call_begin(owner);
    return results_hand_over(made, call_end(owner, run_stages(owner, made, error), error), results);
}
