#include "search/best_scores.h"

#include "base/numbers.h"
#include "base/status.h"
#include "core/recurrence.h"
#include "pairs/rows.h"
#include "search/score_all.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

/* The worst is on top. */
typedef struct score_heap {
    scored_target *at;
    size_t size, capacity;
} score_heap;

typedef struct score_heaps {
    const call *owner;
    size_t keep;
    score_heap *heaps;            /* one for each query */
    int32_t *least_scores;        /* likewise: the filter's, and later the cut-off */
    scored_target *first_memory;  /* that heaps use until they outgrow FIRST_CAPACITY */
    bool were_cut, out_of_memory; /* atomic */
} score_heaps;

bool something_aligns(const call *self, size_t query, size_t target, double score)
{
    return (score > 0 || !may_be_empty(&self->scoring->scheme)) &&
           self->batch.queries[query].length && self->batch.targets[target].length;
}

static bool beats(const scored_target *one, const scored_target *other)
{
    return one->score != other->score ? one->score > other->score : one->target < other->target;
}

static void push(score_heap *heap, scored_target added)
{
    size_t at = heap->size++;
    for (; at > 0 && beats(&heap->at[(at - 1) / 2], &added); at = (at - 1) / 2)
        heap->at[at] = heap->at[(at - 1) / 2];
    heap->at[at] = added;
}

static void replace_worst(score_heap *heap, scored_target added)
{
    size_t at = 0;
    for (size_t child = 1; child < heap->size; at = child, child = 2 * child + 1) {
        if (child + 1 < heap->size && beats(&heap->at[child], &heap->at[child + 1]))
            child++;
        if (beats(&heap->at[child], &added))
            break;
        heap->at[at] = heap->at[child];
    }
    heap->at[at] = added;
}

static void free_heap(score_heap *heap)
{
    if (heap->capacity > FIRST_CAPACITY)
        free(heap->at);
}

static bool enlarge(score_heap *heap, size_t most)
{
    const size_t capacity = MIN(2 * heap->capacity, most);
    scored_target *larger = allocate(capacity, sizeof *larger, NULL);
    if (!larger)
        return false;
    memcpy(larger, heap->at, heap->size * sizeof *larger);
    free_heap(heap);
    *heap = (score_heap){larger, heap->size, capacity};
    return true;
}

static void consider(void *user, size_t query, const scored_target *found)
{
    score_heaps *self = user;
    const call *owner = self->owner;
    score_heap *heap = &self->heaps[query];
    const bool full = heap->size == self->keep;
    const bool enters = !full || beats(found, heap->at);
    /* A score that does not enter matters only until one such has passed. */
    if (found->score < self->least_scores[query] ||
        (!enters && __atomic_load_n(&self->were_cut, __ATOMIC_RELAXED)))
        return;
    const double score = unscaled(owner->scoring, found->score);
    if ((owner->searching && !something_aligns(owner, query, found->target, score)) ||
        !row_score_passes(owner, query, found->target, score))
        return;
    if (full) {
        __atomic_store_n(&self->were_cut, true, __ATOMIC_RELAXED);
        if (enters)
            replace_worst(heap, *found);
    } else if (heap->size < heap->capacity || enlarge(heap, self->keep)) {
        push(heap, *found);
    } else {
        __atomic_store_n(&self->out_of_memory, true, __ATOMIC_RELAXED);
    }
    if (heap->size == self->keep && __atomic_load_n(&self->were_cut, __ATOMIC_RELAXED))
        self->least_scores[query] = heap->at->score;
}

static adiag_status fill_heaps(score_heaps *self, double share, adiag_error *error)
{
    const call *owner = self->owner;
    const size_t queries = owner->batch.query_count;
    const size_t capacity = MIN(self->keep, FIRST_CAPACITY);
    self->heaps = allocate_zeroed(queries, sizeof *self->heaps, error);
    self->least_scores = allocate(queries, sizeof *self->least_scores, error);
    self->first_memory = allocate(queries, capacity * sizeof *self->first_memory, error);
    if (!self->heaps || !self->least_scores || !self->first_memory)
        return ADIAG_ERROR_MEMORY;
    for (size_t query = 0; query < queries; query++) {
        self->heaps[query] = (score_heap){self->first_memory + query * capacity, 0, capacity};
        self->least_scores[query] = least_passing_score(
            owner->scoring, &owner->filter, owner->batch.queries[query].length, ANY_LENGTH);
    }
    /* A protein's E-value depends on its target too, so any number of higher scores may fail. */
    const bool any_rank_may_pass = !isnan(owner->filter.max_evalue) &&
                                   owner->scoring->values.alphabet == ADIAG_ALPHABET_PROTEIN;
    /* Else one more than is kept tells whether any is cut. */
    const size_t targets = owner->batch.target_count;
    const score_listener listener = {consider, self,
                                     any_rank_may_pass ? targets : MIN(self->keep + 1, targets),
                                     self->least_scores};
    TRY(score_all(owner, &listener, share, error));
    return self->out_of_memory ? OUT_OF_MEMORY(error) : ADIAG_OK;
}

static int by_target(const void *left, const void *right)
{
    return ((const scored_target *)left)->target < ((const scored_target *)right)->target ? -1 : 1;
}

static void sort_heap(score_heap heap, score_order order)
{
    if (order == BY_TARGET)
        qsort(heap.at, heap.size, sizeof *heap.at, by_target);
    while (order == BY_SCORE && heap.size > 1) {
        const scored_target worst = *heap.at;
        heap.size--;
        replace_worst(&heap, heap.at[heap.size]);
        heap.at[heap.size] = worst;
    }
}

static adiag_status list_heaps(const score_heaps *self, score_order order, adiag_results *rows,
                               adiag_error *error)
{
    const size_t queries = self->owner->batch.query_count;
    size_t count = 0;
    for (size_t query = 0; query < queries; query++)
        count += self->heaps[query].size;
    rows->were_cut = self->were_cut;
    TRY(results_renew(rows, count, error));
    adiag_alignment *next = rows->alignments;
    for (size_t query = 0; query < queries; query++) {
        const score_heap heap = self->heaps[query];
        sort_heap(heap, order);
        for (const scored_target *found = heap.at; found < heap.at + heap.size; found++)
            *next++ = row_of_score(self->owner, query, found);
    }
    return ADIAG_OK;
}

adiag_status list_best_scores(const call *self, size_t top, score_order order, double share,
                              adiag_results *rows, adiag_error *error)
{
    score_heaps best = {.owner = self, .keep = MIN(top, self->batch.target_count)};
    adiag_status status = fill_heaps(&best, share, error);
    if (status == ADIAG_OK)
        status = list_heaps(&best, order, rows, error);
    for (size_t query = 0; best.heaps && query < self->batch.query_count; query++)
        free_heap(&best.heaps[query]);
    free(best.heaps);
    free(best.least_scores);
    free(best.first_memory);
    return status;
}
