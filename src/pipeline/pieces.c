/* Queries against targets that come in pieces, and go by once for each pass. */
#include "pipeline/pipeline.h"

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

static void align_piece(pipeline *self, block_slice piece, void *state)
{
    lone_query *lone = state;
    lone->piece = piece.block->records.first;
    const result_batch records = {{lone->query, piece},
                                  .lacks_primary = lone->piece != lone->best_piece};
    if (self->repeating)
        (void)note_best_score(lone, call_library(self, &records, note_best_score, lone), NULL);
    else
        call_and_send(self, records);
}

static void revisit_targets(pipeline *self, piece_visitor *visit, void *state)
{
    repeat_cells(self, true);
    visit_targets(self, visit, state);
    repeat_cells(self, false);
}

/* To mark the primary row takes a pass of its own, which finds the piece that has it. */
void align_in_pieces(pipeline *self, block_slice query)
{
    const report_format *format = self->report.format;
    lone_query lone = {&self->report, query, .best_piece = SIZE_MAX, .best_score = -INFINITY};
    if (format->marks_primary)
        revisit_targets(self, align_piece, &lone);
    else if (needs_targets_first(format) && !self->targets_counted)
        visit_targets(self, NULL, NULL);
    if (!format->marks_primary || lone.best_piece != SIZE_MAX)
        visit_targets(self, align_piece, &lone);
    /* A batch of no alignments gives the query its unaligned row, if it has had no other. */
    writer_send(&self->writer, (result_batch){.sides = {query}});
}

/* ---- search ---- */

typedef struct piecewise_search {
    adiag_align_options how;
    block_slice queries;
    adiag_ranking *ranking;
    adiag_results *found; /* once every piece is ranked */
} piecewise_search;

/* The pass that ranks may have one before it that scouts, and one after it that rates. */
static void search_piece(pipeline *self, block_slice piece, void *state)
{
    piecewise_search *search = state;
    adiag_context *context = self->run->context;
    const adiag_scoring *scoring = self->in.scoring;
    adiag_align_options *how = &search->how;
    const sequence_block *targets = &piece.block->records;
    const adiag_batch batch =
        begin_call(self, &(result_batch){.sides = {search->queries, piece}}, how);
    if (search->found) {
        OR_QUIT(adiag_ranking_rate(context, scoring, &batch, targets->first, how, search->found,
                                   &error));
    } else if (self->repeating) {
        OR_QUIT(adiag_ranking_scout(context, scoring, &batch, how, search->ranking, &error));
    } else {
        OR_QUIT(adiag_ranking_add(context, scoring, &batch, how, search->ranking, &error));
        await_writer(self->run); /* it may still need the targets kept for the queries before */
        keep_named_targets(&self->kept, adiag_ranking_rows(search->ranking), targets);
    }
}

static adiag_results *rank_pieces(pipeline *self, block_slice queries, adiag_align_options how)
{
    piecewise_search search = {how, .queries = queries};
    OR_QUIT(adiag_ranking_create(&search.ranking, &error));
    if (self->targets_rewind && how.top == 1 && how.hits == ADIAG_HITS_BEST &&
        adiag_scoring_describe(self->in.scoring)->alphabet == ADIAG_ALPHABET_DNA)
        revisit_targets(self, search_piece, &search);
    visit_targets(self, search_piece, &search);
    OR_QUIT(adiag_ranking_finish(search.ranking, &search.found, &error));
    adiag_ranking_free(search.ranking);
    self->filter.database_letters = self->report.target_letters;
    self->filter.database_sequences = self->report.target_count;
    if (how.mapping_quality)
        revisit_targets(self, search_piece, &search);
    return search.found;
}

void search_in_pieces(pipeline *self, block_slice queries)
{
    result_batch results = {.sides = {queries}, .kept = &self->kept};
    if (self->how.hits != ADIAG_HITS_SPLIT) {
        results.alignments = rank_pieces(self, queries, self->how);
        writer_send(&self->writer, results);
        return;
    }
    /* Targets compete for a query's letters, so they must meet in one call. No stretch scores more
     * than its whole query, so only those whose score passes are kept for it. */
    adiag_filter filter = self->filter;
    filter.min_identity = filter.min_coverage = filter.min_target_coverage = 0;
    filter.max_drop = ADIAG_UNSET;
    adiag_align_options how = self->how;
    how.filter = &filter;
    how.hits = ADIAG_HITS_BEST;
    how.top = ADIAG_TOP_ALL;
    how.score_only = true;
    adiag_results_free(rank_pieces(self, queries, how));
    self->kept.renumbered = true;
    repeat_cells(self, true);
    if (self->kept.count)
        results.alignments = call_library(self, &results, NULL, NULL);
    writer_send(&self->writer, results);
    repeat_cells(self, false);
}
