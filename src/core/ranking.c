#include "core/ranking.h"

#include "base/numbers.h"
#include "base/status.h"

#include <stdlib.h>

enum { PAIRS_EACH = 1 << 14 /* repay a thread's waking */ };

/* Some queries against every target. */
typedef struct query_rows {
    const ranking *wanted;
    size_t first, count, each; /* queries: in all, and in one task */
    pair *pairs;
    pair_facts *known; /* or NULL */
    path *paths;
    hit *hits;
} query_rows;

static size_t count_above(const hit *hits, size_t count, int64_t score)
{
    size_t above = 0;
    for (size_t k = 0; k < count; k++)
        above += hits[k].score > score;
    return above;
}

void keep_best(const hit *hits, size_t count, size_t keep, hit *kept)
{
    /* Bisects for the lowest score that is kept. */
    int64_t low = INT32_MAX, high = INT32_MIN;
    for (size_t k = 0; k < count; k++) {
        low = MIN(low, hits[k].score);
        high = MAX(high, hits[k].score);
    }
    while (low < high && keep < count) {
        const int64_t middle = low + (high - low) / 2;
        if (count_above(hits, count, middle) < keep)
            high = middle;
        else
            low = middle + 1;
    }
    size_t ties = keep - count_above(hits, count, low);
    for (size_t k = 0; k < count; k++) {
        const bool tie = hits[k].score == low && ties;
        ties -= tie;
        if (tie || hits[k].score > low)
            *kept++ = hits[k];
    }
}

static adiag_status list_pairs(void *shared, size_t task, int worker, adiag_error *error)
{
    (void)worker, (void)error;
    const query_rows *self = shared;
    const ranking *wanted = self->wanted;
    for (size_t row = task * self->each; row < MIN((task + 1) * self->each, self->count); row++)
        for (size_t target = 0; target < wanted->target_count; target++) {
            const size_t query = self->first + row, at = row * wanted->target_count + target;
            self->pairs[at] = (pair){wanted->queries[query], wanted->targets[target]};
            if (self->known)
                self->known[at] = (pair_facts){.least_score = wanted->least_scores[query]};
        }
    return ADIAG_OK;
}

static adiag_status select_hits(void *shared, size_t task, int worker, adiag_error *error)
{
    (void)worker, (void)error;
    const query_rows *self = shared;
    const ranking *wanted = self->wanted;
    const size_t targets = wanted->target_count;
    for (size_t row = task * self->each; row < MIN((task + 1) * self->each, self->count); row++) {
        hit *hits = self->hits + row * targets;
        for (size_t target = 0; target < targets; target++)
            hits[target] = (hit){self->paths[row * targets + target].score, (uint32_t)target};
        keep_best(hits, targets, wanted->keep, wanted->hits + (self->first + row) * wanted->keep);
    }
    return ADIAG_OK;
}

static void share_rows(workers *pool, worker_task task, query_rows *part)
{
    const size_t tasks = DIVIDE_UP(part->count, part->each);
    if (pool)
        (void)workers_run(pool, tasks, task, part, NULL);
    else
        for (size_t index = 0; index < tasks; index++)
            (void)task(part, index, 0, NULL);
}

adiag_status rank_by_scoring(const pair_scorer *scorer, const ranking *wanted, adiag_error *error)
{
    if (!wanted->keep || !wanted->query_count)
        return ADIAG_OK;
    const size_t targets = wanted->target_count;
    const size_t affordable =
        scorer->budget / (sizeof(pair) + sizeof(pair_facts) + sizeof(path) + sizeof(hit));
    const size_t most =
        MIN(MAX(MIN(affordable, scorer->most_pairs) / targets, 1), wanted->query_count);
    query_rows part = {.wanted = wanted,
                       .each = DIVIDE_UP(PAIRS_EACH, targets),
                       .pairs = allocate(most * targets, sizeof(pair), error),
                       .paths = allocate(most * targets, sizeof(path), error),
                       .hits = allocate(most * targets, sizeof(hit), error)};
    adiag_status status = part.pairs && part.paths && part.hits ? ADIAG_OK : ADIAG_ERROR_MEMORY;
    if (wanted->least_scores && !(part.known = allocate(most * targets, sizeof(pair_facts), error)))
        status = ADIAG_ERROR_MEMORY;
    for (; status == ADIAG_OK && part.first < wanted->query_count; part.first += most) {
        part.count = MIN(most, wanted->query_count - part.first);
        share_rows(scorer->pool, list_pairs, &part);
        const align_request scores = {TASK_SCORE,           part.pairs, part.known,
                                      part.count * targets, part.paths, NULL};
        status = scorer->score(scorer->user, &scores, error);
        if (status == ADIAG_OK)
            share_rows(scorer->pool, select_hits, &part);
    }
    free(part.pairs);
    free(part.known);
    free(part.paths);
    free(part.hits);
    return status;
}
