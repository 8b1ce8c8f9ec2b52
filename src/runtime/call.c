#include "runtime/call.h"

/* Of equal alignments the leftmost wins, so the best starts in a circle's first lap, and needs only
 * as much of the second as it can reach. */
static size_t second_lap_letters(const call *self)
{
    const scoring_scheme *scheme = &self->scoring->scheme;
    if (!span_is_bounded(scheme))
        return SIZE_MAX;
    size_t longest = 0;
    for (size_t index = 0; index < self->batch.query_count; index++)
        longest = MAX(longest, self->batch.queries[index].length);
    return longest_span(scheme, longest);
}

static size_t most_codes_in_one(const adiag_sequence *list, size_t count)
{
    size_t most = 0;
    for (const adiag_sequence *next = list; next < list + count; next++) {
        uint32_t bases = 0;
        for (size_t at = 0; at < next->length; at++) {
            const char letter = (char)(next->letters[at] | ' ');
            bases +=
                (uint8_t)((letter == 'a') + (letter == 'c') + (letter == 'g') + (letter == 't'));
        }
        most = MAX(most, next->length - bases);
    }
    return most;
}

/* Few queries do not repay a look at the targets, unless that is the only bound, as on a circle. */
static double most_unknown_columns(const call *self)
{
    enum { MANY_QUERIES = 16 };
    const adiag_batch *batch = &self->batch;
    if (!forgives_codes(self->scoring, &self->filter))
        return 0;
    if (!has_circles(self) && (!self->searching || batch->query_count < MANY_QUERIES))
        return INFINITY;
    return (double)(most_codes_in_one(batch->queries, batch->query_count) +
                    most_codes_in_one(batch->targets, batch->target_count) *
                        (has_circles(self) ? 2 : 1));
}

void call_begin(call *self)
{
    const double cells = self->cells * (double)strand_count(self);
    if (has_circles(self))
        self->second_lap = second_lap_letters(self);
    self->most_unknown = most_unknown_columns(self);
    self->monitor = context_begin(self->context, cells);
    self->monitor->may_overrun = true;
    self->context->usage.cells += cells;
}

adiag_status call_end(const call *self, adiag_status status, adiag_error *error)
{
    self->context->requested_cells += (double)self->monitor->done;
    /* A GPU that was asked for must have started, even if the work never came to need it. */
    if (status == ADIAG_OK)
        status = adiag_context_wait(self->context, error);
    return context_end(self->context, status);
}

double cpu_gain(const call *self, const adiag_scoring *scoring, size_t pairs)
{
    const double busy = fmin((double)pairs / self->context->options.threads, 1);
    return edit_costs_of(&scoring->scheme).unit ? fmax(EDIT_GAIN * busy, 1) : 1;
}

int32_t least_score_for(const call *self, length_memo *memo, size_t query_length,
                        size_t target_length)
{
    /* In a database, the E-values of DNA do not depend on the target. */
    if (self->filter.database_sequences && !(self->filter.min_target_coverage > 0) &&
        self->scoring->values.alphabet == ADIAG_ALPHABET_DNA)
        target_length = ANY_LENGTH;
    const size_t at = (query_length + 31 * target_length) % COUNT_OF(memo->slots);
    if (memo->slots[at].query != query_length + 1 || memo->slots[at].target != target_length) {
        memo->slots[at].query = query_length + 1;
        memo->slots[at].target = target_length;
        /* An unknown column takes a target letter that is not covered, or one of a second lap. */
        const double uncovered =
            (double)target_length * (100 - fmax(self->filter.min_target_coverage, 0)) / 100;
        const double unknown =
            has_circles(self) ? self->most_unknown : fmin(self->most_unknown, uncovered);
        memo->slots[at].least =
            least_passing_score(self->scoring, &self->filter, unknown, query_length, target_length);
    }
    return memo->slots[at].least;
}
