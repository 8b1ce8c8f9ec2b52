#include "core/summary.h"

#include "base/numbers.h"
#include "base/status.h"

#include <stdlib.h>

enum { FEWEST_TO_MERGE = 1024 };

static int by_start(const void *left, const void *right)
{
    const covered_span *one = left;
    const covered_span *other = right;
    return (one->start > other->start) - (one->start < other->start);
}

/* Joins the spans that touch, and returns the share that they cover. */
static adiag_fraction merge_spans(covered_spans *self)
{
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

/* There is room for two spans more, as one across the origin of a circle is two. */
static void cover(covered_spans *self, size_t start, size_t end)
{
    self->spans.at[self->count++] =
        (covered_span){MIN(start, self->length), MIN(end, self->length)};
    if (end > self->length)
        self->spans.at[self->count++] = (covered_span){0, MIN(end - self->length, self->length)};
    if (self->count > 2 * self->merged + FEWEST_TO_MERGE)
        (void)merge_spans(self);
}

adiag_status summary_add(adiag_summary *self, const adiag_alignment *added, adiag_error *error)
{
    if (added->cigar_length == 0)
        return ADIAG_OK;
    TRY(RESERVE(self->query.spans, self->query.count + 2, error));
    TRY(RESERVE(self->target.spans, self->target.count + 2, error));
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
