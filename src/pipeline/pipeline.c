#include "pipeline/pipeline.h"

#include "base/numbers.h"
#include "base/status.h"
#include "cli/commands.h"
#include "cli/messages.h"

#include <stdlib.h>
#include <unistd.h>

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
    const size_t budget = self->options->common.max_memory;
    if (budget) {
        ring = MAX(MIN_RING, MIN(ring, budget / BUDGET_SHARE / letters));
        letters = MAX(1, MIN(letters, budget / BUDGET_SHARE / ring));
    }
    return (block_limits){DIVIDE_UP(letters, RECORD_LETTERS), letters, ring};
}

static block_limits batch_limits(const pipeline *self)
{
    const bool gpu = self->options->common.device == ADIAG_DEVICE_GPU;
    const size_t scale = gpu ? GPU_THREADS : MIN((size_t)self->work.threads, GPU_THREADS);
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
    *pairs = (adiag_pair *)byte_buffer_room(&self->pairs, count * sizeof(**pairs));
    return *pairs ? ADIAG_OK : OUT_OF_MEMORY(error);
}

adiag_status align_results(pipeline *self, const adiag_align_options *how, result_batch *results,
                           const adiag_pair *pairs, size_t count, adiag_error *error)
{
    adiag_batch batch = result_batch_input(results);
    batch.pairs = pairs;
    batch.pair_count = count;
    return adiag_align(self->work.context, self->in.scoring, &batch, how, &results->alignments,
                       error);
}

adiag_status align_again(pipeline *self, const adiag_align_options *how, result_batch *results,
                         const adiag_pair *pairs, size_t count, adiag_error *error)
{
    const adiag_usage before = *adiag_context_usage(self->work.context);
    progress_part((progress_span){0, 0});
    TRY(align_results(self, how, results, pairs, count, error));
    const adiag_usage *after = adiag_context_usage(self->work.context);
    self->work.repeated_cells += after->cells - before.cells;
    self->work.repeated_pruned_cells += after->pruned_cells - before.pruned_cells;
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

/* The checks that had to wait for the alphabet. */
static adiag_status fit_to_scoring(pipeline *self, adiag_error *error)
{
    const comparison_options *options = self->options;
    const adiag_scoring_values *values = adiag_scoring_describe(self->in.scoring);
    const bool dna = values->alphabet == ADIAG_ALPHABET_DNA;
    if (!dna && options->how.strand != ADIAG_STRAND_FORWARD)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "--strand is for DNA, and this is protein");
    if (!dna && options->format->maps_reads)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the %s format is for DNA, and this is protein",
                    options->format->name);
    const bool filtered = !isnan(options->filter.max_evalue);
    if (!values->has_statistics && (filtered || options->format->needs_statistics))
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "%s needs E-values, and NCBI has none for this scoring (%.300s)",
                    filtered ? "--max-evalue" : "the blast6 format",
                    describe_scoring(self->in.scoring).line);
    self->how = options->how;
    self->how.min_score = options->filter.min_score;
    if (dna && options->search && !options->strand_given)
        self->how.strand = ADIAG_STRAND_BOTH;
    return ADIAG_OK;
}

static adiag_status open_comparison(pipeline *self, adiag_error *error)
{
    const comparison_options *options = self->options;
    TRY(invocation_start(&self->work, &options->common, options->pair.paths, PAIR_PATHS, error));
    const bool compressed = options->format == &bam_report || is_gzip_path(options->common.output);
    if (compressed)
        TRY(expect_binary_output(&self->work, "compressed output", error));
    TRY(inputs_open(&self->in, &options->pair, self->work.threads, true, error));
    TRY(fit_to_scoring(self, error));
    if (options->parts)
        TRY(sequences_keep_part(self->in.sources[QUERY], options->part - 1, options->parts, error));
    self->batch = batch_limits(self);
    self->report = (alignment_report){.format = options->format,
                                      .out = &self->work.out,
                                      .scoring = self->in.scoring,
                                      .score_only = options->how.score_only,
                                      .compressed = compressed,
                                      .search = options->search,
                                      .command_line = command_line()};
    self->writer.formatter = (formatter){
        .report = &self->report, .filter = options->filter, .threads = (size_t)self->work.threads};
    return ADIAG_OK;
}

/* Rows that were sent before a failure are still written, and a failure of theirs came first. */
static adiag_status end_output(pipeline *self, adiag_status status, adiag_error *error)
{
    TRY(writer_wait(&self->writer, error));
    TRY(status);
    if (self->options->common.device == ADIAG_DEVICE_GPU)
        TRY(adiag_context_wait(self->work.context, error));
    progress_erase();
    TRY(report_end(&self->report, error));
    if (self->advice[0])
        warning("%s", self->advice);
    return ADIAG_OK;
}

int run_comparison(const comparison_options *options, pipeline_driver drive)
{
    pipeline self = {.options = options};
    adiag_error error;
    adiag_status status = open_comparison(&self, &error);
    if (status == ADIAG_OK)
        status = drive(&self, &error);
    status = end_output(&self, status, &error);
    formatter_free(&self.writer.formatter);
    report_free(&self.report);
    const int exit_status = invocation_finish(&self.work, status, &error);
    if (!reader_close(&self.readers[QUERY]) || !reader_close(&self.readers[TARGET]))
        _exit(exit_status);
    inputs_close(&self.in);
    free(self.pairs.bytes);
    return exit_status;
}
