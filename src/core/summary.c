#include "core/summary.h"

#include "base/numbers.h"
#include "base/status.h"

#include <stdlib.h>

enum { FEWEST_TO_MERGE = 1024, WORD_BITS = 64 };

static int by_start(const void *left, const void *right)
{
    const covered_span *one = left;
    const covered_span *other = right;
    return (one->start > other->start) - (one->start < other->start);
}

/* Joins the spans that touch, and returns the share that they cover. */
static adiag_fraction merge_spans(covered_spans *self)
{
    if (self->bits)
        return (adiag_fraction){self->bits_set, self->length};
    covered_span *spans = self->spans.at;
    if (self->count > 1)
        qsort(spans, self->count, sizeof *spans, by_start);
    size_t kept = 0;
    for (size_t index = 0; index < self->count; index++)
        if (kept && spans[index].start <= spans[kept - 1].end)
            spans[kept - 1].end = MAX(spans[kept - 1].end, spans[index].end);
        else
            spans[kept++] = spans[index];
    self->count = self->merged = kept;
    adiag_fraction covered = {0, self->length};
    for (size_t index = 0; index < kept; index++)
        covered.part += spans[index].end - spans[index].start;
    return covered;
}

static void add_span(covered_spans *self, covered_span span)
{
    if (!self->bits) {
        self->spans.at[self->count++] = span;
        return;
    }
    for (size_t at = span.start, run; at < span.end; at += run) {
        run = MIN(span.end - at, WORD_BITS - at % WORD_BITS);
        const uint64_t mask = UINT64_MAX >> (WORD_BITS - run) << at % WORD_BITS;
        self->bits_set += (size_t)__builtin_popcountll(mask & ~self->bits[at / WORD_BITS]);
        self->bits[at / WORD_BITS] |= mask;
    }
}

/* For two spans more, as one across the origin of a circle is two. */
static adiag_status make_room(covered_spans *self, adiag_error *error)
{
    if (self->bits)
        return ADIAG_OK;
    if (self->count > 2 * self->merged + FEWEST_TO_MERGE)
        (void)merge_spans(self);
    const size_t words = self->length / WORD_BITS + 1;
    if (self->count < FEWEST_TO_MERGE ||
        self->count * sizeof(covered_span) < words * sizeof *self->bits)
        return RESERVE(self->spans, self->count + 2, error);
    self->bits = allocate_zeroed(words, sizeof *self->bits, error);
    if (!self->bits)
        return ADIAG_ERROR_MEMORY;
    for (size_t index = 0; index < self->count; index++)
        add_span(self, self->spans.at[index]);
    free(self->spans.at);
    self->spans.memory = (growable){0};
    return ADIAG_OK;
}

static void cover(covered_spans *self, size_t start, size_t end)
{
    add_span(self, (covered_span){MIN(start, self->length), MIN(end, self->length)});
    if (end > self->length)
        add_span(self, (covered_span){0, MIN(end - self->length, self->length)});
}

adiag_status summary_add(adiag_summary *self, const adiag_alignment *added, adiag_error *error)
{
    if (added->cigar_length == 0)
        return ADIAG_OK;
    TRY(make_room(&self->query, error));
    TRY(make_room(&self->target, error));
    cover(&self->query, added->query_start, added->query_end);
    cover(&self->target, added->target_start, added->target_end);
    add_identity_counts(&self->counts, added);
    self->values.alignments++;
    return ADIAG_OK;
}

const adiag_summary_values *summary_values(adiag_summary *self)
{
    adiag_summary_values *values = &self->values;
    values->query_coverage = merge_spans(&self->query);
    values->target_coverage = merge_spans(&self->target);
    values->identity = identity_of_counts(self->identity_of, self->counts, values->query_coverage,
                                          values->target_coverage);
    return values;
}
