#include "dispatch/top_hits.h"

#include "base/numbers.h"
#include "base/status.h"
#include "core/recurrence.h"
#include "dispatch/pairs.h"
#include "dispatch/score_all.h"

#include <stdlib.h>

/* For each query, a heap of up to `keep` findings with the worst on top. */
typedef struct top_hits {
    const call *owner;
    size_t keep;
    scored_target *heaps;
    size_t *sizes;
} top_hits;

/* Judged by the score alone, so that a search without tracing keeps the same hits. */
static bool is_hit(const call *self, size_t query, size_t target, double score)
{
    return !(score < self->options.min_score) &&
           (score > 0 || !may_be_empty(&self->scoring->scheme)) &&
           self->batch.queries[query].length && self->batch.targets[target].length;
}

static bool beats(const scored_target *one, const scored_target *other)
{
    return one->score != other->score ? one->score > other->score : one->target < other->target;
}

static void push(scored_target *heap, size_t size, scored_target added)
{
    size_t at = size;
    for (; at > 0 && beats(&heap[(at - 1) / 2], &added); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = added;
}

static void replace_worst(scored_target *heap, size_t size, scored_target added)
{
    size_t at = 0;
    for (size_t child = 1; child < size; at = child, child = 2 * child + 1) {
        if (child + 1 < size && beats(&heap[child], &heap[child + 1]))
            child++;
        if (beats(&heap[child], &added))
            break;
        heap[at] = heap[child];
    }
    heap[at] = added;
}

static void consider(void *user, size_t query, const scored_target *found)
{
    const top_hits *self = user;
    scored_target *heap = self->heaps + query * self->keep;
    if (!is_hit(self->owner, query, found->target, unscaled(self->owner->scoring, found->score)))
        return;
    if (self->sizes[query] < self->keep)
        push(heap, self->sizes[query]++, *found);
    else if (beats(found, heap))
        replace_worst(heap, self->keep, *found);
}

static adiag_status list_top_hits(const top_hits *self, adiag_results *results, adiag_error *error)
{
    const size_t queries = self->owner->batch.query_count;
    size_t count = 0;
    for (size_t query = 0; query < queries; query++)
        count += self->sizes[query];
    TRY(results_reserve(results, count, error));
    adiag_alignment *next = results->alignments;
    for (size_t query = 0; query < queries; next += self->sizes[query++]) {
        scored_target *heap = self->heaps + query * self->keep;
        for (size_t left = self->sizes[query]; left-- > 0;) {
            next[left] = (adiag_alignment){.query = query,
                                           .target = heap->target,
                                           .score = unscaled(self->owner->scoring, heap->score),
                                           .reverse = heap->reverse};
            replace_worst(heap, left, heap[left]);
        }
    }
    return ADIAG_OK;
}

static adiag_status rank_then_trace(const call *self, adiag_results *results, adiag_error *error)
{
    const size_t queries = self->batch.query_count;
    const size_t keep = MIN(self->options.top, self->batch.target_count);
    const double traced = self->options.score_only ? 0 : (double)keep;
    const double for_tracing = traced / (traced + (double)self->batch.target_count);
    top_hits best = {self, keep, allocate(queries * keep, sizeof(scored_target), error),
                     allocate_zeroed(queries, sizeof(size_t), error)};
    const score_listener sink = {consider, &best, keep};
    adiag_status status = ADIAG_ERROR_MEMORY;
    if (best.heaps && best.sizes)
        status = score_all(self, &sink, 1 - for_tracing, error);
    if (status == ADIAG_OK)
        status = list_top_hits(&best, results, error);
    free(best.heaps);
    free(best.sizes);
    if (status != ADIAG_OK || self->options.score_only)
        return status;

    pair_list hits = {.alignments = results->alignments,
                      .count = results->count,
                      .given = true,
                      .strands_given = true,
                      .runs = &results->runs,
                      .share = for_tracing};
    hits.cells = given_cells(self, &hits);
    return align_pairs(self, &hits, error);
}

static int by_rank(const void *left, const void *right)
{
    const adiag_alignment *one = left;
    const adiag_alignment *other = right;
    if (one->score != other->score)
        return one->score > other->score ? -1 : 1;
    return one->target < other->target ? -1 : 1;
}

/* When nearly every pair will be kept, a first pass for the scores would be wasted. */
static adiag_status trace_then_rank(const call *self, adiag_results *results, adiag_error *error)
{
    TRY(align_batch(self, results, error));
    const adiag_alignment *next = results->alignments;
    results->count = 0;
    for (size_t query = 0; query < self->batch.query_count; query++) {
        const size_t first = results->count;
        for (size_t target = 0; target < self->batch.target_count; target++, next++)
            if (is_hit(self, query, target, next->score))
                results->alignments[results->count++] = *next;
        qsort(results->alignments + first, results->count - first, sizeof *next, by_rank);
    }
    return ADIAG_OK;
}

adiag_status find_top_hits(const call *self, adiag_results *results, adiag_error *error)
{
    const size_t targets = self->batch.target_count;
    const bool traces_all =
        !self->options.score_only && targets <= self->options.top && isnan(self->options.min_score);
    return (targets <= 1 || traces_all ? trace_then_rank : rank_then_trace)(self, results, error);
}
