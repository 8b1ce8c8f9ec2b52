#include "pipeline/search.h"

#include "base/numbers.h"
#include "base/status.h"

/* A piece must hold enough targets of every length to fill the lanes. */
enum { MIN_PIECE_LETTERS = 1 << 25, HITS_PER_RECORD = 16 };

/* A database of one piece is ranked and traced in one call. Otherwise only scores are kept. */
static adiag_status rank_piece(pipeline *self, input_block *piece, void *state, adiag_error *error)
{
    result_batch *results = state;
    result_batch part = {.sides = {results->sides[QUERY], whole_block(piece)}};
    const bool only_piece = reader_is_one_block(&self->readers[TARGET]);
    const adiag_batch batch = result_batch_input(&part);
    adiag_align_options how = self->settings->how;
    how.score_only |= !only_piece;
    progress_part(span_within(part.sides[QUERY].block->share, piece->share));
    TRY(adiag_search(self->run->context, self->in.scoring, &batch, &how, &part.alignments, error));
    if (only_piece) {
        *results = part;
        return ADIAG_OK;
    }
    const adiag_status status =
        running_top_merge(&results->top, part.alignments, &piece->records, how.top, error);
    result_batch_free(&part);
    return status;
}

static adiag_status trace_top_hits(pipeline *self, result_batch *results, adiag_error *error)
{
    const running_top *best = results->top;
    adiag_pair *pairs;
    TRY(reserve_pairs(self, best->hit_count, &pairs, error));
    for (size_t i = 0; i < best->hit_count; i++)
        pairs[i] = (adiag_pair){best->hits[i].query, best->hits[i].target};
    return align_again(self, &self->settings->how, results, pairs, best->hit_count, error);
}

static adiag_status search_block(pipeline *self, input_block *queries, adiag_error *error)
{
    result_batch results = {.sides = {whole_block(queries)}};
    adiag_status status = visit_targets(self, rank_piece, &results, error);
    if (status == ADIAG_OK && results.top && !self->settings->how.score_only)
        status = trace_top_hits(self, &results, error);
    return send_results(self, &results, status, error);
}

adiag_status search_database(pipeline *self, adiag_error *error)
{
    block_reader *queries = &self->readers[QUERY];
    block_limits limits = self->batch;
    limits.records =
        MIN(limits.records, DIVIDE_UP(limits.records * HITS_PER_RECORD, self->settings->how.top));
    TRY(reader_start(queries, self->in.sources[QUERY], limits, error));

    input_block *block;
    TRY(reader_next(queries, &block, error));
    if (!block)
        return visit_for_header(self, error);
    const block_limits pieces =
        piece_limits(self, MAX(self->batch.letters, MIN_PIECE_LETTERS), self->batch.ring);
    TRY(start_targets(self, !reader_is_one_block(queries), pieces, error));
    while (block) {
        TRY(search_block(self, block, error));
        TRY(reader_next(queries, &block, error));
    }
    return ADIAG_OK;
}
