/* Each host allocation of the library fails in turn. The linker sends its calls through the
 * wrappers here, which also notice what is never freed. */
#include "base/numbers.h"
#include "support/harness.h"
#include "support/sample.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    bool armed, no_threads;
    size_t calls, failing;
    void *live[1 << 16];
    size_t live_count;
} heap;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
int __real_posix_memalign(void **memory, size_t alignment, size_t bytes);
void __real_free(void *memory);
int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument);

int __wrap_posix_memalign(void **memory, size_t alignment, size_t bytes)
{
    pthread_mutex_lock(&lock);
    const bool fails =
        heap.armed && (++heap.calls == heap.failing || heap.live_count == COUNT_OF(heap.live));
    const int failure = fails ? ENOMEM : __real_posix_memalign(memory, alignment, bytes);
    if (heap.armed && !failure)
        heap.live[heap.live_count++] = *memory;
    pthread_mutex_unlock(&lock);
    return failure;
}

void __wrap_free(void *memory)
{
    pthread_mutex_lock(&lock);
    for (size_t at = heap.live_count; at-- > 0;)
        if (heap.live[at] == memory)
            heap.live[at] = heap.live[--heap.live_count];
    pthread_mutex_unlock(&lock);
    __real_free(memory);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument)
{
    return heap.no_threads ? EAGAIN : __real_pthread_create(thread, attributes, start, argument);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

typedef enum task {
    ALIGN_PAIR,
    ALIGN_BATCH,
    ALIGN_LONG_QUERY,
    ALIGN_FILTERED,
    ALIGN_TRIANGLE,
    ALL_HITS_IN_CIRCLES,
    SEARCH,
    SEARCH_EVERY_SCORE,
    SEARCH_BY_COVERAGE,
    SEARCH_SPLIT,
    SEARCH_DATABASE,
    DUMP,
    DUMP_BY_REFERENCE,
    TASK_COUNT
} task;

typedef struct attempt {
    adiag_context_options options;
    adiag_batch batch;
    task kind;
    adiag_context *context;
    adiag_scoring *scoring;
    double digest;
} attempt;

static adiag_status dump(attempt *self, adiag_error *error)
{
    const adiag_window window = {sizeof window,     ADIAG_SHOW_H, 0, 9, 0, 9, 10, 10,
                                 self->kind != DUMP};
    return adiag_dump(self->context, self->scoring, self->batch.queries, self->batch.targets,
                      &window, &self->digest, error);
}

/* Takes a row through the calls that allocate. */
static adiag_status digest_row(attempt *self, const adiag_batch *batch, const adiag_alignment *row,
                               adiag_error *error)
{
    const adiag_sequence *query = &batch->queries[row->query];
    const adiag_sequence *target = &batch->targets[row->target];
    adiag_results *parts = NULL;
    adiag_summary *summary = NULL;
    adiag_status status = adiag_restate(self->scoring, row, query, target,
                                        ADIAG_STRICT_MATCHES | ADIAG_CUT_AT_ORIGIN, &parts, error);
    if (status == ADIAG_OK)
        status = adiag_summary_create(query->length, target->length, ADIAG_IDENTITY_OF_WHOLE,
                                      &summary, error);
    if (status == ADIAG_OK)
        status = adiag_summary_add(summary, adiag_results_get(parts, 0), error);
    if (status == ADIAG_OK)
        self->digest += adiag_percent(adiag_summary_describe(summary)->identity);
    adiag_summary_free(summary);
    adiag_results_free(parts);
    return status;
}

static adiag_batch batch_for(const attempt *self)
{
    adiag_batch batch = self->batch;
    /* The long target as a query, whose windows all hold a short target's best match. */
    if (self->kind == ALIGN_LONG_QUERY)
        return (adiag_batch){sizeof batch, batch.targets, 1, batch.targets + 2, 2, NULL, 0};
    if (self->kind == SEARCH_SPLIT)
        return (adiag_batch){sizeof batch, batch.targets, 1, batch.queries + 1, 2, NULL, 0};
    if (self->kind < SEARCH) {
        batch.query_count = self->kind == ALIGN_PAIR ? 1 : batch.query_count;
        batch.target_count = self->kind == ALIGN_PAIR ? 1 : self->kind == ALIGN_FILTERED ? 6 : 4;
    }
    return batch;
}

static adiag_align_options options_for(task kind, adiag_filter *filter)
{
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.strand = ADIAG_STRAND_BOTH;
    options.score_only = kind == SEARCH_EVERY_SCORE;
    options.top = kind == SEARCH_EVERY_SCORE ? 40 : 2;
    options.filter = filter;
    options.hits = kind == SEARCH_SPLIT          ? ADIAG_HITS_SPLIT
                   : kind == ALL_HITS_IN_CIRCLES ? ADIAG_HITS_ALL
                                                 : ADIAG_HITS_BEST;
    options.topology = kind == ALL_HITS_IN_CIRCLES ? ADIAG_CIRCULAR : ADIAG_LINEAR;
    if (kind == ALIGN_FILTERED || options.hits != ADIAG_HITS_BEST)
        filter->min_score = kind == ALIGN_FILTERED ? -15 : 13;
    filter->max_evalue = INFINITY;
    filter->min_coverage = kind == SEARCH_BY_COVERAGE ? 50 : 0;
    return options;
}

static adiag_status search_database(adiag_context *context, const adiag_scoring *scoring,
                                    const adiag_batch *batch, const adiag_align_options *options,
                                    adiag_results **results, adiag_error *error)
{
    adiag_database *database = NULL;
    adiag_status status = adiag_database_create(context, scoring, batch->targets,
                                                batch->target_count, &database, error);
    if (status == ADIAG_OK)
        status = adiag_database_search(database, batch->queries, batch->query_count, options,
                                       results, error);
    adiag_database_free(database);
    return status;
}

static adiag_status align(attempt *self, adiag_error *error)
{
    const adiag_batch batch = batch_for(self);
    adiag_filter filter = ADIAG_FILTER_INIT;
    const adiag_align_options options = options_for(self->kind, &filter);
    adiag_results *results = NULL;
    adiag_status status = (self->kind == SEARCH_DATABASE  ? search_database
                           : self->kind >= SEARCH         ? adiag_search
                           : self->kind == ALIGN_TRIANGLE ? adiag_align_all_vs_all
                                                          : adiag_align)(
        self->context, self->scoring, &batch, &options, &results, error);
    cr_assert_eq(results == NULL, status != ADIAG_OK);
    cr_assert_eq(adiag_results_count(results) == 0, status != ADIAG_OK, "task %d has no rows",
                 self->kind);
    self->digest = 0;
    for (size_t at = 0; at < adiag_results_count(results); at++) {
        const adiag_alignment *one = adiag_results_get(results, at);
        self->digest += (double)(at + 1) * (one->score + (double)(one->target + one->cigar_length));
    }
    if (status == ADIAG_OK && self->kind == ALL_HITS_IN_CIRCLES)
        status = digest_row(self, &batch, adiag_results_get(results, 0), error);
    adiag_results_free(results);
    return status;
}

static adiag_status perform(attempt *self, adiag_error *error)
{
    return self->kind >= DUMP ? dump(self, error) : align(self, error);
}

static adiag_status set_up(attempt *self, adiag_error *error)
{
    adiag_scoring_options options = ADIAG_SCORING_OPTIONS_INIT;
    options.alphabet = ADIAG_ALPHABET_DNA;
    const bool local = self->kind == ALIGN_LONG_QUERY || self->kind == SEARCH_SPLIT ||
                       self->kind == ALL_HITS_IN_CIRCLES;
    options.mode = local ? ADIAG_MODE_LOCAL : ADIAG_MODE_GLOCAL;
    options.wildcards =
        self->kind == ALL_HITS_IN_CIRCLES ? ADIAG_WILDCARDS_QUERY : ADIAG_WILDCARDS_NONE;
    adiag_status status = adiag_scoring_create(&options, &self->scoring, error);
    if (status == ADIAG_OK)
        status = adiag_context_create(&self->options, &self->context, error);
    return status == ADIAG_OK ? adiag_context_wait(self->context, error) : status;
}

/* Fails the allocation of that number, or none for 0. Returns whether it was reached. */
static bool run_failing(attempt self, size_t failing, double *digest)
{
    heap.calls = 0;
    heap.failing = failing;
    heap.armed = true;
    adiag_error error = {{0}};
    const adiag_status ready = set_up(&self, &error);
    const adiag_status status = ready == ADIAG_OK ? perform(&self, &error) : ready;
    const bool reached = failing && heap.calls >= failing;
    /* A call may get round a failure, as long as its answer is the same. */
    if (status != ADIAG_OK &&
        (!reached || status != ADIAG_ERROR_MEMORY || !strstr(error.message, "memory")))
        fail_test("task %d, allocation %zu: status %d, '%s'", self.kind, failing, status,
                  error.message);
    if (ready == ADIAG_OK) {
        heap.failing = 0;
        if (status != ADIAG_OK && perform(&self, &error) != ADIAG_OK)
            fail_test("task %d: unusable after allocation %zu: %s", self.kind, failing,
                      error.message);
        cr_assert(isnan(*digest) || self.digest == *digest, "task %d, allocation %zu", self.kind,
                  failing);
        *digest = self.digest;
    }
    adiag_context_free(self.context);
    adiag_scoring_free(self.scoring);
    heap.armed = false;
    cr_assert_eq(heap.live_count, 0, "task %d leaks after allocation %zu", self.kind, failing);
    return reached;
}

/* The other tasks ask the same of an engine, and the emulator is slow. */
static bool has_own_gpu_code(task kind)
{
    return kind <= ALIGN_LONG_QUERY || kind == SEARCH || kind >= SEARCH_DATABASE;
}

static void fail_each(adiag_device place, const char *simd)
{
    random_source source = {7};
    sample cases = sample_of(&source, dna_scoring(MODE_LOCAL, 2, 3, 5, 2));
    for (size_t count = 0; count < 3; count++)
        add_random(&cases, &cases.queries, count ? 10 : 40);
    for (size_t count = 0; count < 270; count++)
        add_random(&cases, &cases.targets, count == 0 ? 600 : count == 1 ? 0 : 2);
    attempt self = {.options = ADIAG_CONTEXT_OPTIONS_INIT, .batch = batch_of(&cases)};
    self.options.device = place;
    self.options.simd = simd;
    self.options.threads = 2;
    self.options.max_memory = 16 << 20;
    for (self.kind = ALIGN_PAIR; self.kind < TASK_COUNT; self.kind++) {
        if (place == ADIAG_DEVICE_GPU && !has_own_gpu_code(self.kind))
            continue;
        double digest = NAN;
        run_failing(self, 0, &digest);
        size_t failing = 1;
        while (run_failing(self, failing, &digest))
            failing++;
        cr_assert_gt(failing, 8, "the wrappers are not in use");
        heap.no_threads = true;
        run_failing(self, 0, &digest);
        heap.no_threads = false;
    }
    sample_free(&cases);
}

Test(cpu, each_allocation_fails_in_turn)
{
    fail_each(ADIAG_DEVICE_CPU, NULL);
}

Test(cpu, each_allocation_of_the_scalar_engine_fails_in_turn)
{
    fail_each(ADIAG_DEVICE_CPU, "scalar");
}

Test(gpu, each_host_allocation_fails_in_turn)
{
    need_gpu();
    fail_each(ADIAG_DEVICE_GPU, NULL);
}
