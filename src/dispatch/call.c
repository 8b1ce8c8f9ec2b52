#include "dispatch/call.h"

#include "api/arguments.h"
#include "base/numbers.h"
#include "core/recurrence.h"

#include <pthread.h>
#include <stdlib.h>

static const double units_in_a_call = 1e15;

typedef struct length_totals {
    size_t longest;
    double letters;
} length_totals;

static adiag_status measure(const adiag_sequence *sequences, size_t count, const char *side,
                            length_totals *found, adiag_error *error)
{
    if (count && !sequences)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the batch's %s list is NULL", side);
    size_t longest = 0;
    uint64_t letters = 0;
    for (size_t index = 0; index < count; index++) {
        const size_t length = sequences[index].length;
        if (length > ADIAG_MAX_LENGTH)
            return FAIL(error, ADIAG_ERROR_LIMIT, "%s %zu has %zu letters; the limit is %d", side,
                        index + 1, length, ADIAG_MAX_LENGTH);
        if (length && !sequences[index].letters)
            return FAIL(error, ADIAG_ERROR_ARGUMENT, "%s %zu has a length but no letters", side,
                        index + 1);
        longest = MAX(longest, length);
        letters += length;
    }
    *found = (length_totals){longest, (double)letters};
    return ADIAG_OK;
}

static adiag_status check_scores(const call *self, size_t m, size_t n, adiag_error *error)
{
    if (scores_fit(&self->scoring->scheme, m, n))
        return ADIAG_OK;
    return FAIL(error, ADIAG_ERROR_LIMIT,
                "the score of %zu letters against %zu could leave 32 bits: "
                "use smaller scores and penalties, or fewer decimals",
                m, n);
}

static adiag_status measure_pairs(call *self, bool all_fit, adiag_error *error)
{
    const adiag_batch *batch = &self->batch;
    double cells = 0;
    for (size_t index = 0; index < batch->pair_count; index++) {
        const adiag_pair next = batch->pairs[index];
        if (next.query >= batch->query_count || next.target >= batch->target_count)
            return FAIL(error, ADIAG_ERROR_ARGUMENT, "pair %zu names a sequence outside the batch",
                        index + 1);
        const size_t m = batch->queries[next.query].length;
        const size_t n = batch->targets[next.target].length;
        if (!all_fit)
            TRY(check_scores(self, m, n, error));
        cells += (double)(int64_t)(m * n);
    }
    self->pair_count = batch->pair_count;
    self->cells = cells;
    return ADIAG_OK;
}

static adiag_status measure_batch(call *self, adiag_error *error)
{
    const adiag_batch *batch = &self->batch;
    length_totals queries;
    length_totals targets;
    TRY(measure(batch->queries, batch->query_count, "query", &queries, error));
    TRY(measure(batch->targets, batch->target_count, "target", &targets, error));
    if (batch->pairs)
        return measure_pairs(
            self, scores_fit(&self->scoring->scheme, queries.longest, targets.longest), error);
    if (batch->pair_count)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the batch has a count of pairs but no list");
    if (__builtin_mul_overflow(batch->query_count, batch->target_count, &self->pair_count))
        return FAIL(error, ADIAG_ERROR_LIMIT, "the batch has too many pairs to count");
    self->cells = queries.letters * targets.letters;
    return self->pair_count ? check_scores(self, queries.longest, targets.longest, error)
                            : ADIAG_OK;
}

adiag_status call_prepare(call *self, adiag_context *context, const adiag_scoring *scoring,
                          const adiag_batch *batch, const adiag_align_options *options,
                          adiag_error *error)
{
    *self = (call){.context = context,
                   .scoring = scoring,
                   .batch = ADIAG_BATCH_INIT,
                   .options = ADIAG_ALIGN_OPTIONS_INIT};
    TRY(require(context, "the context", error));
    TRY(require(scoring, "the scoring", error));
    TRY(require(batch, "the batch", error));
    TRY(adopt_options(&self->batch, batch, "adiag_batch", error));
    TRY(adopt_options(&self->options, options, "adiag_align_options", error));
    const adiag_strand strand = self->options.strand;
    if ((unsigned)strand > ADIAG_STRAND_BOTH)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "unknown strand");
    if (strand != ADIAG_STRAND_FORWARD && scoring->values.alphabet != ADIAG_ALPHABET_DNA)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "only DNA has a reverse strand");
    return measure_batch(self, error);
}

adiag_status call_run(call *self, bool traced, producer produce, adiag_results **results,
                      adiag_error *error)
{
    adiag_results *made = allocate_zeroed(1, sizeof *made, error);
    if (!made)
        return ADIAG_ERROR_MEMORY;
    self->monitor = context_begin(self->context, units_in_a_call);
    const double cells = self->cells * (double)strand_count(self);
    adiag_status status = context_engines(self->context, cells, traced, &self->engines, error);
    if (status == ADIAG_OK)
        status = produce(self, made, error);
    if (status == ADIAG_OK)
        *results = made;
    else
        adiag_results_free(made);
    return context_end(self->context, status);
}

adiag_status results_reserve(adiag_results *results, size_t count, adiag_error *error)
{
    results->alignments = allocate(count, sizeof *results->alignments, error);
    results->count = count;
    return results->alignments ? ADIAG_OK : ADIAG_ERROR_MEMORY;
}

size_t adiag_results_count(const adiag_results *results)
{
    return results->count;
}

const adiag_alignment *adiag_results_get(const adiag_results *results, size_t index)
{
    return index < results->count ? &results->alignments[index] : NULL;
}

void adiag_results_free(adiag_results *results)
{
    if (!results)
        return;
    arena_free(&results->runs);
    free(results->alignments);
    free(results);
}

typedef struct shared_run {
    const chunk_operations *work;
    engine_slot *slots;
    char *plans;
    pthread_mutex_t planning;
    bool failed; /* atomic */
} shared_run;

static adiag_status run_slot(void *shared, size_t index, int worker, adiag_error *error)
{
    (void)worker;
    shared_run *self = shared;
    const chunk_operations *work = self->work;
    void *plan = self->plans + index * work->plan_size;
    adiag_status status = ADIAG_OK;
    for (bool more = true; more && !__atomic_load_n(&self->failed, __ATOMIC_RELAXED);) {
        pthread_mutex_lock(&self->planning);
        status = work->plan(work->shared, &self->slots[index], plan, &more, error);
        pthread_mutex_unlock(&self->planning);
        if (status == ADIAG_OK && more)
            status = work->perform(work->shared, &self->slots[index], plan, error);
        if (status != ADIAG_OK)
            __atomic_store_n(&self->failed, true, __ATOMIC_RELAXED);
    }
    return status;
}

adiag_status call_share_out(const call *self, const chunk_operations *work, adiag_error *error)
{
    const engine_set *engines = self->engines;
    shared_run all = {work, engines->slots, allocate(engines->count, work->plan_size, error),
                      PTHREAD_MUTEX_INITIALIZER, false};
    if (!all.plans)
        return ADIAG_ERROR_MEMORY;
    const adiag_status status =
        workers_run(engines->drivers, engines->count, run_slot, &all, error);
    free(all.plans);
    return status;
}

double chunk_share(const call *self, double work)
{
    /* Two pieces each let a fast card make up for a slow one. */
    return self->engines->count == 1 ? (double)INFINITY : work / (2 * (double)self->engines->count);
}

adiag_status call_encode(const call *self, engine_slot *slot, job *work, adiag_error *error)
{
    *work = (job){.prune = self->engines->prune};
    return chunk_encode(&slot->chunk, self->scoring, context_workers(self->context), work, error);
}

static adiag_status report_stage(progress_stage *self, double fraction, adiag_error *error)
{
    const uint64_t due = MAX((uint64_t)(fraction * self->units), self->reported);
    const uint64_t more = due - self->reported;
    self->reported = due;
    return monitor_advance(self->whole, more, error);
}

static bool pass_progress_on(void *user, double fraction)
{
    return report_stage(user, fraction, NULL) == ADIAG_OK;
}

monitor *stage_begin(progress_stage *self, const call *owner, double cells, double share)
{
    *self = (progress_stage){.monitor = {.user = self, .total = cells},
                             .whole = owner->monitor,
                             .units = share * units_in_a_call};
    self->monitor.callback = owner->monitor->callback ? pass_progress_on : NULL;
    return &self->monitor;
}

adiag_status stage_end(progress_stage *self, adiag_error *error)
{
    return report_stage(self, 1, error);
}
