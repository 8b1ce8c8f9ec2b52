#include "api/batch.h"

#include "api/arguments.h"
#include "api/options.h"
#include "base/numbers.h"
#include "core/recurrence.h"

adiag_status measure_sequences(const adiag_sequence *sequences, size_t count, const char *side,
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

/* How many times over a target is aligned. */
static size_t laps(const call *self)
{
    return self->options.topology == ADIAG_CIRCULAR ? 2 : 1;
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

static adiag_status measure_batch(call *self, length_totals targets, adiag_error *error)
{
    const adiag_batch *batch = &self->batch;
    length_totals queries;
    TRY(measure_sequences(batch->queries, batch->query_count, "query", &queries, error));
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
    self->batch = (adiag_batch)ADIAG_BATCH_INIT;
    TRY(adopt_options(&self->batch, batch, "adiag_batch", error));
    TRY(settle_options(self, options, error));
    self->given_targets = self->batch.targets;

    length_totals targets = known ? *known : (length_totals){0};
    if (!known)
        TRY(measure_sequences(self->batch.targets, self->batch.target_count, "target", &targets,
                              error));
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
    if (self->options.top == 0)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "a search must keep at least one hit a query");
    return ADIAG_OK;
}
