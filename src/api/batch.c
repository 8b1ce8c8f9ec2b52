#include "api/options.h"

#include "base/numbers.h"
#include "base/status.h"
#include "core/recurrence.h"
#include "search/database.h"
#include "search/run.h"

/* A million pairs are aligned in tens of milliseconds, so even checking them is shared out. */
enum { FEWEST_IN_PART = 1 << 15, MOST_PARTS = 32 };

typedef struct length_totals {
    size_t longest;
    double letters;
} length_totals;

typedef struct batch_totals {
    length_totals queries, targets;
    double cells; /* of the listed pairs */
    bool shares_queries;
} batch_totals;

/* Each part has an equal share of the queries, the targets and the pairs. */
typedef struct batch_in_parts {
    const call *owner;
    size_t count;
    batch_totals *totals;
} batch_in_parts;

static adiag_status measure_sequences(const adiag_sequence *list, size_t first, size_t end,
                                      const char *side, length_totals *found, adiag_error *error)
{
    if (first < end && !list)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the batch's %s list is NULL", side);
    size_t longest = 0, letters = 0;
    for (size_t index = first; index < end; index++) {
        const size_t length = list[index].length;
        if (length > ADIAG_MAX_LENGTH)
            return FAIL(error, ADIAG_ERROR_LIMIT, "%s %zu has %zu letters; the limit is %d", side,
                        index + 1, length, ADIAG_MAX_LENGTH);
        if (length && !list[index].letters)
            return FAIL(error, ADIAG_ERROR_ARGUMENT, "%s %zu has a length but no letters", side,
                        index + 1);
        longest = MAX(longest, length);
        letters += length;
    }
    *found = (length_totals){longest, (double)letters};
    return ADIAG_OK;
}

static adiag_status measure_part(void *shared, size_t part, int worker, adiag_error *error)
{
    (void)worker;
    const batch_in_parts *parts = shared;
    const adiag_batch *batch = &parts->owner->batch;
    const size_t count = parts->count;
    batch_totals found = {0};
    if (!parts->owner->database)
        TRY(measure_sequences(batch->targets, batch->target_count * part / count,
                              batch->target_count * (part + 1) / count, "target", &found.targets,
                              error));
    TRY(measure_sequences(batch->queries, batch->query_count * part / count,
                          batch->query_count * (part + 1) / count, "query", &found.queries, error));
    const size_t end = batch->pair_count * (part + 1) / count;
    for (size_t index = batch->pair_count * part / count; index < end; index++) {
        const adiag_pair next = batch->pairs[index];
        if (next.query >= batch->query_count || next.target >= batch->target_count)
            return FAIL(error, ADIAG_ERROR_ARGUMENT, "pair %zu names a sequence outside the batch",
                        index + 1);
        found.cells += (double)(int64_t)(batch->queries[next.query].length *
                                         batch->targets[next.target].length);
        found.shares_queries |= index && next.query <= batch->pairs[index - 1].query;
    }
    parts->totals[part] = found;
    return ADIAG_OK;
}

static length_totals together(length_totals one, length_totals other)
{
    return (length_totals){MAX(one.longest, other.longest), one.letters + other.letters};
}

static adiag_status measure_batch(const call *self, batch_totals *found, adiag_error *error)
{
    const adiag_batch *batch = &self->batch;
    const size_t most =
        MAX(MAX(batch->query_count, batch->pair_count), self->database ? 0 : batch->target_count);
    batch_totals totals[MOST_PARTS];
    batch_in_parts parts = {self, MAX(MIN(most / FEWEST_IN_PART, MOST_PARTS), 1), totals};
    TRY(workers_run(parts.count > 1 ? self->context->pool : NULL, parts.count, measure_part, &parts,
                    error));
    *found = totals[0];
    for (const batch_totals *part = totals + 1; part < totals + parts.count; part++)
        *found = (batch_totals){together(found->queries, part->queries),
                                together(found->targets, part->targets), found->cells + part->cells,
                                found->shares_queries || part->shares_queries};
    if (self->database)
        found->targets = (length_totals){self->database->longest, self->database->letters};
    return ADIAG_OK;
}

/* `m` and `n` are the longest query and target, which a list of pairs need not bring together. */
static adiag_status check_scores(const call *self, size_t m, size_t n, adiag_error *error)
{
    const adiag_batch *batch = &self->batch;
    const size_t laps = has_circles(self) ? 2 : 1;
    if (n * laps > ADIAG_MAX_LENGTH)
        return FAIL(error, ADIAG_ERROR_LIMIT, "a circle has %zu letters; the limit is %d", n,
                    ADIAG_MAX_LENGTH / 2);
    if (self->pair_count == 0 || scores_fit(&self->scoring->scheme, m, n * laps))
        return ADIAG_OK;
    bool fits = batch->pairs != NULL;
    for (size_t index = 0; fits && index < batch->pair_count; index++) {
        m = batch->queries[batch->pairs[index].query].length;
        n = batch->targets[batch->pairs[index].target].length;
        fits = scores_fit(&self->scoring->scheme, m, n * laps);
    }
    return fits ? ADIAG_OK
                : FAIL(error, ADIAG_ERROR_LIMIT,
                       "the score of %zu letters against %zu could leave 32 bits: "
                       "use smaller scores and penalties, or fewer decimals",
                       m, n * laps);
}

adiag_status call_prepare(call *self, const adiag_batch *batch, const adiag_align_options *options,
                          adiag_error *error)
{
    TRY(require(self->context, "the context", error));
    TRY(require(self->scoring, "the scoring", error));
    TRY(require(batch, "the batch", error));
    TRY(REQUIRE_INIT(batch, adiag_batch, error));
    self->batch = *batch;
    TRY(settle_options(self, options, error));
    if (self->database)
        self->options.index = &self->database->index;
    if (batch->pairs && self->searching)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "a search takes no list of pairs");
    if (self->triangle && (batch->pairs || self->translated))
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "all against all takes no list of pairs, and one alphabet");
    if (batch->pair_count && (!batch->pairs || !batch->queries || !batch->targets))
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the batch has a count of pairs but no list");
    self->pair_count = batch->pair_count;
    if (!batch->pairs &&
        __builtin_mul_overflow(batch->query_count, batch->target_count, &self->pair_count))
        return FAIL(error, ADIAG_ERROR_LIMIT, "the batch has too many pairs to count");

    batch_totals found;
    TRY(measure_batch(self, &found, error));
    TRY(check_scores(self, found.queries.longest, found.targets.longest, error));
    self->target_letters = found.targets.letters;
    self->cells = batch->pairs ? found.cells : found.queries.letters * found.targets.letters;
    self->lone_pairs = batch->pairs ? !found.shares_queries : batch->target_count <= 1;
    if (self->searching && self->filter.database_sequences == 0) {
        self->filter.database_letters = (uint64_t)found.targets.letters;
        self->filter.database_sequences = batch->target_count;
    }
    if (self->triangle)
        measure_triangle(self);
    return ADIAG_OK;
}
