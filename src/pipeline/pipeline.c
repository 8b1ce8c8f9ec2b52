#include "pipeline/pipeline.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "base/status.h"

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
    const bool gpu = self->run->gpu_required;
    const size_t scale = gpu ? GPU_THREADS : MIN((size_t)self->run->threads, GPU_THREADS);
    /* A longer ring lets reading go on while the GPU starts. */
    block_limits limits = piece_limits(self, scale * THREAD_LETTERS, gpu ? MAX_RING : USUAL_RING);
    limits.records = MIN(limits.records, scale * THREAD_RECORDS);
    return limits;
}

adiag_status start_targets(pipeline *self, bool several_passes, block_limits single,
                           adiag_error *error)
{
    sequence_source *source = self->in.sources[TARGET];
    self->targets_rewind = several_passes || !sequences_forgo_rewind(source);
    return reader_start(&self->readers[TARGET], source,
                        several_passes ? piece_limits(self, KEPT_LETTERS, MIN_RING) : single,
                        error);
}

adiag_status take_whole_targets(pipeline *self, input_block **whole, adiag_error *error)
{
    *whole = NULL;
    if (!reader_is_one_block(&self->readers[TARGET]))
        return ADIAG_OK;
    TRY(reader_next(&self->readers[TARGET], whole, error));
    TRY(adiag_index_create(&self->how.index, error));
    return report_add_targets(&self->report, &(*whole)->records, error);
}

adiag_status visit_targets(pipeline *self, block_visitor visit, void *state, adiag_error *error)
{
    block_reader *targets = &self->readers[TARGET];
    if (self->targets_counted)
        TRY(reader_rewind(targets, error));
    for (;;) {
        input_block *piece;
        TRY(reader_next(targets, &piece, error));
        if (!piece)
            break;
        if (!self->targets_counted)
            TRY(report_add_targets(&self->report, &piece->records, error));
        if (visit)
            TRY(visit(self, piece, state, error));
    }
    self->targets_counted = true;
    return ADIAG_OK;
}

adiag_status visit_for_header(pipeline *self, adiag_error *error)
{
    TRY(start_targets(self, false, self->batch, error));
    return visit_targets(self, NULL, NULL, error);
}

static const char *name_of(void *records, bool target, size_t index)
{
    return (target ? result_target(records, index) : result_query(records, index)).name;
}

void gather_advice(pipeline *self, const result_batch *records, const adiag_batch *batch)
{
    if (self->request)
        adiag_advise_on_batch(self->request, self->in.scoring, batch, name_of, (void *)records,
                              &self->advice);
}

adiag_status check_circle(const pipeline *self, row_side target, adiag_error *error)
{
    if (self->how.topology == ADIAG_CIRCULAR && target.length != target.sequence.length)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "--circular needs a whole target, not a stretch");
    return ADIAG_OK;
}

void note_repeated_cells(run_resources *run, const adiag_usage *before)
{
    const adiag_usage *after = adiag_context_usage(run->context);
    run->repeated_cells += after->cells - before->cells;
    run->repeated_pruned_cells += after->pruned_cells - before->pruned_cells;
}

adiag_status call_library(pipeline *self, const library_call *call, result_batch *results,
                          adiag_error *error)
{
    run_resources *run = self->run;
    adiag_batch batch = result_batch_input(results);
    batch.pairs = call->pairs;
    batch.pair_count = call->pair_count;
    if (batch.target_count == 1)
        TRY(check_circle(self, result_target(results, 0), error));
    if (call->repeated)
        progress_set_span((progress_span){0, 0});
    else
        gather_advice(self, results, &batch);
    adiag_align_options how = call->how;
    how.circular = result_batch_circles(results);
    const progress_span share = slice_share(results->sides[QUERY]);
    const bool sized = results->paired && share.from >= 0 && share.to > share.from;
    adiag_context_expect(run->context, sized ? (1 - share.from) / (share.to - share.from) : 0);
    const adiag_usage before = *adiag_context_usage(run->context);
    TRY(call->function(run->context, self->in.scoring, &batch, &how, &results->alignments, error));
    if (call->repeated)
        note_repeated_cells(run, &before);
    return ADIAG_OK;
}

static void *deliver(void *argument)
{
    writer *self = argument;
    self->status = format_and_write(&self->formatter, &self->results, &self->error);
    block_release(self->results.sides[QUERY].block);
    block_release(self->results.sides[TARGET].block);
    result_batch_free(&self->results);
    return NULL;
}

/* Waits until all that was sent has been written. */
static adiag_status writer_wait(writer *self, adiag_error *error)
{
    if (self->busy)
        pthread_join(self->thread, NULL);
    self->busy = false;
    if (self->status != ADIAG_OK)
        *error = self->error;
    return self->status;
}

/* Takes the batch over and holds its blocks. After a failure it is still the caller's. */
static adiag_status writer_send(writer *self, result_batch *results, adiag_error *error)
{
    TRY(writer_wait(self, error));
    self->results = *results;
    block_hold(results->sides[QUERY].block);
    block_hold(results->sides[TARGET].block);
    TRY(start_thread(&self->thread, deliver, self, error));
    self->busy = true;
    *results = (result_batch){0};
    return ADIAG_OK;
}

adiag_status send_results(pipeline *self, result_batch *results, adiag_status status,
                          adiag_error *error)
{
    if (status == ADIAG_OK) {
        self->rows_sent += adiag_results_count(results->alignments);
        status = writer_send(&self->writer, results, error);
    }
    /* The writer may have a part that borrows from this batch. */
    if (status != ADIAG_OK)
        (void)writer_wait(&self->writer, &(adiag_error){0});
    result_batch_free(results);
    return status;
}

typedef struct running_call {
    pipeline *owner;
    result_batch *results;
} running_call;

static adiag_status send_part(void *user, adiag_results *rows, adiag_error *error)
{
    const running_call *call = user;
    result_batch part = *call->results;
    part.alignments = rows;
    part.unfinished = true;
    const size_t count = adiag_results_count(rows);
    if (count > 0)
        call->results->first_query = adiag_results_get(rows, count - 1)->query + 1;
    return send_results(call->owner, &part, ADIAG_OK, error);
}

adiag_status call_and_send(pipeline *self, library_call call, result_batch results,
                           adiag_error *error)
{
    running_call running = {self, &results};
    call.how.sink = send_part;
    call.how.user = &running;
    return send_results(self, &results, call_library(self, &call, &results, error), error);
}

/* Rows that were sent before a failure are still written, and a failure of theirs came first. */
static adiag_status end_output(pipeline *self, adiag_status status, adiag_error *error)
{
    TRY(writer_wait(&self->writer, error));
    TRY(status);
    if (self->run->gpu_required)
        TRY(adiag_context_wait(self->run->context, error));
    progress_erase();
    return formatter_end(&self->writer.formatter, error);
}

adiag_status pipeline_run(pipeline *self, pipeline_driver drive, adiag_error *error)
{
    self->batch = batch_limits(self);
    formatter *rows = &self->writer.formatter;
    adiag_status status =
        formatter_start(rows, &self->report, &self->how, self->run->threads, error);
    if (status == ADIAG_OK)
        status = end_output(self, drive(self, error), error);
    formatter_free(rows);
    report_free(&self->report);
    return status;
}

bool pipeline_close(pipeline *self)
{
    if (!reader_close(&self->readers[QUERY]) || !reader_close(&self->readers[TARGET]))
        return false;
    inputs_close(&self->in);
    adiag_index_free(self->how.index);
    free(self->pairs.at);
    return true;
}
