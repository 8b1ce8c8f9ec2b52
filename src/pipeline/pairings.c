#include "pipeline/pairings.h"

#include "base/numbers.h"
#include "base/status.h"

#define MAX_HINT_CELLS 1e8
/* Scores alone take a third to all of the time of tracing, so a pass for them pays only if it
 * leaves few cells to trace. */
#define FEW_PASS_SHARE 0.25

/* ---- The hint that a query may be on the other strand ---- */

static double cells_of(const adiag_batch *batch, const adiag_alignment *pair)
{
    return (double)batch->queries[pair->query].length * (double)batch->targets[pair->target].length;
}

static bool is_cheap(const adiag_batch *batch, const adiag_alignment *pair)
{
    return cells_of(batch, pair) < MAX_HINT_CELLS;
}

static void advise(pipeline *self, const result_batch *forward, const result_batch *reverse)
{
    const adiag_batch batch = result_batch_input(forward);
    for (size_t i = 0, next = 0; i < result_count(forward); i++) {
        const adiag_alignment *found = result_alignment(forward, i);
        const double other =
            is_cheap(&batch, found) ? result_alignment(reverse, next++)->score : NAN;
        if (other > found->score) {
            const report_row row = result_row(forward, found->query, found);
            snprintf(
                self->advice, sizeof(self->advice),
                "%.100s scores higher against %.100s on the reverse strand (%.12g, not %.12g); "
                "try --strand both",
                row.query.name, row.target.name, other, found->score);
            return;
        }
    }
}

static adiag_status try_reverse_strand(pipeline *self, const result_batch *forward,
                                       adiag_error *error)
{
    const adiag_batch batch = result_batch_input(forward);
    adiag_pair *pairs;
    TRY(reserve_pairs(self, result_count(forward), &pairs, error));
    size_t count = 0;
    for (size_t i = 0; i < result_count(forward); i++) {
        const adiag_alignment *found = result_alignment(forward, i);
        if (is_cheap(&batch, found))
            pairs[count++] = (adiag_pair){found->query, found->target};
    }
    if (count == 0)
        return ADIAG_OK;
    adiag_align_options how = self->settings->how;
    how.strand = ADIAG_STRAND_REVERSE;
    how.score_only = true;
    result_batch reverse = {.sides = {forward->sides[QUERY], forward->sides[TARGET]}};
    TRY(align_again(self, &how, &reverse, pairs, count, error));
    advise(self, forward, &reverse);
    result_batch_free(&reverse);
    return ADIAG_OK;
}

/* ---- Batches ---- */

/* Notes how much of the batch reaches --min-score, and traces that if it has only been scored. */
static adiag_status sift(pipeline *self, result_batch *results, bool traced, adiag_error *error)
{
    const adiag_batch batch = result_batch_input(results);
    adiag_pair *pairs;
    TRY(reserve_pairs(self, result_count(results), &pairs, error));
    size_t count = 0;
    double cells = 0, passing_cells = 0;
    for (size_t i = 0; i < result_count(results); i++) {
        const adiag_alignment *found = result_alignment(results, i);
        cells += cells_of(&batch, found);
        if (found->score >= self->settings->how.min_score) {
            passing_cells += cells_of(&batch, found);
            pairs[count++] = (adiag_pair){found->query, found->target};
        }
    }
    self->few_pass = passing_cells < FEW_PASS_SHARE * cells;
    if (traced)
        return ADIAG_OK;
    result_batch_free(results);
    return align_again(self, &self->settings->how, results, pairs, count, error);
}

static adiag_status align_and_send(pipeline *self, result_batch results, const adiag_pair *pairs,
                                   size_t count, adiag_error *error)
{
    adiag_align_options how = self->settings->how;
    how.score_only |= self->few_pass;
    adiag_status status = align_results(self, &how, &results, pairs, count, error);
    if (status == ADIAG_OK && self->settings->strand_hint && self->run->warn && !self->advice[0])
        status = try_reverse_strand(self, &results, error);
    if (status == ADIAG_OK && !isnan(self->settings->how.min_score) &&
        !self->settings->how.score_only)
        status = sift(self, &results, !how.score_only, error);
    return send_results(self, &results, status, error);
}

static progress_span share_of(block_slice part)
{
    const double count = (double)part.block->records.count;
    return span_within(
        part.block->share,
        (progress_span){(double)part.first / count, (double)(part.first + part.count) / count});
}

/* The queries from `first` on whose rows make up one batch. Each meets `targets` targets, or in a
 * triangle one fewer than the query before. Letters bound the size of the CIGARs. */
static block_slice next_queries(const pipeline *self, input_block *block, size_t first,
                                size_t targets, bool triangle)
{
    block_slice queries = {block, first, 0};
    size_t letters = 0, pairs = 0;
    while (first + queries.count < block->records.count && pairs < self->batch.records &&
           letters < self->batch.letters) {
        letters += block->records.sequences[first + queries.count++].length * targets;
        pairs += targets;
        targets -= triangle;
    }
    return queries;
}

/* ---- Every query with every target ---- */

/* A query that goes over the targets by itself, because they come in pieces. */
typedef struct lone_query {
    result_batch results; /* its query and its primary target */
    double best_score;
} lone_query;

static adiag_status find_primary(pipeline *self, input_block *piece, void *state,
                                 adiag_error *error)
{
    lone_query *query = state;
    result_batch results = {.sides = {query->results.sides[QUERY], whole_block(piece)}};
    TRY(align_again(self, &self->settings->how, &results, NULL, 0, error));
    for (size_t i = 0; i < result_count(&results); i++) {
        const adiag_alignment *found = result_alignment(&results, i);
        if (found->score > query->best_score &&
            result_is_shown(&results, found, &self->report, &self->settings->filter)) {
            query->best_score = found->score;
            query->results.knows_primary = true;
            query->results.primary = piece->records.first + i;
        }
    }
    result_batch_free(&results);
    return ADIAG_OK;
}

static adiag_status align_piece(pipeline *self, input_block *piece, void *state, adiag_error *error)
{
    result_batch results = ((const lone_query *)state)->results;
    results.sides[TARGET] = whole_block(piece);
    progress_part(span_within(share_of(results.sides[QUERY]), piece->share));
    return align_and_send(self, results, NULL, 0, error);
}

static adiag_status align_lone_query(pipeline *self, block_slice queries, adiag_error *error)
{
    lone_query query = {.results = {.sides = {queries}}, .best_score = -INFINITY};
    if (self->report.format->maps_reads) {
        TRY(visit_targets(self, find_primary, &query, error));
        if (!query.results.knows_primary)
            return send_results(self, &query.results, ADIAG_OK, error);
    }
    return visit_targets(self, align_piece, &query, error);
}

/* `targets` holds them all, or is NULL. */
static adiag_status align_block(pipeline *self, input_block *block, input_block *targets,
                                adiag_error *error)
{
    for (block_slice queries = {block, 0, 1}; queries.first < block->records.count;
         queries.first += queries.count) {
        if (!targets) {
            TRY(align_lone_query(self, queries, error));
            continue;
        }
        queries = next_queries(self, block, queries.first, targets->records.count, false);
        progress_part(share_of(queries));
        const result_batch results = {.sides = {queries, whole_block(targets)}};
        TRY(align_and_send(self, results, NULL, 0, error));
    }
    return ADIAG_OK;
}

adiag_status align_each_with_each(pipeline *self, adiag_error *error)
{
    block_reader *queries = &self->readers[QUERY];
    TRY(reader_start(queries, self->in.sources[QUERY], self->batch, error));
    input_block *block, *targets = NULL;
    TRY(reader_next(queries, &block, error));
    if (!block)
        return visit_for_header(self, error);
    const bool several_passes = block->records.count > 1 || !reader_is_one_block(queries) ||
                                self->report.format->maps_reads;
    TRY(start_targets(self, several_passes, self->batch, error));
    if (several_passes && reader_is_one_block(&self->readers[TARGET])) {
        TRY(reader_next(&self->readers[TARGET], &targets, error));
        TRY(report_add_targets(&self->report, &targets->records, error));
    }
    while (block) {
        TRY(align_block(self, block, targets, error));
        TRY(reader_next(queries, &block, error));
    }
    return ADIAG_OK;
}

/* ---- Record i with record i ---- */

static adiag_status refuse_counts(const pipeline *self, int shorter, size_t count,
                                  adiag_error *error)
{
    return FAIL(error, ADIAG_ERROR_INPUT,
                "--paired needs as many targets as queries, but %.200s ends after %zu and %.200s "
                "has more",
                sequences_name(self->in.sources[shorter]), count,
                sequences_name(self->in.sources[!shorter]));
}

static size_t records_through(const input_block *block)
{
    return block->records.first + block->records.count;
}

/* Refills the sides that are used up. Both blocks are NULL at the end. */
static adiag_status refill(pipeline *self, block_slice rest[2], size_t done, adiag_error *error)
{
    for (int side = QUERY; side <= TARGET; side++)
        if (rest[side].count == 0) {
            TRY(reader_next(&self->readers[side], &rest[side].block, error));
            if (rest[side].block)
                rest[side] = whole_block(rest[side].block);
        }
    for (int side = QUERY; side <= TARGET; side++) {
        const input_block *mine = rest[side].block, *other = rest[!side].block;
        const size_t count = mine ? records_through(mine) : done;
        if ((!mine || mine->last) && other && records_through(other) > count)
            return refuse_counts(self, side, count, error);
    }
    return ADIAG_OK;
}

static adiag_status start_both_feeds(pipeline *self, adiag_error *error)
{
    TRY(reader_start(&self->readers[QUERY], self->in.sources[QUERY], self->batch, error));
    if (!self->report.format->targets)
        return start_targets(self, false, self->batch, error);
    TRY(reader_start(&self->readers[TARGET], self->in.sources[TARGET], self->batch, error));
    TRY(visit_targets(self, NULL, NULL, error));
    return reader_rewind(&self->readers[TARGET], error);
}

adiag_status align_in_step(pipeline *self, adiag_error *error)
{
    TRY(start_both_feeds(self, error));
    block_slice rest[2] = {{0}};
    for (size_t done = 0;;) {
        TRY(refill(self, rest, done, error));
        if (!rest[QUERY].block || !rest[TARGET].block)
            return ADIAG_OK;
        const size_t count = MIN(rest[QUERY].count, rest[TARGET].count);
        adiag_pair *pairs;
        TRY(reserve_pairs(self, count, &pairs, error));
        for (size_t i = 0; i < count; i++)
            pairs[i] = (adiag_pair){i, i};
        result_batch results = {0};
        for (int side = QUERY; side <= TARGET; side++) {
            results.sides[side] = (block_slice){rest[side].block, rest[side].first, count};
            rest[side].first += count;
            rest[side].count -= count;
        }
        progress_part(share_of(results.sides[QUERY]));
        TRY(align_and_send(self, results, pairs, count, error));
        done += count;
    }
}

/* ---- Each pair in one file ---- */

/* The share of a triangle's pairs that lie in its first rows. */
static double triangle_share(size_t rows, size_t side)
{
    const double left = (double)(side - rows) / (double)side;
    return 1 - left * left;
}

adiag_status align_all_vs_all(pipeline *self, adiag_error *error)
{
    const block_limits everything = {SIZE_MAX, SIZE_MAX, MIN_RING};
    TRY(reader_start(&self->readers[QUERY], self->in.sources[QUERY], everything, error));
    input_block *all;
    TRY(reader_next(&self->readers[QUERY], &all, error));
    TRY(report_add_targets(&self->report, &all->records, error));
    const size_t total = all->records.count;
    for (size_t first = 0; first < total;) {
        const block_slice targets = {all, first, total - first};
        const block_slice queries = next_queries(self, all, first, targets.count - 1, true);
        progress_part((progress_span){triangle_share(first, total),
                                      triangle_share(first + queries.count, total)});
        TRY(align_and_send(self, (result_batch){.sides = {queries, targets}, .triangle = true},
                           NULL, 0, error));
        first += queries.count;
    }
    return ADIAG_OK;
}
