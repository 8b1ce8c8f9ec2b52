#include "search/run.h"

#include "base/status.h"
#include "search/all_vs_all.h"
#include "search/hit_rows.h"
#include "search/roles.h"
#include "search/rounds.h"
#include "search/score_all.h"

#include <stdlib.h>

static bool has_row_for_each_pair(const call *self)
{
    return !self->searching && !has_several_hits(self) && !limits_score(&self->filter) &&
           !limits_columns(&self->filter);
}

/* A table of scores or totals has no roles, and neither has a pair that stands alone. */
static bool has_roles(const call *self)
{
    const adiag_align_options *options = &self->options;
    return self->searching || has_several_hits(self) ||
           !(self->lone_pairs || options->score_only || options->detail == ADIAG_DETAIL_TOTALS);
}

static adiag_status run_stages(const call *self, listing *groups, ranker *ranks,
                               adiag_results *results, adiag_error *error)
{
    const adiag_hits hits = self->options.hits;
    if (has_row_for_each_pair(self)) {
        TRY((self->triangle ? align_triangle : align_or_rank)(self, results, error));
    } else {
        do {
            TRY(listing_advance(groups, error));
            TRY(hits == ADIAG_HITS_SPLIT ? add_split_rows(groups, results, error)
                                         : rank_in_rounds(groups, ranks, error));
        } while (groups->count && groups->first + groups->count < group_count(self));
        if (hits != ADIAG_HITS_SPLIT)
            TRY(ranker_finish(ranks, results, error));
    }
    if (hits == ADIAG_HITS_ALL && ranks->rules.one_row)
        return stream_hits(self, ranks, results, error);
    return has_roles(self) ? mark_roles(results, self->batch.query_count, hits, error) : ADIAG_OK;
}

static adiag_status run_under(call *self, ranking_rules rules, adiag_results *results,
                              adiag_error *error)
{
    listing groups = {.owner = self};
    ranker ranks = {.rules = rules};
    call_begin(self);
    const adiag_status status = run_stages(self, &groups, &ranks, results, error);
    listing_free(&groups);
    ranker_free(&ranks);
    return call_end(self, status, error);
}

adiag_status run_call(call *self, adiag_results **results, adiag_error *error)
{
    adiag_results *made = allocate_zeroed(1, sizeof *made, error);
    const adiag_status status =
        made ? run_under(self, rules_of(self), made, error) : ADIAG_ERROR_MEMORY;
    if (status == ADIAG_OK)
        *results = made;
    else
        results_free(made);
    return status;
}

adiag_status search_piece(call *self, adiag_ranking *whole, adiag_error *error)
{
    ranker *ranks = &whole->ranks;
    ranks->rules = rules_of(self);
    whole->query_count = self->batch.query_count;
    whole->hits = self->options.hits;
    self->options.sink = NULL;
    adiag_results found = {0};
    adiag_status status = run_under(self, ranks->rules, &found, error);
    for (size_t at = 0; status == ADIAG_OK && at < found.count; at++) {
        found.alignments[at].target += whole->target_count;
        status = ranker_add(ranks, found.alignments[at].query, &found.alignments[at], NULL, error);
    }
    whole->were_cut |= found.were_cut;
    whole->target_count += self->batch.target_count;
    results_clear(&found);
    /* Ranking after every piece would take time quadratic in their number. */
    if (status != ADIAG_OK || ranks->count < 2 * ranks->settled)
        return status;
    TRY(ranker_settle(ranks, NULL, error));
    return ranker_compact(ranks, error);
}

adiag_status finish_pieces(adiag_ranking *whole, adiag_results *results, adiag_error *error)
{
    TRY(ranker_finish(&whole->ranks, results, error));
    results->were_cut |= whole->were_cut;
    whole->ranks.count = 0;
    return mark_roles(results, whole->query_count, whole->hits, error);
}
