/* The coverage and identity of all the alignments of one pair. */
#include "base/memory.h"
#include "base/numbers.h"
#include "base/status.h"
#include "core/columns.h"

#include <stdlib.h>

enum { FEWEST_TO_MERGE = 1024 };

typedef struct covered_span {
    uint32_t start, end;
} covered_span;

typedef struct covered_spans {
    LIST(covered_span);
    size_t merged; /* how many were left when those that overlap were last joined */
    size_t length; /* of the sequence */
} covered_spans;

struct adiag_summary {
    covered_spans query, target;
    adiag_identity_of identity_of;
    identity_counts counts;
    adiag_summary_values values;
};

static int by_start(const void *left, const void *right)
{
    const covered_span *one = left;
    const covered_span *other = right;
    return (one->start > other->start) - (one->start < other->start);
}

/* Joins the spans that touch, and returns the share that they cover. */
static adiag_fraction merge_spans(covered_spans *self)
{
    covered_span *spans = self->at;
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

/* A span across the origin of a circle is two. */
static adiag_status cover(covered_spans *self, size_t start, size_t end, adiag_error *error)
{
    if (self->count > 2 * self->merged + FEWEST_TO_MERGE)
        (void)merge_spans(self);
    const size_t length = self->length;
    const covered_span first = {(uint32_t)MIN(start, length), (uint32_t)MIN(end, length)};
    TRY(APPEND(*self, first, error));
    return end > length ? cover(self, MAX(start, length) - length, MIN(end - length, length), error)
                        : ADIAG_OK;
}

adiag_status adiag_summary_create(size_t query_length, size_t target_length, adiag_identity_of of,
                                  adiag_summary **summary, adiag_error *error)
{
    TRY(require(summary, "the place for the summary", error));
    *summary = allocate(1, sizeof **summary, error);
    if (!*summary)
        return ADIAG_ERROR_MEMORY;
    **summary = (adiag_summary){
        .query.length = query_length, .target.length = target_length, .identity_of = of};
    return ADIAG_OK;
}

static adiag_status cover_both(adiag_summary *self, adiag_alignment part, adiag_error *error)
{
    TRY(cover(&self->query, part.query_start, part.query_end, error));
    return cover(&self->target, part.target_start, part.target_end, error);
}

static adiag_status cover_known(adiag_summary *self, const aligned_pair *aligned,
                                adiag_error *error)
{
    const adiag_alignment *added = aligned->alignment;
    column_place from = {0}, at = {0};
    for (const adiag_run *run = added->cigar; run < added->cigar + added->cigar_length; run++)
        for (uint32_t step = 0; step < run->length; step++, at = place_after(at, run->op, 1)) {
            if ((is_gap(run->op) && !added->unknown.inserted && !added->unknown.deleted) ||
                !is_unknown(aligned, at, run->op))
                continue;
            if (at.query > from.query || at.target > from.target)
                TRY(cover_both(self, narrowed(added, from, at), error));
            from = place_after(at, run->op, 1);
        }
    return cover_both(self, narrowed(added, from, at), error);
}

adiag_status adiag_summary_add_known(adiag_summary *summary, const adiag_alignment *alignment,
                                     const adiag_sequence *query, const adiag_sequence *target,
                                     adiag_error *error)
{
    TRY(require(summary, "the summary", error));
    TRY(require(alignment, "the alignment", error));
    if (alignment->cigar_length == 0)
        return ADIAG_OK;
    TRY(query && target && has_unknown(alignment)
            ? cover_known(summary, &(aligned_pair){NULL, alignment, query, target}, error)
            : cover_both(summary, *alignment, error));
    add_identity_counts(&summary->counts, alignment);
    summary->values.alignments++;
    return ADIAG_OK;
}

adiag_status adiag_summary_add(adiag_summary *summary, const adiag_alignment *alignment,
                               adiag_error *error)
{
    return adiag_summary_add_known(summary, alignment, NULL, NULL, error);
}

const adiag_summary_values *adiag_summary_describe(adiag_summary *summary)
{
    if (!summary)
        return NULL;
    adiag_summary_values *values = &summary->values;
    values->query_coverage = merge_spans(&summary->query);
    values->target_coverage = merge_spans(&summary->target);
    values->identity = identity_of_counts(summary->identity_of, summary->counts,
                                          values->query_coverage, values->target_coverage);
    return values;
}

void adiag_summary_free(adiag_summary *summary)
{
    if (!summary)
        return;
    free(summary->query.at);
    free(summary->target.at);
    free(summary);
}
