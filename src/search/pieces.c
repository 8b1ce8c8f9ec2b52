#include "search/pieces.h"

#include "base/status.h"
#include "search/rounds.h"
#include "search/run.h"

static adiag_status join_rows(adiag_ranking *whole, const ranker *piece, adiag_error *error)
{
    ranker *ranks = &whole->ranks;
    for (const ranked_row *entry = piece->order.at; entry < piece->order.at + piece->order.count;
         entry++) {
        adiag_alignment row = piece->rows.alignments[entry->index];
        row.target += whole->target_count;
        TRY(ranker_add(ranks, *entry, &row, error));
    }
    /* Ranking after every piece would take time quadratic in their number. */
    if (ranks->order.count < ranks->settled + ranks->settled / 2)
        return ADIAG_OK;
    ranker_settle(ranks, whole->cutoffs);
    return ranks->order.count < ranks->rows.count ? ranker_compact(ranks, error) : ADIAG_OK;
}

/* A list that is complete down to its cut-off has shown that so good a row exists. */
static adiag_status scout_groups(listing *groups, ranker *ranks, double *cutoffs,
                                 adiag_error *error)
{
    groups->scouting = true;
    while (groups->cutoffs && groups->owner->options.top == 1 && listing_has_more(groups)) {
        TRY(listing_advance(groups, error));
        TRY(rank_in_rounds(groups, ranks, error));
        for (const shortlist *list = groups->lists.at; list < groups->lists.at + groups->count;
             list++)
            if (list->has_cutoff && list->floor <= list->least)
                cutoffs[list->query] = unscaled(groups->owner->scoring, list->least);
    }
    return ADIAG_OK;
}

adiag_status search_piece(call *owner, bool sized, bool scouting, adiag_ranking *whole,
                          adiag_error *error)
{
    if (!whole->cutoffs) {
        whole->query_count = owner->batch.query_count;
        whole->cutoffs = allocate(whole->query_count, sizeof *whole->cutoffs, error);
        if (!whole->cutoffs)
            return ADIAG_ERROR_MEMORY;
        for (size_t query = 0; query < whole->query_count; query++)
            whole->cutoffs[query] = NAN;
    }
    if (!sized) {
        owner->filter.database_letters += whole->target_letters;
        owner->filter.database_sequences += whole->target_count;
        owner->filter.database_grows = true;
    }
    whole->ranks.rules = rules_of(owner);
    whole->scoring = owner->scoring;
    whole->filter = owner->filter;
    whole->options = owner->options;
    owner->options.sink = NULL;
    owner->options.index = NULL;
    owner->options.mapping_quality = false;

    FREED_BY(listing_free)
    listing groups = {owner, .cutoffs = whole->ranks.rules.one_row ? whole->cutoffs : NULL};
    FREED_BY(ranker_free) ranker ranks = ranker_for(owner);
    call_begin(owner);
    if (scouting)
        return call_end(owner, scout_groups(&groups, &ranks, whole->cutoffs, error), error);
    adiag_status status = rank_all_groups(&groups, &ranks, NULL, error);
    if (status == ADIAG_OK)
        status = join_rows(whole, &ranks, error);
    whole->target_count += owner->batch.target_count;
    whole->target_letters += (uint64_t)owner->target_letters;
    return call_end(owner, status, error);
}

adiag_status finish_pieces(adiag_ranking *whole, adiag_results *results, adiag_error *error)
{
    ranker *ranks = &whole->ranks;
    whole->filter.database_grows = false;
    for (ranked_row *entry = ranks->order.at; entry < ranks->order.at + ranks->order.count; entry++)
        if (entry->verdict == ROW_IN_DOUBT)
            entry->verdict = is_unlikely_by_chance(whole->scoring, &whole->filter, entry->terms)
                                 ? ROW_PASSES
                                 : ROW_FAILS;
    ranker_drop_failing(ranks);
    ranker_finish(ranks, results);
    ranks->order.count = 0;
    TRY(mark_roles(results, whole->query_count, whole->options.hits, error));
    for (size_t at = 0; whole->options.mapping_quality && at < results->count; at++)
        if (results->alignments[at].role == ADIAG_ROLE_PRIMARY)
            results->alignments[at].mapping_quality = ADIAG_TOP_QUALITY;
    return ADIAG_OK;
}

static adiag_status rate_groups(listing *groups, size_t first_target, adiag_results *results,
                                adiag_error *error)
{
    for (size_t next = 0; listing_has_more(groups);) {
        TRY(listing_advance(groups, error));
        for (; next < results->count; next++) {
            adiag_alignment *row = &results->alignments[next];
            if (row->query >= groups->first + groups->count)
                break;
            if (may_lose_more(row))
                groups->lists.at[row->query - groups->first].primary = row;
        }
        TRY(weigh_rivals(groups, first_target, error));
    }
    return ADIAG_OK;
}

adiag_status rate_in_piece(call *owner, size_t first_target, adiag_results *results,
                           adiag_error *error)
{
    owner->options.index = NULL;
    FREED_BY(listing_free) listing groups = {.owner = owner};
    call_begin(owner);
    return call_end(owner, rate_groups(&groups, first_target, results, error), error);
}
