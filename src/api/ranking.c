/* The entry points of antidiag/ranking.h, and of the index that a series of calls keeps. */
#include "api/options.h"
#include "base/status.h"
#include "search/pieces.h"
#include "seeds/seed_search.h"

#include <stdlib.h>

adiag_status adiag_ranking_create(adiag_ranking **self, adiag_error *error)
{
    TRY(require(self, "the place for the ranking", error));
    *self = allocate_zeroed(1, sizeof **self, error);
    return *self ? ADIAG_OK : ADIAG_ERROR_MEMORY;
}

static adiag_status take_piece(adiag_context *context, const adiag_scoring *scoring,
                               const adiag_batch *piece, const adiag_align_options *options,
                               bool scouting, adiag_ranking *self, adiag_error *error)
{
    TRY(require(self, "the ranking", error));
    call search = {context, scoring, .searching = true};
    TRY(call_prepare(&search, piece, options, error));
    if (search.options.hits == ADIAG_HITS_SPLIT)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "split alignment needs all targets at once");
    if (self->cutoffs && self->query_count != search.batch.query_count)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "every piece must have the same queries");
    return search_piece(&search, options && options->filter && options->filter->database_sequences,
                        scouting, self, error);
}

adiag_status adiag_ranking_scout(adiag_context *context, const adiag_scoring *scoring,
                                 const adiag_batch *piece, const adiag_align_options *options,
                                 adiag_ranking *self, adiag_error *error)
{
    return take_piece(context, scoring, piece, options, true, self, error);
}

adiag_status adiag_ranking_add(adiag_context *context, const adiag_scoring *scoring,
                               const adiag_batch *piece, const adiag_align_options *options,
                               adiag_ranking *self, adiag_error *error)
{
    return take_piece(context, scoring, piece, options, false, self, error);
}

const adiag_results *adiag_ranking_rows(const adiag_ranking *self)
{
    return self ? &self->ranks.rows : NULL;
}

adiag_status adiag_ranking_finish(adiag_ranking *self, adiag_results **results, adiag_error *error)
{
    TRY(require(results, "the place for the results", error));
    *results = NULL;
    TRY(require(self, "the ranking", error));
    adiag_results *made = allocate_zeroed(1, sizeof *made, error);
    return results_hand_over(made, made ? finish_pieces(self, made, error) : ADIAG_ERROR_MEMORY,
                             results);
}

adiag_status adiag_ranking_rate(adiag_context *context, const adiag_scoring *scoring,
                                const adiag_batch *piece, size_t first_target,
                                const adiag_align_options *options, adiag_results *results,
                                adiag_error *error)
{
    TRY(require(results, "the results", error));
    call search = {context, scoring, .searching = true};
    TRY(call_prepare(&search, piece, options, error));
    return rate_in_piece(&search, first_target, results, error);
}

void adiag_ranking_free(adiag_ranking *self)
{
    if (!self)
        return;
    ranker_free(&self->ranks);
    free(self->cutoffs);
    free(self);
}

adiag_status adiag_index_create(adiag_index **index, adiag_error *error)
{
    TRY(require(index, "the place for the index", error));
    *index = allocate_zeroed(1, sizeof **index, error);
    return *index ? ADIAG_OK : ADIAG_ERROR_MEMORY;
}

void adiag_index_free(adiag_index *index)
{
    if (index)
        index_clear(index);
    free(index);
}
