#include "api/batch.h"

#include "api/options.h"
#include "base/numbers.h"
#include "base/status.h"
#include "core/recurrence.h"

/* A million pairs are aligned in tens of milliseconds, so even checking them is shared out. */
enum { FEWEST_IN_PART = 1 << 15, MOST_PARTS = 32 };

typedef struct list_totals {
    double sum; /* of the sequences' letters, or of the pairs' cells */
    size_t longest;
    bool shares_queries;
} list_totals;

/* A list of sequences or of pairs, checked and summed in parts. */
typedef struct measured_list {
    size_t count, part_size;
    const adiag_sequence *sequences;
    const char *side;
    const call *owner; /* of the pairs */
    bool all_fit;
    list_totals *parts;
} measured_list;

/* The first fault in the list is the one reported. */
static adiag_status measure_list(adiag_context *context, measured_list *list,
                                 worker_task measure_part, list_totals *found, adiag_error *error)
{
    list_totals parts[MOST_PARTS];
    const size_t count = MAX(MIN(list->count / FEWEST_IN_PART, MOST_PARTS), 1);
    list->parts = parts;
    list->part_size = DIVIDE_UP(list->count, count);
    const adiag_status status =
        count == 1 ? measure_part(list, 0, 0, error)
                   : workers_run(context_workers(context), count, measure_part, list, error);
    list->parts = NULL;
    *found = (list_totals){0};
    for (size_t part = 0; status == ADIAG_OK && part < count; part++)
        *found =
            (list_totals){found->sum + parts[part].sum, MAX(found->longest, parts[part].longest),
                          found->shares_queries || parts[part].shares_queries};
    return status;
}

static adiag_status measure_some_sequences(void *shared, size_t part, int worker,
                                           adiag_error *error)
{
    (void)worker;
    const measured_list *list = shared;
    size_t longest = 0;
    uint64_t letters = 0;
    const size_t end = MIN((part + 1) * list->part_size, list->count);
    for (size_t index = part * list->part_size; index < end; index++) {
        const size_t length = list->sequences[index].length;
        if (length > ADIAG_MAX_LENGTH)
            return FAIL(error, ADIAG_ERROR_LIMIT, "%s %zu has %zu letters; the limit is %d",
                        list->side, index + 1, length, ADIAG_MAX_LENGTH);
        if (length && !list->sequences[index].letters)
            return FAIL(error, ADIAG_ERROR_ARGUMENT, "%s %zu has a length but no letters",
                        list->side, index + 1);
        longest = MAX(longest, length);
        letters += length;
    }
    list->parts[part] = (list_totals){(double)letters, .longest = longest};
    return ADIAG_OK;
}

adiag_status measure_sequences(adiag_context *context, const adiag_sequence *sequences,
                               size_t count, const char *side, length_totals *found,
                               adiag_error *error)
{
    if (count && !sequences)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the batch's %s list is NULL", side);
    measured_list list = {.count = count, .sequences = sequences, .side = side};
    list_totals totals;
    TRY(measure_list(context, &list, measure_some_sequences, &totals, error));
    *found = (length_totals){totals.longest, totals.sum};
    return ADIAG_OK;
}

/* How many times over a target is aligned. */
static size_t laps(const call *self)
{
    return has_circles(self) ? 2 : 1;
}

static adiag_status check_scores(const call *self, size_t m, size_t n, adiag_error *error)
{
    n *= laps(self);
    if (scores_fit(&self->scoring->scheme, m, n))
        return ADIAG_OK;
    return FAIL(error, ADIAG_ERROR_LIMIT,
                "the score of %zu letters against %zu could leave 32 bits: "
                "use smaller scores and penalties, or fewer decimals",
                m, n);
}

static adiag_status measure_some_pairs(void *shared, size_t part, int worker, adiag_error *error)
{
    (void)worker;
    const measured_list *list = shared;
    const adiag_batch *batch = &list->owner->batch;
    double cells = 0;
    bool shares_queries = false;
    const size_t end = MIN((part + 1) * list->part_size, list->count);
    for (size_t index = part * list->part_size; index < end; index++) {
        const adiag_pair next = batch->pairs[index];
        if (next.query >= batch->query_count || next.target >= batch->target_count)
            return FAIL(error, ADIAG_ERROR_ARGUMENT, "pair %zu names a sequence outside the batch",
                        index + 1);
        const size_t m = batch->queries[next.query].length;
        const size_t n = batch->targets[next.target].length;
        if (!list->all_fit)
            TRY(check_scores(list->owner, m, n, error));
        cells += (double)(int64_t)(m * n);
        shares_queries |= index && next.query <= batch->pairs[index - 1].query;
    }
    list->parts[part] = (list_totals){cells, .shares_queries = shares_queries};
    return ADIAG_OK;
}

static adiag_status measure_pairs(call *self, bool all_fit, adiag_error *error)
{
    measured_list list = {.count = self->batch.pair_count, .owner = self, .all_fit = all_fit};
    list_totals totals;
    TRY(measure_list(self->context, &list, measure_some_pairs, &totals, error));
    self->pair_count = list.count;
    self->cells = totals.sum;
    self->lone_pairs = !totals.shares_queries;
    return ADIAG_OK;
}

static adiag_status measure_batch(call *self, length_totals targets, adiag_error *error)
{
    const adiag_batch *batch = &self->batch;
    length_totals queries;
    TRY(measure_sequences(self->context, batch->queries, batch->query_count, "query", &queries,
                          error));
    if (targets.longest * laps(self) > ADIAG_MAX_LENGTH)
        return FAIL(error, ADIAG_ERROR_LIMIT, "a circle has %zu letters; the limit is %d",
                    targets.longest, ADIAG_MAX_LENGTH / 2);
    if (batch->pairs)
        return measure_pairs(
            self, scores_fit(&self->scoring->scheme, queries.longest, targets.longest * laps(self)),
            error);
    if (batch->pair_count)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the batch has a count of pairs but no list");
    if (__builtin_mul_overflow(batch->query_count, batch->target_count, &self->pair_count))
        return FAIL(error, ADIAG_ERROR_LIMIT, "the batch has too many pairs to count");
    self->cells = queries.letters * targets.letters;
    self->lone_pairs = batch->target_count <= 1;
    return self->pair_count ? check_scores(self, queries.longest, targets.longest, error)
                            : ADIAG_OK;
}

/* `self` has its context, its scoring and `searching`. */
static adiag_status prepare(call *self, const adiag_batch *batch, const length_totals *known,
                            const adiag_align_options *options, adiag_error *error)
{
    TRY(require(self->context, "the context", error));
    TRY(require(self->scoring, "the scoring", error));
    TRY(require(batch, "the batch", error));
    TRY(REQUIRE_INIT(batch, adiag_batch, error));
    self->batch = *batch;
    TRY(settle_options(self, options, error));

    length_totals targets = known ? *known : (length_totals){0};
    if (!known)
        TRY(measure_sequences(self->context, self->batch.targets, self->batch.target_count,
                              "target", &targets, error));
    self->target_letters = targets.letters;
    if (self->searching && self->filter.database_sequences == 0) {
        self->filter.database_letters = (uint64_t)targets.letters;
        self->filter.database_sequences = self->batch.target_count;
    }
    return measure_batch(self, targets, error);
}

adiag_status call_prepare(call *self, adiag_context *context, const adiag_scoring *scoring,
                          const adiag_batch *batch, const adiag_align_options *options,
                          adiag_error *error)
{
    *self = (call){.context = context, .scoring = scoring};
    return prepare(self, batch, NULL, options, error);
}

adiag_status search_prepare(call *self, adiag_context *context, const adiag_scoring *scoring,
                            const adiag_batch *batch, const length_totals *targets,
                            const adiag_align_options *options, adiag_error *error)
{
    *self = (call){.context = context, .scoring = scoring, .searching = true};
    TRY(prepare(self, batch, targets, options, error));
    if (self->batch.pairs)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "a search takes no list of pairs");
    return ADIAG_OK;
}
