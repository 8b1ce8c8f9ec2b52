#include "core/ranking.h"

#include "base/numbers.h"
#include "base/status.h"

enum { FEWEST_SHARED = 1 << 14 /* pairs that repay a thread's waking */ };

/* Some queries against every target. */
typedef struct query_rows {
    const ranking *wanted;
    size_t first;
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

static adiag_status list_pairs(void *shared, size_t row, int worker, adiag_error *error)
{
    (void)worker, (void)error;
    const query_rows *self = shared;
    const ranking *wanted = self->wanted;
    for (size_t target = 0; target < wanted->target_count; target++) {
        const size_t query = self->first + row, at = row * wanted->target_count + target;
        self->pairs[at] = (pair){wanted->queries[query], wanted->targets[target]};
        if (self->known)
            self->known[at] = (pair_facts){.least_score = wanted->least_scores[query]};
    }
    return ADIAG_OK;
}

static adiag_status select_hits(void *shared, size_t row, int worker, adiag_error *error)
{
    (void)worker, (void)error;
    const query_rows *self = shared;
    const ranking *wanted = self->wanted;
    const size_t targets = wanted->target_count;
    hit *hits = self->hits + row * targets;
    for (size_t target = 0; target < targets; target++)
        hits[target] = (hit){self->paths[row * targets + target].score, (uint32_t)target};
    keep_best(hits, targets, wanted->keep, wanted->hits + (self->first + row) * wanted->keep);
    return ADIAG_OK;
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
    workers *pool = most * targets > FEWEST_SHARED ? scorer->pool : NULL;
    FREED_BY(arena_free) arena memory = {0};
    query_rows part = {.wanted = wanted};
    TRY(TAKE(&memory, part.pairs, most * targets, error));
    TRY(TAKE(&memory, part.paths, most * targets, error));
    TRY(TAKE(&memory, part.hits, most * targets, error));
    if (wanted->least_scores)
        TRY(TAKE(&memory, part.known, most * targets, error));
    for (; part.first < wanted->query_count; part.first += most) {
        const size_t rows = MIN(most, wanted->query_count - part.first);
        TRY(workers_run(pool, rows, list_pairs, &part, error));
        const align_request scores = {TASK_SCORE,     part.pairs, part.known,
                                      rows * targets, part.paths, NULL};
        TRY(scorer->score(scorer->user, &scores, error));
        TRY(workers_run(pool, rows, select_hits, &part, error));
    }
    return ADIAG_OK;
}
