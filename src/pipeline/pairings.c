/* The drivers of align. */
#include "pipeline/pipeline.h"

#include "base/numbers.h"
#include "base/status.h"

/* A row without a CIGAR is small, and a GPU wants about a million such pairs at a time. */
enum { SMALL_ROWS_PER_RECORD = 8 };
enum { FIRST_BLOCK_DIVISOR = 8 };

static library_call plain_call(const pipeline *self)
{
    return (library_call){.function = adiag_align, .how = self->how};
}

/* The queries from `first` on whose rows make up one batch. Each meets `targets` targets, or in a
 * triangle one fewer than the query before. Letters bound the size of the CIGARs. */
static block_slice next_queries(const pipeline *self, input_block *block, size_t first,
                                size_t targets, bool triangle)
{
    const bool small_rows = has_small_rows(&self->how) || self->how.sites; /* or few */
    const size_t most_pairs =
        self->batch.records * (small_rows && !self->run->max_memory ? SMALL_ROWS_PER_RECORD : 1);
    block_slice queries = {block, first, 0};
    size_t letters = 0, pairs = 0;
    while (first + queries.count < block->records.count && pairs < most_pairs &&
           (small_rows || letters < self->batch.letters)) {
        letters += block->records.sequences[first + queries.count++].length * targets;
        pairs += targets;
        targets -= triangle;
    }
    return queries;
}

/* ---- Every query with every target ---- */

/* A query that goes over the targets by itself, because they come in pieces. */
typedef struct lone_query {
    const pipeline *owner;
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
        if (found->score > lone->best_score && report_shows(&lone->owner->report, found)) {
            lone->best_score = found->score;
            lone->best_piece = lone->piece;
        }
    }
    adiag_results_free(rows);
    return ADIAG_OK;
}

static adiag_status find_best_piece(pipeline *self, input_block *piece, void *state,
                                    adiag_error *error)
{
    lone_query *lone = state;
    lone->piece = piece->records.first;
    library_call call = plain_call(self);
    call.repeated = true;
    call.how.sink = note_best_score;
    call.how.user = lone;
    result_batch results = {.sides = {lone->query, whole_block(piece)}};
    TRY(call_library(self, &call, &results, error));
    return note_best_score(lone, results.alignments, error);
}

static adiag_status align_piece(pipeline *self, input_block *piece, void *state, adiag_error *error)
{
    const lone_query *lone = state;
    const result_batch results = {.sides = {lone->query, whole_block(piece)},
                                  .lacks_primary = piece->records.first != lone->best_piece};
    progress_set_span(span_within(slice_share(lone->query), piece->share));
    return call_and_send(self, plain_call(self), results, error);
}

/* A header lists the targets, and the row of a query that has no alignment names an only one. */
static bool needs_targets_first(const report_format *format)
{
    return format->targets || format->shows_unaligned_queries;
}

/* To mark the primary row takes a pass of its own, which finds the piece that has it. */
static adiag_status align_lone_query(pipeline *self, block_slice query, adiag_error *error)
{
    const report_format *format = self->report.format;
    lone_query lone = {
        .owner = self, .query = query, .best_piece = SIZE_MAX, .best_score = -INFINITY};
    if (format->marks_primary)
        TRY(visit_targets(self, find_best_piece, &lone, error));
    else if (needs_targets_first(format) && !self->targets_counted)
        TRY(visit_targets(self, NULL, NULL, error));
    if (!format->marks_primary || lone.best_piece != SIZE_MAX)
        TRY(visit_targets(self, align_piece, &lone, error));
    /* A batch of no alignments gives the query its unaligned row, if it has had no other. */
    return send_results(self, &(result_batch){.sides = {query}}, ADIAG_OK, error);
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
        progress_set_span(slice_share(queries));
        const result_batch results = {.sides = {queries, whole_block(targets)}};
        TRY(call_and_send(self, plain_call(self), results, error));
    }
    return ADIAG_OK;
}

adiag_status align_each_with_each(pipeline *self, adiag_error *error)
{
    const report_format *format = self->report.format;
    block_reader *queries = &self->readers[QUERY];
    TRY(reader_start(queries, self->in.sources[QUERY], self->batch, error));
    input_block *block, *targets;
    TRY(reader_next(queries, &block, error));
    if (!block)
        return visit_for_header(self, error);
    const bool several_passes = block->records.count > 1 || !reader_is_one_block(queries) ||
                                format->marks_primary || needs_targets_first(format);
    /* Each part of a split read names all the others, so they must come from one call. */
    if (self->how.hits == ADIAG_HITS_SPLIT && format->maps_reads)
        TRY(start_targets(self, false, whole_input, error));
    else
        TRY(start_targets(self, several_passes, self->batch, error));
    TRY(take_whole_targets(self, &targets, error));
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
        if ((!mine || mine->records.last) && other && records_through(other) > count)
            return refuse_counts(self, side, count, error);
    }
    return ADIAG_OK;
}

static adiag_status start_both_readers(pipeline *self, adiag_error *error)
{
    /* Similar pairs align faster than they are read. A GPU's start leaves time for large blocks. */
    if (!self->run->gpu_required)
        self->batch.first_letters = DIVIDE_UP(self->batch.letters, FIRST_BLOCK_DIVISOR);
    TRY(reader_start(&self->readers[QUERY], self->in.sources[QUERY], self->batch, error));
    if (!self->report.format->targets)
        return start_targets(self, false, self->batch, error);
    TRY(reader_start(&self->readers[TARGET], self->in.sources[TARGET], self->batch, error));
    TRY(visit_targets(self, NULL, NULL, error));
    return reader_rewind(&self->readers[TARGET], error);
}

adiag_status align_paired(pipeline *self, adiag_error *error)
{
    TRY(start_both_readers(self, error));
    block_slice rest[2] = {{0}};
    for (size_t done = 0;;) {
        TRY(refill(self, rest, done, error));
        if (!rest[QUERY].block || !rest[TARGET].block)
            return ADIAG_OK;
        const size_t count = MIN(rest[QUERY].count, rest[TARGET].count);
        TRY(RESERVE(self->pairs, count, error));
        for (size_t i = 0; i < count; i++)
            self->pairs.at[i] = (adiag_pair){i, i};
        library_call call = plain_call(self);
        call.pairs = self->pairs.at;
        call.pair_count = count;
        result_batch results = {.paired = true};
        for (int side = QUERY; side <= TARGET; side++) {
            results.sides[side] = (block_slice){rest[side].block, rest[side].first, count};
            rest[side].first += count;
            rest[side].count -= count;
        }
        progress_set_span(slice_share(results.sides[QUERY]));
        TRY(call_and_send(self, call, results, error));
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
    TRY(reader_start(&self->readers[QUERY], self->in.sources[QUERY], whole_input, error));
    input_block *all;
    TRY(reader_next(&self->readers[QUERY], &all, error));
    TRY(report_add_targets(&self->report, &all->records, error));
    const size_t total = all->records.count;
    const library_call call = {.function = adiag_align_all_vs_all, .how = self->how};
    /* The last record has no target, which only a format of reads has a row for. */
    const size_t rows = total - !self->report.format->maps_reads;
    for (size_t first = 0; first < rows;) {
        const block_slice targets = {all, first, total - first};
        block_slice queries = next_queries(self, all, first, targets.count - 1, true);
        queries.count = MIN(queries.count, rows - first);
        progress_set_span((progress_span){triangle_share(first, total),
                                          triangle_share(first + queries.count, total)});
        TRY(call_and_send(self, call, (result_batch){.sides = {queries, targets}}, error));
        first += queries.count;
    }
    return ADIAG_OK;
}
