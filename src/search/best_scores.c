/* Lists candidates by their exact scores: it scores some queries against every target, and keeps
 * for each the best of those that reach its least score. Memory follows what is kept. */
#include "search/listing.h"
#include "search/score_all.h"

#include <stdlib.h>
#include <string.h>

/* One query's best so far are sorted and cut once they are too many by one part in so many. */
enum { SPARE_DIVISOR = 8 };

typedef LIST(candidate) best_so_far;

typedef struct best_scores {
    const call *owner;
    size_t keep;
    LIST(best_so_far) best; /* one for each list */
    int32_t *least_scores;  /* likewise: the list's, and later the cut-off */
    bool out_of_memory;     /* atomic */
} best_scores;

bool may_be_reported(const call *owner, size_t query, size_t target, double score)
{
    const bool aligns = (score > 0 || !may_be_empty(&owner->scoring->scheme)) &&
                        pair_cells(owner, query, target) > 0;
    return (aligns || !owner->searching) && row_score_passes(owner, query, target, score);
}

static void sort_and_cut(best_scores *self, size_t place)
{
    best_so_far *best = &self->best.at[place];
    if (best->count > 1)
        qsort(best->at, best->count, sizeof(candidate), by_bound);
    if (best->count < self->keep)
        return;
    best->count = self->keep;
    /* One more than `top` only has to show that there is one, so it need not be the best of the
     * rest. */
    const size_t top = self->owner->options.top;
    const size_t last = self->keep == top + 1 && top > 1 ? top : self->keep;
    __atomic_store_n(&self->least_scores[place], best->at[last - 1].bound, __ATOMIC_RELAXED);
}

static void consider(void *user, size_t place, const candidate *found)
{
    best_scores *self = user;
    best_so_far *best = &self->best.at[place];
    if (found->bound < self->least_scores[place] ||
        (best->count >= self->keep && by_bound(found, &best->at[self->keep - 1]) > 0))
        return;
    if (APPEND(*best, *found, NULL) != ADIAG_OK)
        __atomic_store_n(&self->out_of_memory, true, __ATOMIC_RELAXED);
    if (best->count == self->keep || best->count > self->keep + self->keep / SPARE_DIVISOR)
        sort_and_cut(self, place);
}

static void free_best(best_scores *self)
{
    for (size_t place = 0; place < self->best.count; place++)
        free(self->best.at[place].at);
    free(self->best.at);
}

adiag_status list_best_scores(const call *owner, shortlists lists, size_t keep, adiag_error *error)
{
    FREED_BY(free_best) best_scores self = {owner, .keep = MIN(keep, owner->batch.target_count)};
    size_t *queries = NULL, count = 0;
    TRY(TAKE(lists.memory, queries, lists.count, error));
    TRY(TAKE(lists.memory, self.least_scores, lists.count, error));
    for (size_t place = 0; place < lists.count; place++) {
        queries[place] = lists.at[place]->query;
        self.least_scores[place] = lists.at[place]->least;
        TRY(APPEND(self.best, (best_so_far){0}, error));
    }
    const bool keeps_all = self.keep == owner->batch.target_count;
    const score_listener listener = {consider,
                                     &self,
                                     queries,
                                     lists.count,
                                     self.keep,
                                     self.least_scores,
                                     .short_only = owner->options.sites && keeps_all};
    TRY(score_all(owner, &listener, error));
    for (size_t place = 0; place < lists.count; place++)
        count += self.best.at[place].count;
    candidate *next = arena_take(lists.memory, count, sizeof *next, error);
    if (!next || self.out_of_memory)
        return OUT_OF_MEMORY(error);
    for (size_t place = 0; place < lists.count; next += self.best.at[place++].count) {
        const best_so_far *best = &self.best.at[place];
        shortlist *list = lists.at[place];
        sort_and_cut(&self, place);
        if (best->count)
            memcpy(next, best->at, best->count * sizeof *next);
        set_candidates(list, next, best->count, keeps_all ? list->least : self.least_scores[place],
                       list->least);
        list->scored = true;
    }
    return ADIAG_OK;
}
