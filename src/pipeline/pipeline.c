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
    BUDGET_SHARE = 4,
    RECORD_LETTERS = 128
};

block_limits piece_limits(const pipeline *self, size_t letters, size_t ring)
{
    const size_t budget = self->run->max_memory;
    if (budget) {
        ring = MAX(MIN_RING, MIN(ring, budget / BUDGET_SHARE / letters));
        letters = MAX(1, MIN(letters, budget / BUDGET_SHARE / ring));
    }
    return (block_limits){DIVIDE_UP(letters, RECORD_LETTERS), letters, ring};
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
    if (!several_passes)
        sequences_forgo_rewind(source);
    return reader_start(&self->readers[TARGET], source,
                        several_passes ? piece_limits(self, KEPT_LETTERS, MIN_RING) : single,
                        error);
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

adiag_status reserve_pairs(pipeline *self, size_t count, adiag_pair **pairs, adiag_error *error)
{
    TRY(RESERVE(self->pairs, count, error));
    *pairs = self->pairs.at;
    return ADIAG_OK;
}

adiag_status align_results(pipeline *self, const adiag_align_options *how, result_batch *results,
                           const adiag_pair *pairs, size_t count, adiag_error *error)
{
    adiag_batch batch = result_batch_input(results);
    batch.pairs = pairs;
    batch.pair_count = count;
    return (results->triangle && !pairs ? adiag_align_all_vs_all : adiag_align)(
        self->run->context, self->in.scoring, &batch, how, &results->alignments, error);
}

adiag_status align_again(pipeline *self, const adiag_align_options *how, result_batch *results,
                         const adiag_pair *pairs, size_t count, adiag_error *error)
{
    const adiag_usage before = *adiag_context_usage(self->run->context);
    progress_part((progress_span){0, 0});
    TRY(align_results(self, how, results, pairs, count, error));
    const adiag_usage *after = adiag_context_usage(self->run->context);
    self->run->repeated_cells += after->cells - before.cells;
    self->run->repeated_pruned_cells += after->pruned_cells - before.pruned_cells;
    return ADIAG_OK;
}

adiag_status send_results(pipeline *self, result_batch *results, adiag_status status,
                          adiag_error *error)
{
    if (status == ADIAG_OK)
        status = writer_send(&self->writer, results, error);
    result_batch_free(results);
    return status;
}

/* Rows that were sent before a failure are still written, and a failure of theirs came first. */
static adiag_status end_output(pipeline *self, adiag_status status, adiag_error *error)
{
    TRY(writer_wait(&self->writer, error));
    TRY(status);
    if (self->run->gpu_required)
        TRY(adiag_context_wait(self->run->context, error));
    progress_erase();
    for (size_t i = 0; i < report_closing_pages(&self->report); i++) {
        report_page *page = &self->writer.formatter.pages[0];
        TRY(report_fill_closing_page(&self->report, i, page, error));
        TRY(report_seal_page(&self->report, page, error));
        TRY(report_write_page(&self->report, page, error));
    }
    TRY(report_end(&self->report, error));
    if (self->advice[0])
        self->run->warn(NULL, self->advice);
    return ADIAG_OK;
}

adiag_status pipeline_run(pipeline *self, pipeline_driver drive, adiag_error *error)
{
    const pipeline_settings *settings = self->settings;
    self->batch = batch_limits(self);
    self->report = (alignment_report){.format = settings->format,
                                      .out = self->run->out,
                                      .scoring = self->in.scoring,
                                      .score_only = settings->how.score_only,
                                      .compressed = settings->compressed,
                                      .search = settings->search,
                                      .mapq = UNKNOWN_MAPPING_QUALITY,
                                      .command_line = settings->command_line};
    formatter *rows = &self->writer.formatter;
    adiag_status status =
        formatter_start(rows, &self->report, settings->filter, self->run->threads, error);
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
    free(self->pairs.at);
    return true;
}
