#include "api/batch.h"

#include "api/arguments.h"
#include "base/numbers.h"
#include "core/recurrence.h"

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
