#include "pipeline/search.h"

#include "base/numbers.h"
#include "base/status.h"

/* A piece must hold enough targets of every length to fill the lanes. */
enum { MIN_PIECE_LETTERS = 1 << 25 };
/* A call's hits may be this many for each record of a batch. */
enum { HITS_PER_RECORD = 16 };
/* A call gets at most this many times the queries of the one before. */
enum { MOST_GROWTH = 16 };

static bool has_several_hits(const pipeline *self)
{
    return self->how.hits != ADIAG_HITS_BEST;
}

/* ---- A database in pieces: keep each piece's scores, then align the targets that are left ---- */

static adiag_status rank_piece(pipeline *self, input_block *piece, void *state, adiag_error *error)
{
    const result_batch *whole = state;
    adiag_filter filter = self->filter;
    adiag_align_options how = self->how;
    how.filter = &filter;
    how.top = whole->top->limit;
    how.hits = ADIAG_HITS_BEST;
    /* No stretch of a query scores higher than all of it, but one may pass the other filters where
     * the best alignment fails them. So for several hits only the score chooses the targets. */
    if (has_several_hits(self)) {
        filter = (adiag_filter)ADIAG_FILTER_INIT;
        filter.min_score = self->filter.min_score;
        filter.max_evalue = self->filter.max_evalue;
        filter.database_letters = self->filter.database_letters;
        filter.database_sequences = self->filter.database_sequences;
    }
    /* The library refuses to score without tracing if a filter needs the alignment's columns. */
    how.score_only = true;
    if (adiag_check_options(self->in.scoring, &how, NULL, NULL) != ADIAG_OK)
        how.score_only = false;

    result_batch found = {.sides = {whole->sides[QUERY], whole_block(piece)}};
    const adiag_batch batch = result_batch_input(&found);
    progress_set_span(span_within(slice_share(found.sides[QUERY]), piece->share));
    TRY(advice_examine(&self->advice, self->run->context, self->in.scoring, &found, &batch, error));
    TRY(adiag_search(self->run->context, self->in.scoring, &batch, &how, &found.alignments, error));
    const adiag_status status =
        running_top_add(whole->top, found.alignments, &piece->records, error);
    result_batch_free(&found);
    return status;
}

static adiag_status rank_pieces(pipeline *self, result_batch *results, adiag_error *error)
{
    running_top *top = results->top = allocate_zeroed(1, sizeof(*top), error);
    if (!top)
        return ADIAG_ERROR_MEMORY;
    top->limit = has_several_hits(self) ? ADIAG_TOP_ALL : self->how.top;
    TRY(visit_targets(self, rank_piece, results, error));
    TRY(running_top_rank(top, error));
    self->advice.top_cut |= top->cut;
    return RESERVE(self->pairs, top->hit_count, error);
}

static adiag_status search_pieces(pipeline *self, block_slice queries, adiag_error *error)
{
    result_batch results = {.sides = {queries}};
    const adiag_status status = rank_pieces(self, &results, error);
    if (status != ADIAG_OK || self->how.score_only || results.top->hit_count == 0)
        return send_results(self, &results, status, error);

    library_call call = {.function = adiag_search, .how = self->how, .repeated = true};
    if (!has_several_hits(self)) {
        const adiag_alignment *hits = results.top->hits.at;
        call.function = adiag_align;
        call.how.filter = NULL;
        call.pairs = self->pairs.at;
        call.pair_count = results.top->hit_count;
        for (size_t i = 0; i < call.pair_count; i++)
            self->pairs.at[i] = (adiag_pair){hits[i].query, hits[i].target};
    }
    return call_and_send(self, call, results, error);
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
    TRY(reader_start(queries, self->in.sources[QUERY], self->batch, error));
    input_block *block, *whole;
    TRY(reader_next(queries, &block, error));
    if (!block)
        return visit_for_header(self, error);

    /* A hit's E-value depends on the whole database's size, which takes a pass to learn. */
    const bool counts_first = !isnan(self->filter.max_evalue);
    size_t size = call_size(self, self->how.top);
    const bool several_passes =
        counts_first || block->records.count > size || !reader_is_one_block(queries);
    const block_limits pieces =
        piece_limits(self, MAX(self->batch.letters, MIN_PIECE_LETTERS), self->batch.ring);
    TRY(start_targets(self, several_passes, pieces, error));
    TRY(take_whole_targets(self, &whole, error));
    if (counts_first && !whole)
        TRY(visit_targets(self, NULL, NULL, error));
    self->filter.database_letters = self->report.target_letters;
    self->filter.database_sequences = self->report.target_count;
    if (whole)
        size = MAX(size, call_size(self, whole->records.count));
    while (block) {
        TRY(search_block(self, block, whole, &size, error));
        TRY(reader_next(queries, &block, error));
    }
    return ADIAG_OK;
}
