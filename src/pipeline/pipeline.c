#include "pipeline/pipeline.h"

#include "base/numbers.h"

#include <stdlib.h>

enum {
    /* A batch grows with the threads, up to what keeps a GPU full. */
    THREAD_RECORDS = 1 << 13,
    THREAD_LETTERS = 1 << 22,
    GPU_THREADS = 16,
    /* A block is being read, waiting, being aligned or being written. */
    USUAL_RING = 4,
    KEPT_LETTERS = 1 << 30,
    /* The blocks of one input take up to a quarter of --max-memory, and a record's bookkeeping is
     * reckoned as this many letters. */
    BUDGET_DIVISOR = 4,
    RECORD_LETTERS = 128
};

block_limits piece_limits(const pipeline *self, size_t letters, size_t ring)
{
    const size_t budget = self->run->max_memory;
    if (budget) {
        ring = MAX(MIN_RING, MIN(ring, budget / BUDGET_DIVISOR / letters));
        letters = MAX(1, MIN(letters, budget / BUDGET_DIVISOR / ring));
    }
    return (block_limits){DIVIDE_UP(letters, RECORD_LETTERS), letters, ring, letters};
}

static block_limits batch_limits(const pipeline *self)
{
    const bool gpu = self->run->device.kind == ADIAG_DEVICE_GPU;
    const size_t scale = gpu ? GPU_THREADS : MIN((size_t)self->run->threads, GPU_THREADS);
    /* A longer ring lets reading go on while the GPU starts. */
    block_limits limits = piece_limits(self, scale * THREAD_LETTERS, gpu ? MAX_RING : USUAL_RING);
    limits.records = MIN(limits.records, scale * THREAD_RECORDS);
    return limits;
}

void start_targets(pipeline *self, bool several_passes, block_limits single)
{
    sequence_source *source = self->in.sources[TARGET];
    self->targets_rewind = several_passes || !sequences_forgo_rewind(source);
    reader_start(&self->readers[TARGET], source,
                 several_passes ? piece_limits(self, KEPT_LETTERS, MIN_RING) : single);
}

void visit_targets(pipeline *self, piece_visitor *visit, void *state)
{
    block_reader *targets = &self->readers[TARGET];
    if (self->targets_counted)
        reader_rewind(targets);
    for (input_block *piece; (piece = reader_next(targets));) {
        if (!self->targets_counted)
            report_add_targets(&self->report, &piece->records);
        if (visit)
            visit(self, whole_block(piece), state);
    }
    self->targets_counted = true;
}

void check_circle(const pipeline *self, row_side target)
{
    if (self->how.topology == ADIAG_CIRCULAR && target.length != target.sequence.length)
        usage_error("--circular needs a whole target, not a stretch");
}

void repeat_cells(pipeline *self, bool begin)
{
    const adiag_usage *usage = adiag_context_usage(self->run->context);
    self->run->repeated_cells += begin ? -usage->cells : usage->cells;
    self->run->repeated_pruned_cells += begin ? -usage->pruned_cells : usage->pruned_cells;
    self->repeating = begin;
}

static bool is_all_vs_all(const result_batch *records)
{
    return records->sides[QUERY].block == records->sides[TARGET].block;
}

/* Of the whole run. */
static progress_span share_of(const result_batch *records)
{
    const progress_span rows = slice_share(records->sides[QUERY]);
    if (is_all_vs_all(records)) /* the first rows of a triangle are the longest */
        return (progress_span){rows.from * (2 - rows.from), rows.to * (2 - rows.to)};
    return records->paired ? rows : span_within(rows, records->sides[TARGET].block->share);
}

static const char *name_of(void *records, bool target, size_t index)
{
    return result_side(records, target ? TARGET : QUERY, index).name;
}

adiag_batch begin_call(pipeline *self, const result_batch *records, adiag_align_options *how)
{
    const block_slice queries = records->sides[QUERY], targets = records->sides[TARGET];
    adiag_batch batch = {sizeof batch, queries.block->records.sequences + queries.first,
                         .query_count = queries.count};
    if (records->kept) {
        batch.targets = records->kept->sequences.at;
        batch.target_count = records->kept->count;
        how->circular = records->kept->has_circles ? records->kept->circular.at : NULL;
    } else {
        const sequence_block *block = &targets.block->records;
        batch.targets = block->sequences + targets.first;
        batch.target_count = targets.count;
        how->circular = block->circular ? block->circular + targets.first : NULL;
    }
    if (records->paired) {
        batch.pairs = self->pairs.at;
        batch.pair_count = queries.count;
    }
    progress_set_span(self->repeating ? (progress_span){0, 0} : share_of(records));
    if (!self->run->quiet && !self->repeating)
        adiag_advise_on_batch(&self->in.request, self->in.scoring, &batch, name_of, (void *)records,
                              &self->advice);
    return batch;
}

static adiag_status send_part(void *user, adiag_results *rows, adiag_error *error)
{
    (void)error;
    pipeline *self = user;
    result_batch part = self->in_hand;
    part.alignments = rows;
    part.unfinished = true;
    writer_send(&self->writer, part);
    return ADIAG_OK;
}

adiag_results *call_library(pipeline *self, const result_batch *records, adiag_sink sink,
                            void *user)
{
    adiag_align_options how = self->how;
    how.sink = sink;
    how.user = user;
    const adiag_batch batch = begin_call(self, records, &how);
    if (batch.target_count == 1)
        check_circle(self, result_side(records, TARGET, 0));
    adiag_results *rows;
    OR_QUIT((self->report.search ? adiag_search
             : is_all_vs_all(records)
                 ? adiag_align_all_vs_all
                 : adiag_align)(self->run->context, self->in.scoring, &batch, &how, &rows, &error));
    return rows;
}

void call_and_send(pipeline *self, result_batch records)
{
    self->in_hand = records;
    records.alignments = call_library(self, &records, send_part, self);
    writer_send(&self->writer, records);
}

void pipeline_run(pipeline *self, pipeline_driver *drive)
{
    self->batch = batch_limits(self);
    writer_start(&self->writer, self->run, &self->report, &self->how);
    drive(self);
    await_writer(self->run);
    if (self->run->device.kind == ADIAG_DEVICE_GPU) /* a missing one must not leave a header */
        OR_QUIT(adiag_context_wait(self->run->context, &error));
    progress_erase();
    writer_end(&self->writer);
    reader_close(&self->readers[QUERY]);
    reader_close(&self->readers[TARGET]);
    adiag_index_free(self->how.index);
    kept_targets_free(&self->kept);
    free(self->pairs.at);
}
