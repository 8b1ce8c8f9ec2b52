/* Threads, progress, cancelling, usage and the choice of device. */
#include "api/fixture.h"
#include "runtime/context.h"
#include "support/oracle.h"

#include <pthread.h>

static sample reads_and_targets(random_source *source, size_t reads, size_t targets)
{
    sample cases = sample_of(source, dna_scoring(MODE_LOCAL, 2, 3, 5, 2));
    while (reads--)
        add_random(&cases, &cases.queries, 40);
    while (targets--)
        add_random(&cases, &cases.targets, targets ? 30 : 5000);
    return cases;
}

typedef struct thread_call {
    const sample *cases;
    adiag_context_options options;
    adiag_status status;
    adiag_results *results;
} thread_call;

static void *run_thread_call(void *argument)
{
    thread_call *self = argument;
    const adiag_batch batch = batch_of(self->cases);
    adiag_context *context = NULL;
    self->status = adiag_context_create(&self->options, &context, NULL);
    for (int turn = 0; turn < 3 && self->status == ADIAG_OK; turn++) {
        adiag_results_free(self->results);
        self->status =
            adiag_align(context, self->cases->scoring, &batch, NULL, &self->results, NULL);
    }
    adiag_context_free(context);
    return NULL;
}

/* They share a scoring, one of them is cancelled, and the results outlive their contexts. */
static void run_side_by_side(adiag_device place)
{
    enum { COUNT = 4 };
    random_source source = {4};
    sample cases = reads_and_targets(&source, 4, 9);
    thread_call thread_calls[COUNT];
    pthread_t threads[COUNT];
    for (size_t at = 0; at < COUNT; at++) {
        thread_calls[at] = (thread_call){.cases = &cases, .options = on_device(place)};
        thread_calls[at].options.progress = at == 0 ? cancel_at_once : NULL;
        cr_assert_eq(pthread_create(&threads[at], NULL, run_thread_call, &thread_calls[at]), 0);
    }
    for (size_t at = 0; at < COUNT; at++) {
        pthread_join(threads[at], NULL);
        cr_assert_eq(thread_calls[at].status, at == 0 ? ADIAG_ERROR_CANCELLED : ADIAG_OK);
    }
    cr_assert_null(thread_calls[0].results);
    for (size_t index = 0; index < cases.queries.count * cases.targets.count; index++) {
        const adiag_sequence query = cases.queries.items[index / cases.targets.count];
        const adiag_sequence target = cases.targets.items[index % cases.targets.count];
        const adiag_alignment expected =
            reference_alignment(cases.scoring, query, target, ADIAG_STRAND_FORWARD, &cases.memory);
        for (size_t at = 1; at < COUNT; at++)
            check_alignment("a thread", cases.scoring, query, target,
                            adiag_results_get(thread_calls[at].results, index), &expected, true);
    }
    for (size_t at = 1; at < COUNT; at++)
        adiag_results_free(thread_calls[at].results);
    sample_free(&cases);
}

Test(cpu, contexts_on_separate_threads_are_independent)
{
    run_side_by_side(ADIAG_DEVICE_CPU);
}

Test(gpu, contexts_on_separate_threads_are_independent)
{
    need_gpu();
    run_side_by_side(ADIAG_DEVICE_GPU);
}

typedef struct watcher {
    double last, stop_after;
    int between; /* reports that were neither 0 nor 1 */
    bool went_back;
} watcher;

/* Dawdles, so that the next report is due at once however fast the machine is. */
static bool watch(void *user, double fraction)
{
    watcher *self = user;
    self->went_back |= fraction < self->last || fraction > 1;
    self->between += fraction > 0 && fraction < 1;
    self->last = fraction;
    if (self->between < 6)
        nanosleep(&(struct timespec){.tv_nsec = 25000000}, NULL);
    return fraction <= self->stop_after;
}

static void watch_and_cancel(adiag_device place)
{
    random_source source = {5};
    sample cases = reads_and_targets(&source, 3, 1500);
    const adiag_batch batch = batch_of(&cases);
    watcher seen = {.stop_after = 0};
    adiag_context_options options = on_device(place);
    options.max_memory = 1 << 20;
    options.progress = watch;
    options.user = &seen;
    adiag_context *context = open_context(options);
    adiag_align_options both = ADIAG_ALIGN_OPTIONS_INIT;
    both.strand = ADIAG_STRAND_BOTH;

    adiag_results *results = NULL;
    REFUSED(ADIAG_ERROR_CANCELLED, "cancelled",
            adiag_align(context, cases.scoring, &batch, &both, &results, &error));
    cr_assert(!results && seen.last < 1);
    for (int search = 0; search < 2; search++) {
        seen = (watcher){.stop_after = 1};
        MUST((search ? adiag_search : adiag_align)(context, cases.scoring, &batch, &both, &results,
                                                   &error));
        cr_assert(seen.between > 0 && seen.last == 1 && !seen.went_back);
        adiag_results_free(results);
    }
    adiag_context_free(context);
    sample_free(&cases);
}

Test(cpu, progress_rises_to_one_and_cancels)
{
    watch_and_cancel(ADIAG_DEVICE_CPU);
}

Test(gpu, progress_rises_to_one_and_cancels)
{
    need_gpu();
    watch_and_cancel(ADIAG_DEVICE_GPU);
}

Test(cpu, usage_counts_the_cells_of_each_strand_and_a_small_job_starts_no_gpu)
{
    adiag_context_options options = on_device(ADIAG_DEVICE_AUTO);
    options.simd = "scalar";
    adiag_context *context = open_context(options);
    adiag_scoring *scoring = dna_scoring(MODE_LOCAL, 2, 3, 5, 2);
    const adiag_sequence query = sequence("ACG");
    const adiag_sequence target = sequence("ACGTT");
    const adiag_batch batch = one_pair(&query, &target);
    adiag_align_options both = ADIAG_ALIGN_OPTIONS_INIT;
    both.strand = ADIAG_STRAND_BOTH;
    adiag_results *results = NULL;
    MUST(adiag_align(context, scoring, &batch, &both, &results, &error));
    const adiag_usage *usage = adiag_context_usage(context);
    cr_assert_str_eq(usage->engine, "cpu (scalar, 2 threads)");
    cr_assert(usage->cells == 30 && usage->seconds > 0 && usage->device_peak == 0);
    adiag_results_free(results);
    adiag_scoring_free(scoring);
    adiag_context_free(context);
}

static bool goes_to_gpu(adiag_context *context, double cpu_seconds)
{
    device *gpu = NULL;
    context_begin(context, 1);
    MUST(context_end(context, context_device(context, cpu_seconds, &gpu, &error)));
    return gpu != NULL;
}

Test(gpu, auto_starts_the_card_once_small_calls_add_up)
{
    need_gpu();
    adiag_context *context = open_context(on_device(ADIAG_DEVICE_AUTO));
    for (int call = 0; call < 20; call++)
        cr_assert_not(goes_to_gpu(context, 0.01));
    int calls = 0;
    for (; calls < 6000 && !goes_to_gpu(context, 0.01); calls++)
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    cr_assert_lt(calls, 6000);
    cr_assert_not(goes_to_gpu(context, 1e-5), "a tiny call is not worth a launch");
    cr_assert(strstr(adiag_context_usage(context)->engine, ") and gpu ("));
    adiag_context_free(context);

    context = open_context(on_device(ADIAG_DEVICE_AUTO));
    cr_assert(goes_to_gpu(context, 100), "a long call waits for the card");
    adiag_context_free(context);
}

Test(cpu, a_missing_card_is_an_error_only_when_it_was_asked_for)
{
    const int missing[] = {99};
    adiag_context_options options = on_device(ADIAG_DEVICE_AUTO);
    options.gpus = missing;
    options.gpu_count = 1;
    adiag_context *context = open_context(options);
    cr_assert_not(goes_to_gpu(context, 100));
    adiag_context_free(context);

    options.device = ADIAG_DEVICE_GPU;
    context = open_context(options);
    device *gpu = NULL;
    REFUSED(ADIAG_ERROR_DEVICE, "GPU", adiag_context_wait(context, &error));
    REFUSED(ADIAG_ERROR_DEVICE, "GPU", context_device(context, 1, &gpu, &error));
    adiag_context_free(context);
}
