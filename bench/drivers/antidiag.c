/* antidiag, through its public API. Fields: gpu, simd, threads, max_memory, prune, sample,
 * and hold, which makes a database of the targets before the timing starts. */
#include "check.h"

#include <stdlib.h>

struct aligner {
    const job *work;
    adiag_context *context;
    adiag_batch batch;
    adiag_pair *pairs;
    adiag_database *database;
    adiag_results *results;
    adiag_usage before; /* the usage when the last run began */
};

static adiag_context *create_context(const command *request)
{
    adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
    options.device = command_flag(request, "gpu") ? ADIAG_DEVICE_GPU : ADIAG_DEVICE_CPU;
    options.simd = command_text(request, "simd", NULL);
    options.threads = (int)command_number(request, "threads", 0);
    options.max_memory = (size_t)command_number(request, "max_memory", 0);
    options.no_pruning = !command_flag(request, "prune");
    adiag_error error;
    adiag_context *context;
    require(adiag_context_create(&options, &context, &error), &error);
    require(adiag_context_wait(context, &error), &error);
    return context;
}

aligner *aligner_open(const job *work)
{
    const input *all = work->input;
    aligner *self = require_memory(1, sizeof *self);
    self->work = work;
    self->context = create_context(work->request);
    self->batch = (adiag_batch){.size = sizeof self->batch,
                                .queries = all->queries.sequences,
                                .query_count = all->queries.count,
                                .targets = all->targets.sequences,
                                .target_count = all->targets.count};
    if (all->paired) {
        self->batch.pair_count = input_pair_count(all);
        self->batch.pairs = self->pairs = require_memory(all->queries.count, sizeof *self->pairs);
        for (size_t i = 0; i < self->batch.pair_count; i++)
            self->pairs[i] = input_pair(all, i);
    }
    adiag_error error;
    if (command_flag(work->request, "hold"))
        require(adiag_database_create(self->context, work->scoring, all->targets.sequences,
                                      all->targets.count, &self->database, &error),
                &error);
    return self;
}

static adiag_status call_library(aligner *self, adiag_error *error)
{
    const job *work = self->work;
    if (self->database)
        return adiag_database_search(self->database, self->batch.queries, self->batch.query_count,
                                     &work->options, &self->results, error);
    if (work->input->all_vs_all)
        return adiag_align_all_vs_all(self->context, work->scoring, &self->batch, &work->options,
                                      &self->results, error);
    return (work->search ? adiag_search : adiag_align)(self->context, work->scoring, &self->batch,
                                                       &work->options, &self->results, error);
}

void aligner_run(aligner *self)
{
    adiag_error error;
    self->before = *adiag_context_usage(self->context);
    require(call_library(self, &error), &error);
}

outcome aligner_collect(aligner *self, bool last)
{
    const adiag_usage *usage = adiag_context_usage(self->context);
    outcome found = {.kernel_seconds = usage->kernel_seconds - self->before.kernel_seconds,
                     .filled_cells = usage->filled_cells - self->before.filled_cells,
                     .ruled_out_cells = usage->ruled_out_cells - self->before.ruled_out_cells,
                     .device_peak = usage->device_peak};
    for (size_t i = 0; i < adiag_results_count(self->results); i++) {
        const adiag_alignment *alignment = adiag_results_get(self->results, i);
        found.score_sum += alignment->score;
        found.reversed += alignment->reverse;
    }
    if (last && !self->work->options.score_only)
        check_cigars(self->work, self->results);
    if (last && command_flag(self->work->request, "sample"))
        found.check = check_sample(self->work, self->context, self->results);
    found.engine = adiag_context_usage(self->context)->engine;
    adiag_results_free(self->results);
    return found;
}

void aligner_close(aligner *self)
{
    adiag_database_free(self->database);
    adiag_context_free(self->context);
    free(self->pairs);
    free(self);
}
