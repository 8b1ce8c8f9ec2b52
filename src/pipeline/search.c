/* The driver of search. */
#include "pipeline/pipeline.h"

#include "base/numbers.h"
#include "base/status.h"

/* A piece must hold enough targets of every length to fill the lanes. */
enum { MIN_PIECE_LETTERS = 1 << 25 };
/* An index that the budget cannot keep is built again for each block of queries, so a block
 * may have one for so many bytes of it. */
enum { BUDGET_PER_QUERY = 8192 };
/* A call's hits may be this many for each record of a batch. */
enum { HITS_PER_RECORD = 16 };
/* A call gets at most this many times the queries of the one before. */
enum { MOST_GROWTH = 16 };

/* ---- A database in pieces ---- */

typedef struct piecewise_search {
    adiag_align_options how;
    bool scouts;
    adiag_ranking *ranking;
    result_batch results;
} piecewise_search;

static adiag_status scout_piece(pipeline *self, input_block *piece, void *state, adiag_error *error)
{
    piecewise_search *search = state;
    const result_batch records = {.sides = {search->results.sides[QUERY], whole_block(piece)}};
    const adiag_batch batch = result_batch_input(&records);
    search->how.circular = result_batch_circles(&records);
    return adiag_ranking_scout(self->run->context, self->in.scoring, &batch, &search->how,
                               search->ranking, error);
}

static adiag_status rank_piece(pipeline *self, input_block *piece, void *state, adiag_error *error)
{
    piecewise_search *search = state;
    const result_batch records = {.sides = {search->results.sides[QUERY], whole_block(piece)}};
    const adiag_batch batch = result_batch_input(&records);
    progress_set_span(span_within(slice_share(records.sides[QUERY]), piece->share));
    gather_advice(self, &records, &batch);
    search->how.circular = result_batch_circles(&records);
    TRY(adiag_ranking_add(self->run->context, self->in.scoring, &batch, &search->how,
                          search->ranking, error));
    return keep_named_targets(search->results.kept, adiag_ranking_rows(search->ranking),
                              &piece->records, error);
}

static adiag_status rate_piece(pipeline *self, input_block *piece, void *state, adiag_error *error)
{
    piecewise_search *search = state;
    const result_batch records = {.sides = {search->results.sides[QUERY], whole_block(piece)}};
    const adiag_batch batch = result_batch_input(&records);
    search->how.circular = result_batch_circles(&records);
    return adiag_ranking_rate(self->run->context, self->in.scoring, &batch, piece->records.first,
                              &search->how, search->results.alignments, error);
}

/* A pass whose cells are counted in another. */
static adiag_status revisit_targets(pipeline *self, block_visitor visit, piecewise_search *search,
                                    adiag_error *error)
{
    const adiag_usage before = *adiag_context_usage(self->run->context);
    progress_set_span((progress_span){0, 0});
    TRY(visit_targets(self, visit, search, error));
    note_repeated_cells(self->run, &before);
    return ADIAG_OK;
}

static adiag_status rank_pieces(pipeline *self, piecewise_search *search, adiag_error *error)
{
    search->results.kept = allocate_zeroed(1, sizeof(kept_targets), error);
    if (!search->results.kept)
        return ADIAG_ERROR_MEMORY;
    TRY(adiag_ranking_create(&search->ranking, error));
    adiag_status status =
        search->scouts ? revisit_targets(self, scout_piece, search, error) : ADIAG_OK;
    if (status == ADIAG_OK)
        status = visit_targets(self, rank_piece, search, error);
    if (status == ADIAG_OK)
        status = adiag_ranking_finish(search->ranking, &search->results.alignments, error);
    adiag_ranking_free(search->ranking);
    self->filter.database_letters = self->report.target_letters;
    self->filter.database_sequences = self->report.target_count;
    if (status == ADIAG_OK && search->how.mapping_quality)
        status = revisit_targets(self, rate_piece, search, error);
    return status;
}

static adiag_status search_pieces(pipeline *self, block_slice queries, adiag_error *error)
{
    piecewise_search search = {.how = self->how, .results.sides = {queries}};
    search.scouts = self->targets_rewind && self->how.top == 1 &&
                    self->how.hits == ADIAG_HITS_BEST &&
                    adiag_scoring_describe(self->in.scoring)->alphabet == ADIAG_ALPHABET_DNA;
    if (self->how.hits != ADIAG_HITS_SPLIT)
        return send_results(self, &search.results, rank_pieces(self, &search, error), error);
    /* Targets compete for a query's letters, so they must meet in one call. No stretch scores more
     * than its whole query, so only those whose score passes are kept for it. */
    adiag_filter filter = self->filter;
    filter.min_identity = filter.min_coverage = filter.min_target_coverage = 0;
    filter.max_drop = ADIAG_UNSET;
    search.how.filter = &filter;
    search.how.hits = ADIAG_HITS_BEST;
    search.how.top = ADIAG_TOP_ALL;
    search.how.score_only = true;
    adiag_status status = rank_pieces(self, &search, error);
    adiag_results_free(search.results.alignments);
    search.results.alignments = NULL;
    if (status == ADIAG_OK)
        status = gather_kept_targets(search.results.kept, error);
    if (status != ADIAG_OK || search.results.kept->count == 0)
        return send_results(self, &search.results, status, error);
    const library_call call = {.function = adiag_search, .how = self->how, .repeated = true};
    return call_and_send(self, call, search.results, error);
}

/* ---- The queries ---- */

/* How many queries one call may get, if each has this many hits. */
static size_t call_size(const pipeline *self, size_t hits)
{
    return MAX(1, self->batch.records * HITS_PER_RECORD / MAX(1, hits));
}

/* `whole` is the database, or NULL if that comes in pieces. */
static adiag_status search_block(pipeline *self, input_block *block, input_block *whole,
                                 size_t *size, adiag_error *error)
{
    for (block_slice queries = {block, 0, 0}; queries.first < block->records.count;
         queries.first += queries.count) {
        queries.count = MIN(*size, block->records.count - queries.first);
        const size_t before = self->rows_sent;
        if (whole) {
            progress_set_span(slice_share(queries));
            TRY(call_and_send(self, (library_call){.function = adiag_search, .how = self->how},
                              (result_batch){.sides = {queries, whole_block(whole)}}, error));
        } else {
            TRY(search_pieces(self, queries, error));
        }
        /* Under a filter a query has far fewer hits than `top` allows, and a call of few queries
         * is slow. So the hits of one call size the next. */
        const size_t hits = DIVIDE_UP(self->rows_sent - before, queries.count);
        *size = MIN(call_size(self, hits), *size * MOST_GROWTH);
    }
    return ADIAG_OK;
}

adiag_status search_database(pipeline *self, adiag_error *error)
{
    block_reader *queries = &self->readers[QUERY];
    block_limits limits = self->batch;
    limits.records = MAX(limits.records, self->run->max_memory / BUDGET_PER_QUERY);
    TRY(reader_start(queries, self->in.sources[QUERY], limits, error));
    input_block *block, *whole;
    TRY(reader_next(queries, &block, error));
    if (!block)
        return visit_for_header(self, error);

    size_t size = call_size(self, self->how.top);
    const bool several_passes =
        self->how.mapping_quality || block->records.count > size || !reader_is_one_block(queries);
    const block_limits pieces =
        piece_limits(self, MAX(self->batch.letters, MIN_PIECE_LETTERS), self->batch.ring);
    TRY(start_targets(self, several_passes, pieces, error));
    TRY(take_whole_targets(self, &whole, error));
    if (whole)
        size = MAX(size, call_size(self, whole->records.count));
    while (block) {
        TRY(search_block(self, block, whole, &size, error));
        TRY(reader_next(queries, &block, error));
    }
    return ADIAG_OK;
}
