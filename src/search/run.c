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
static adiag_status rate_primaries(call_state *self, adiag_error *error)
{
    const listing *groups = &self->groups;
    const ranker *ranks = &self->ranks;
    for (size_t at = ranks->count; at-- > 0 && ranks->order.at[at].group >= groups->first;) {
        shortlist *list = &groups->lists.at[ranks->order.at[at].group - groups->first];
        adiag_alignment *row = &ranks->rows.alignments[ranks->order.at[at].index];
        if (!list->primary || row->score >= list->primary->score)
            list->primary = row;
    }
    for (size_t at = 0; at < groups->count; at++)
        if (groups->lists.at[at].primary)
            groups->lists.at[at].primary->mapping_quality = ADIAG_TOP_QUALITY;
    return weigh_rivals(&self->groups, 0, error);
}

static void state_init(call_state *self, const call *owner)
{
    *self = (call_state){
        .groups = {owner, .index = owner->options.index ? owner->options.index : &self->own_index},
        .ranks.rules = rules_of(owner)};
    /* The only target's best row is a cut-off for its other places. */
    if (self->ranks.rules.one_row && !owner->batch.pairs && owner->batch.target_count == 1)
        self->ranks.rules.top = 1;
}

static void state_free(call_state *self)
{
    listing_free(&self->groups);
    ranker_free(&self->ranks);
    index_clear(&self->own_index);
}

static adiag_status run_proteins(const call *owner, adiag_results *results, adiag_error *error);

adiag_status rank_all_groups(call_state *self, adiag_results *split, adiag_error *error)
{
    const call *owner = self->groups.owner;
    if (owner->translated)
        return run_frames(owner, run_proteins, &self->ranks, split, error);
    while (listing_has_more(&self->groups)) {
        TRY(listing_advance(&self->groups, error));
        /* Split targets compete for each stretch of a query, and not for a rank. Otherwise
         * candidates are aligned in rounds and ranked, and the best is weighed against its rivals.
         */
        if (owner->options.hits == ADIAG_HITS_SPLIT) {
            TRY(add_split_rows(&self->groups, split, error));
            continue;
        }
        TRY(rank_in_rounds(&self->groups, &self->ranks, error));
        if (owner->options.mapping_quality)
            TRY(rate_primaries(self, error));
    }
    return ADIAG_OK;
}

static adiag_status run_stages(call_state *self, adiag_results *results, adiag_error *error)
{
    const call *owner = self->groups.owner;
    const adiag_hits hits = owner->options.hits;
    if (has_row_for_each_pair(owner)) {
        TRY(align_every_pair(owner, results, error));
    } else {
        TRY(rank_all_groups(self, results, error));
        if (hits != ADIAG_HITS_SPLIT)
            ranker_finish(&self->ranks, results);
    }
    if (has_roles(owner))
        TRY(mark_roles(results, owner->batch.query_count, hits, error));
    return self->ranks.hits_dropped ? stream_hits(owner, &self->ranks, results, error) : ADIAG_OK;
}

static adiag_status run_proteins(const call *owner, adiag_results *results, adiag_error *error)
{
    call_state self;
    state_init(&self, owner);
    const adiag_status status = run_stages(&self, results, error);
    state_free(&self);
    return status;
}

void call_state_begin(call_state *self, call *owner)
{
    state_init(self, owner);
    owner->lead = owner->options.mapping_quality ? telling_lead(owner->scoring) : 0;
    call_begin(owner);
}

adiag_status call_state_end(call_state *self, adiag_status status, adiag_error *error)
{
    state_free(self);
    return call_end(self->groups.owner, status, error);
}

adiag_status run_call(call *owner, adiag_results **results, adiag_error *error)
{
    adiag_results *made = allocate_plain(1, sizeof *made, error);
    if (!made)
        return ADIAG_ERROR_MEMORY;
    *made = (adiag_results){0};
    call_state self;
    call_state_begin(&self, owner);
    const adiag_status status = call_state_end(&self, run_stages(&self, made, error), error);
    return results_hand_over(made, status, results);
}
