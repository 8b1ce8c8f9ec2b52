/* Queries against targets that come in pieces, and go by once for each pass. */
#include "pipeline/pipeline.h"

#include "base/status.h"

/* ---- align ---- */

typedef struct lone_query {
    const alignment_report *report;
    block_slice query;
    size_t piece;      /* the one in hand, by its first record */
    size_t best_piece; /* SIZE_MAX while there is no row, or if the format marks no primary one */
    double best_score;
} lone_query;

static adiag_status note_best_score(void *user, adiag_results *rows, adiag_error *error)
{
    (void)error;
    lone_query *lone = user;
    for (size_t i = 0; i < adiag_results_count(rows); i++) {
        const adiag_alignment *found = adiag_results_get(rows, i);
        if (found->score > lone->best_score && report_shows(lone->report, found)) {
            lone->best_score = found->score;
            lone->best_piece = lone->piece;
        }
    }
    adiag_results_free(rows);
    return ADIAG_OK;
}

static adiag_status align_piece(pipeline *self, block_slice piece, void *state, adiag_error *error)
{
    lone_query *lone = state;
    lone->piece = piece.block->records.first;
    const result_batch records = {{lone->query, piece},
                                  .lacks_primary = lone->piece != lone->best_piece};
    if (!self->repeating)
        return call_and_send(self, records, error);
    adiag_align_options how = self->how;
    how.sink = note_best_score;
    how.user = lone;
    const adiag_batch batch = begin_call(self, &records, &how);
    adiag_results *rows;
    TRY(adiag_align(self->run->context, self->in.scoring, &batch, &how, &rows, error));
    return note_best_score(lone, rows, error);
}

static adiag_status revisit_targets(pipeline *self, piece_visitor *visit, void *state,
                                    adiag_error *error)
{
    repeat_cells(self, true);
    TRY(visit_targets(self, visit, state, error));
    repeat_cells(self, false);
    return ADIAG_OK;
}

/* To mark the primary row takes a pass of its own, which finds the piece that has it. */
adiag_status align_in_pieces(pipeline *self, block_slice query, adiag_error *error)
{
    const report_format *format = self->report.format;
    lone_query lone = {&self->report, query, .best_piece = SIZE_MAX, .best_score = -INFINITY};
    if (format->marks_primary)
        TRY(revisit_targets(self, align_piece, &lone, error));
    else if (needs_targets_first(format) && !self->targets_counted)
        TRY(visit_targets(self, NULL, NULL, error));
    if (!format->marks_primary || lone.best_piece != SIZE_MAX)
        TRY(visit_targets(self, align_piece, &lone, error));
    /* A batch of no alignments gives the query its unaligned row, if it has had no other. */
    return send_results(self, (result_batch){.sides = {query}}, error);
}

/* ---- search ---- */

typedef struct piecewise_search {
    adiag_align_options how;
    block_slice queries;
    adiag_ranking *ranking;
    adiag_results *found; /* once every piece is ranked */
} piecewise_search;

/* The pass that ranks may have one before it that scouts, and one after it that rates. */
static adiag_status search_piece(pipeline *self, block_slice piece, void *state, adiag_error *error)
{
    piecewise_search *search = state;
    adiag_context *context = self->run->context;
    const adiag_scoring *scoring = self->in.scoring;
    adiag_align_options *how = &search->how;
    const sequence_block *targets = &piece.block->records;
    const adiag_batch batch =
        begin_call(self, &(result_batch){.sides = {search->queries, piece}}, how);
    if (search->found)
        return adiag_ranking_rate(context, scoring, &batch, targets->first, how, search->found,
                                  error);
    if (self->repeating)
        return adiag_ranking_scout(context, scoring, &batch, how, search->ranking, error);
    TRY(adiag_ranking_add(context, scoring, &batch, how, search->ranking, error));
    TRY(writer_wait(&self->writer, error)); /* it may be writing the last queries' kept targets */
    return keep_named_targets(&self->kept, adiag_ranking_rows(search->ranking), targets, error);
}

static adiag_status rank_pieces(pipeline *self, piecewise_search *search, adiag_error *error)
{
    TRY(adiag_ranking_create(&search->ranking, error));
    if (self->targets_rewind && self->how.top == 1 && self->how.hits == ADIAG_HITS_BEST &&
        adiag_scoring_describe(self->in.scoring)->alphabet == ADIAG_ALPHABET_DNA)
        TRY(revisit_targets(self, search_piece, search, error));
    TRY(visit_targets(self, search_piece, search, error));
    TRY(adiag_ranking_finish(search->ranking, &search->found, error));
    self->filter.database_letters = self->report.target_letters;
    self->filter.database_sequences = self->report.target_count;
    return search->how.mapping_quality ? revisit_targets(self, search_piece, search, error)
                                       : ADIAG_OK;
}

adiag_status search_in_pieces(pipeline *self, block_slice queries, adiag_error *error)
{
    piecewise_search search = {.how = self->how, .queries = queries};
    /* Under a split, targets compete for a query's letters, so they must meet in one call. No
     * stretch scores more than its whole query, so only those whose score passes are kept for it.
     */
    const bool split = self->how.hits == ADIAG_HITS_SPLIT;
    adiag_filter filter = self->filter;
    if (split) {
        filter.min_identity = filter.min_coverage = filter.min_target_coverage = 0;
        filter.max_drop = ADIAG_UNSET;
        search.how.filter = &filter;
        search.how.hits = ADIAG_HITS_BEST;
        search.how.top = ADIAG_TOP_ALL;
        search.how.score_only = true;
    }
    const adiag_status status = rank_pieces(self, &search, error);
    adiag_ranking_free(search.ranking);
    result_batch results = {.sides = {queries}, .kept = &self->kept};
    if (status == ADIAG_OK && !split) {
        results.alignments = search.found;
        return send_results(self, results, error);
    }
    adiag_results_free(search.found);
    TRY(status);
    self->kept.renumbered = true;
    repeat_cells(self, true);
    TRY((self->kept.count ? call_and_send : send_results)(self, results, error));
    repeat_cells(self, false);
    return ADIAG_OK;
}
