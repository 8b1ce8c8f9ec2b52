/* The drivers of align and search. */
#include "pipeline/pipeline.h"

#include "base/numbers.h"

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

/* `whole` has all the targets, or none if they come in pieces. `size` is that of the next search.
 */
static void compare_block(pipeline *self, block_slice rest, block_slice whole, size_t *size)
{
    const bool search = self->report.search;
    while (rest.count > 0) {
        const size_t count = search        ? MIN(*size, rest.count)
                             : whole.block ? queries_to_align(self, rest, whole.count, false)
                                           : 1;
        const block_slice queries = take_first(&rest, count);
        const size_t before = self->writer.rows_sent;
        if (whole.block)
            call_and_send(self, (result_batch){.sides = {queries, whole}});
        else
            (search ? search_in_pieces : align_in_pieces)(self, queries);
        /* Under a filter a query has far fewer hits than `top` allows, and a call of few queries
         * is slow. So the hits of one call size the next. */
        const size_t hits = DIVIDE_UP(self->writer.rows_sent - before, count);
        *size = MIN(queries_to_search(self, hits), *size * MOST_GROWTH);
    }
}

/* `queries` is the count in their first block. */
static void start_targets_for(pipeline *self, size_t queries)
{
    const report_format *format = self->report.format;
    const bool search = self->report.search;
    const bool several_passes =
        (search ? self->how.mapping_quality || queries > queries_to_search(self, self->how.top)
                : format->marks_primary || needs_targets_first(format) || queries > 1) ||
        !reader_is_one_block(&self->readers[QUERY]);
    const block_limits pieces =
        piece_limits(self, MAX(self->batch.letters, MIN_PIECE_LETTERS), self->batch.ring);
    /* Each part of a split read names all the others, so they must come from one call. */
    if (!search && self->how.hits == ADIAG_HITS_SPLIT && format->maps_reads)
        start_targets(self, false, whole_input);
    else
        start_targets(self, several_passes, search ? pieces : self->batch);
}

void compare_each_with_each(pipeline *self)
{
    block_reader *queries = &self->readers[QUERY], *targets = &self->readers[TARGET];
    block_limits limits = self->batch;
    if (self->report.search)
        limits.records = MAX(limits.records, self->run->max_memory / BUDGET_PER_QUERY);
    reader_start(queries, self->in.sources[QUERY], limits);
    input_block *block = reader_next(queries);
    if (!block) { /* a --part may have no queries, and its SAM header must still list the targets */
        start_targets(self, false, self->batch);
        visit_targets(self, NULL, NULL);
        return;
    }
    start_targets_for(self, block->records.count);
    input_block *all = reader_is_one_block(targets) ? reader_next(targets) : NULL;
    if (all) {
        OR_QUIT(adiag_index_create(&self->how.index, &error));
        report_add_targets(&self->report, &all->records);
    }
    const block_slice whole = whole_block(all);
    size_t size = queries_to_search(self, all ? MIN(self->how.top, whole.count) : self->how.top);
    for (; block; block = reader_next(queries))
        compare_block(self, whole_block(block), whole, &size);
}

/* ---- Record i with record i ---- */

static size_t records_through(const input_block *block)
{
    return block->records.first + block->records.count;
}

/* Refills the sides that are used up. Both blocks are NULL at the end. */
static void refill(pipeline *self, block_slice rest[2], size_t done)
{
    for (int side = QUERY; side <= TARGET; side++)
        if (rest[side].count == 0)
            rest[side] = whole_block(reader_next(&self->readers[side]));
    for (int side = QUERY; side <= TARGET; side++) {
        const input_block *mine = rest[side].block, *other = rest[!side].block;
        const size_t count = mine ? records_through(mine) : done;
        if ((!mine || mine->records.last) && other && records_through(other) > count)
            quit(ADIAG_ERROR_INPUT,
                 "--paired needs as many targets as queries, but %.200s ends after %zu and %.200s "
                 "has more",
                 sequences_name(self->in.sources[side]), count,
                 sequences_name(self->in.sources[!side]));
    }
}

static void start_both_readers(pipeline *self)
{
    /* Similar pairs align faster than they are read. A GPU's start leaves time for large blocks. */
    if (self->run->device.kind != ADIAG_DEVICE_GPU)
        self->batch.first_letters = DIVIDE_UP(self->batch.letters, FIRST_BLOCK_DIVISOR);
    reader_start(&self->readers[QUERY], self->in.sources[QUERY], self->batch);
    if (!self->report.format->targets) {
        start_targets(self, false, self->batch);
        return;
    }
    reader_start(&self->readers[TARGET], self->in.sources[TARGET], self->batch);
    visit_targets(self, NULL, NULL);
    reader_rewind(&self->readers[TARGET]);
}

void align_paired(pipeline *self)
{
    start_both_readers(self);
    block_slice rest[2] = {{0}};
    for (size_t done = 0;;) {
        refill(self, rest, done);
        if (!rest[QUERY].block || !rest[TARGET].block)
            return;
        const size_t count = MIN(rest[QUERY].count, rest[TARGET].count);
        GROW(self->pairs, count);
        for (size_t i = 0; i < count; i++)
            self->pairs.at[i] = (adiag_pair){i, i};
        const result_batch records = {
            {take_first(&rest[QUERY], count), take_first(&rest[TARGET], count)}, .paired = true};
        const progress_span share = slice_share(records.sides[QUERY]);
        adiag_context_expect(self->run->context, share.to > share.from
                                                     ? (1 - share.from) / (share.to - share.from)
                                                     : 0);
        call_and_send(self, records);
        done += count;
    }
}

/* ---- Each pair in one file ---- */

void align_all_vs_all(pipeline *self)
{
    reader_start(&self->readers[QUERY], self->in.sources[QUERY], whole_input);
    input_block *all = reader_next(&self->readers[QUERY]);
    report_add_targets(&self->report, &all->records);
    /* The last record has no target, which only a format of reads has a row for. */
    const size_t spare = !self->report.format->maps_reads;
    for (block_slice rest = whole_block(all); rest.count > spare;) {
        const block_slice targets = rest;
        const size_t count = queries_to_align(self, rest, rest.count - 1, true);
        const block_slice queries = take_first(&rest, MIN(count, rest.count - spare));
        call_and_send(self, (result_batch){.sides = {queries, targets}});
    }
}
