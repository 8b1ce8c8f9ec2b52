#include "search/best_scores.h"

#include "base/numbers.h"
#include "base/status.h"
#include "core/recurrence.h"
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
    shortlists lists;
    size_t keep;
    score_heap *heaps;           /* one for each list */
    size_t *queries;             /* likewise */
    int32_t *least_scores;       /* likewise: the list's, and later the cut-off */
    scored_target *first_memory; /* that heaps use until they outgrow FIRST_CAPACITY */
    bool out_of_memory;          /* atomic */
} score_heaps;

bool may_be_reported(const call *owner, size_t query, size_t target, double score)
{
    const bool aligns = (score > 0 || !may_be_empty(&owner->scoring->scheme)) &&
                        pair_cells(owner, query, target) > 0;
    return (aligns || !owner->searching) && row_score_passes(owner, query, target, score);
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

/* Of a full heap. One more than `top` only has to show that there is one, so it need not be the
 * best of the rest. */
static int32_t cutoff_of(const score_heaps *self, const score_heap *heap)
{
    if (self->keep != self->owner->options.top + 1 || self->owner->options.top == 1)
        return heap->at->score;
    return MIN(heap->at[1].score, heap->at[MIN(2, heap->size - 1)].score);
}

static void consider(void *user, size_t place, const scored_target *found)
{
    score_heaps *self = user;
    score_heap *heap = &self->heaps[place];
    const bool full = heap->size == self->keep;
    if (found->score < self->least_scores[place] || (full && !beats(found, heap->at)))
        return;
    if (full)
        replace_worst(heap, *found);
    else if (heap->size < heap->capacity || enlarge(heap, self->keep))
        push(heap, *found);
    else
        __atomic_store_n(&self->out_of_memory, true, __ATOMIC_RELAXED);
    if (heap->size == self->keep)
        __atomic_store_n(&self->least_scores[place], cutoff_of(self, heap), __ATOMIC_RELAXED);
}

static adiag_status fill_heaps(score_heaps *self, arena *scratch, adiag_error *error)
{
    const call *owner = self->owner;
    const size_t count = self->lists.count, capacity = MIN(self->keep, FIRST_CAPACITY);
    self->queries = arena_take(scratch, count, sizeof *self->queries, error);
    self->least_scores = arena_take(scratch, count, sizeof *self->least_scores, error);
    self->first_memory = arena_take(scratch, count, capacity * sizeof *self->first_memory, error);
    if (!self->queries || !self->least_scores || !self->first_memory)
        return ADIAG_ERROR_MEMORY;
    for (size_t place = 0; place < count; place++) {
        self->heaps[place] = (score_heap){self->first_memory + place * capacity, 0, capacity};
        self->queries[place] = self->lists.at[place]->query;
        self->least_scores[place] = self->lists.at[place]->least;
    }
    const score_listener listener = {consider,
                                     self,
                                     self->queries,
                                     count,
                                     self->keep,
                                     self->least_scores,
                                     .short_only = owner->options.sites &&
                                                   self->keep == owner->batch.target_count};
    TRY(score_all(owner, &listener, error));
    return self->out_of_memory ? OUT_OF_MEMORY(error) : ADIAG_OK;
}

/* Where only a pair's best alignment is wanted, the strand that won is the only one to trace. */
static adiag_status list_heaps(const score_heaps *self, adiag_error *error)
{
    size_t count = 0;
    for (size_t place = 0; place < self->lists.count; place++)
        count += self->heaps[place].size;
    candidate *next = arena_take(self->lists.memory, count, sizeof *next, error);
    target_region *whole = arena_take(self->lists.memory, count, sizeof *whole, error);
    if (!next || !whole)
        return ADIAG_ERROR_MEMORY;
    const call *owner = self->owner;
    for (size_t place = 0; place < self->lists.count; place++) {
        const score_heap *heap = &self->heaps[place];
        shortlist *list = self->lists.at[place];
        candidate *const first = next;
        for (const scored_target *found = heap->at; found < heap->at + heap->size; found++) {
            *whole = whole_region(target_slice(owner, found->target).length, found->reverse);
            *next++ =
                (candidate){found->target, whole++, !has_several_hits(owner), found->score, true};
        }
        const bool all = heap->size < self->keep || self->keep == owner->batch.target_count;
        set_candidates(list, first, (size_t)(next - first),
                       all ? list->least : cutoff_of(self, heap), list->least);
        list->scored = true;
        qsort(list->at, list->count, sizeof *list->at, by_bound);
    }
    return ADIAG_OK;
}

adiag_status list_best_scores(const call *owner, shortlists lists, size_t keep, adiag_error *error)
{
    score_heaps best = {
        .owner = owner, .lists = lists, .keep = MIN(keep, owner->batch.target_count)};
    best.heaps = allocate_zeroed(lists.count, sizeof *best.heaps, error);
    if (!best.heaps)
        return ADIAG_ERROR_MEMORY;
    arena scratch = {0};
    adiag_status status = fill_heaps(&best, &scratch, error);
    if (status == ADIAG_OK)
        status = list_heaps(&best, error);
    for (size_t place = 0; place < lists.count; place++)
        free_heap(&best.heaps[place]);
    free(best.heaps);
    arena_free(&scratch);
    return status;
}
