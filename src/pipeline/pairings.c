/* The drivers of align and search. */
#include "pipeline/pipeline.h"

#include "base/numbers.h"
#include "base/status.h"

enum {
    /* A row without a CIGAR is small, and a GPU wants about a million such pairs at a time. */
    SMALL_ROWS_PER_RECORD = 8,
    FIRST_BLOCK_DIVISOR = 8,
    /* A piece of a database must hold enough targets of every length to fill the lanes. */
    MIN_PIECE_LETTERS = 1 << 25,
    /* An index that the budget cannot keep is built again for each block of a search's queries, so
     * a block may have one for so many bytes of it. */
    BUDGET_PER_QUERY = 8192,
    /* A search's hits may be this many for each record of a batch. */
    HITS_PER_RECORD = 16,
    /* A search gets at most this many times the queries of the one before. */
    MOST_GROWTH = 16
};

/* How many of these queries make up one batch of rows. Each meets `targets` targets, or in a
 * triangle one fewer than the query before. Letters bound the size of the CIGARs. */
static size_t queries_to_align(const pipeline *self, block_slice rest, size_t targets,
                               bool triangle)
{
    const bool small_rows = has_small_rows(&self->how) || self->how.sites; /* or few */
    const size_t most_pairs =
        self->batch.records * (small_rows && !self->run->max_memory ? SMALL_ROWS_PER_RECORD : 1);
    size_t count = 0, letters = 0, pairs = 0;
    while (count < rest.count && pairs < most_pairs &&
           (small_rows || letters < self->batch.letters)) {
        letters += rest.block->records.sequences[rest.first + count++].length * targets;
        pairs += targets;
        targets -= triangle;
    }
    return count;
}

/* How many queries one search may get, if each has this many hits. */
static size_t queries_to_search(const pipeline *self, size_t hits)
{
    return MAX(1, self->batch.records * HITS_PER_RECORD / MAX(1, hits));
}

/* ---- Every query with every target ---- */

/* `whole` has all the targets, or none if they come in pieces. */
static adiag_status align_block(pipeline *self, block_slice rest, block_slice whole,
                                adiag_error *error)
{
    while (rest.count > 0) {
        const block_slice queries =
            take_first(&rest, whole.block ? queries_to_align(self, rest, whole.count, false) : 1);
        TRY(whole.block ? call_and_send(self, (result_batch){.sides = {queries, whole}}, error)
                        : align_in_pieces(self, queries, error));
    }
    return ADIAG_OK;
}

static adiag_status search_block(pipeline *self, block_slice rest, block_slice whole, size_t *size,
                                 adiag_error *error)
{
    while (rest.count > 0) {
        const block_slice queries = take_first(&rest, MIN(*size, rest.count));
        const size_t before = self->rows_sent;
        TRY(whole.block ? call_and_send(self, (result_batch){.sides = {queries, whole}}, error)
                        : search_in_pieces(self, queries, error));
        /* Under a filter a query has far fewer hits than `top` allows, and a call of few queries
         * is slow. So the hits of one call size the next. */
        const size_t hits = DIVIDE_UP(self->rows_sent - before, queries.count);
        *size = MIN(queries_to_search(self, hits), *size * MOST_GROWTH);
    }
    return ADIAG_OK;
}

/* `queries` is the count in their first block. */
static adiag_status start_targets_for(pipeline *self, size_t queries, adiag_error *error)
{
    const report_format *format = self->report.format;
    const bool search = self->report.search;
    /* Each part of a split read names all the others, so they must come from one call. */
    if (!search && self->how.hits == ADIAG_HITS_SPLIT && format->maps_reads)
        return start_targets(self, false, whole_input, error);
    const bool several_passes =
        (search ? self->how.mapping_quality || queries > queries_to_search(self, self->how.top)
                : format->marks_primary || needs_targets_first(format) || queries > 1) ||
        !reader_is_one_block(&self->readers[QUERY]);
    const block_limits pieces =
        piece_limits(self, MAX(self->batch.letters, MIN_PIECE_LETTERS), self->batch.ring);
    return start_targets(self, several_passes, search ? pieces : self->batch, error);
}

adiag_status compare_each_with_each(pipeline *self, adiag_error *error)
{
    block_reader *queries = &self->readers[QUERY], *targets = &self->readers[TARGET];
    block_limits limits = self->batch;
    if (self->report.search)
        limits.records = MAX(limits.records, self->run->max_memory / BUDGET_PER_QUERY);
    TRY(reader_start(queries, self->in.sources[QUERY], limits, error));
    input_block *block, *all = NULL;
    TRY(reader_next(queries, &block, error));
    if (!block) { /* a --part may have no queries, and its SAM header must still list the targets */
        TRY(start_targets(self, false, self->batch, error));
        return visit_targets(self, NULL, NULL, error);
    }
    TRY(start_targets_for(self, block->records.count, error));
    if (reader_is_one_block(targets)) {
        TRY(reader_next(targets, &all, error));
        TRY(adiag_index_create(&self->how.index, error));
        TRY(report_add_targets(&self->report, &all->records, error));
    }
    const block_slice whole = whole_block(all);
    size_t size = queries_to_search(self, all ? MIN(self->how.top, whole.count) : self->how.top);
    while (block) {
        TRY(self->report.search ? search_block(self, whole_block(block), whole, &size, error)
                                : align_block(self, whole_block(block), whole, error));
        TRY(reader_next(queries, &block, error));
    }
    return ADIAG_OK;
}

/* ---- Record i with record i ---- */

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
            rest[side] = whole_block(rest[side].block);
        }
    for (int side = QUERY; side <= TARGET; side++) {
        const input_block *mine = rest[side].block, *other = rest[!side].block;
        const size_t count = mine ? records_through(mine) : done;
        if ((!mine || mine->records.last) && other && records_through(other) > count)
            return FAIL(
                error, ADIAG_ERROR_INPUT,
                "--paired needs as many targets as queries, but %.200s ends after %zu and %.200s "
                "has more",
                sequences_name(self->in.sources[side]), count,
                sequences_name(self->in.sources[!side]));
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
        const result_batch records = {
            {take_first(&rest[QUERY], count), take_first(&rest[TARGET], count)}, .paired = true};
        const progress_span share = slice_share(records.sides[QUERY]);
        const bool sized = share.from >= 0 && share.to > share.from;
        adiag_context_expect(self->run->context,
                             sized ? (1 - share.from) / (share.to - share.from) : 0);
        TRY(call_and_send(self, records, error));
        done += count;
    }
}

/* ---- Each pair in one file ---- */

adiag_status align_all_vs_all(pipeline *self, adiag_error *error)
{
    TRY(reader_start(&self->readers[QUERY], self->in.sources[QUERY], whole_input, error));
    input_block *all;
    TRY(reader_next(&self->readers[QUERY], &all, error));
    TRY(report_add_targets(&self->report, &all->records, error));
    /* The last record has no target, which only a format of reads has a row for. */
    const size_t spare = !self->report.format->maps_reads;
    for (block_slice rest = whole_block(all); rest.count > spare;) {
        const block_slice targets = rest;
        const size_t count = queries_to_align(self, rest, rest.count - 1, true);
        const block_slice queries = take_first(&rest, MIN(count, rest.count - spare));
        TRY(call_and_send(self, (result_batch){.sides = {queries, targets}}, error));
    }
    return ADIAG_OK;
}
