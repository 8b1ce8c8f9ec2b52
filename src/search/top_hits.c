#include "search/top_hits.h"

#include "base/numbers.h"
#include "base/status.h"
#include "pairs/rows.h"
#include "search/best_scores.h"
#include "search/passing.h"

#include <stdlib.h>

/* Of the budget, for the scores that wait to be traced. */
enum { BUDGET_DIVISOR = 8 };

static int by_rank(const void *left, const void *right)
{
    const adiag_alignment *one = left;
    const adiag_alignment *other = right;
    if (one->query != other->query)
        return one->query < other->query ? -1 : 1;
    if (one->score != other->score)
        return one->score > other->score ? -1 : 1;
    return one->target < other->target ? -1 : 1;
}

/* Where the rows of the query at `first` end. */
static size_t end_of_query(const adiag_results *rows, size_t first)
{
    size_t end = first + 1;
    while (end < rows->count && rows->alignments[end].query == rows->alignments[first].query)
        end++;
    return end;
}

/* Ranks each query's rows, which are together, and keeps its best hits. */
static void keep_top(const call *self, adiag_results *results)
{
    adiag_alignment *rows = results->alignments;
    size_t kept = 0;
    for (size_t first = 0, end; first < results->count; first = end) {
        end = end_of_query(results, first);
        if (end - first > 1)
            qsort(rows + first, end - first, sizeof *rows, by_rank);
        const size_t before = kept;
        for (const adiag_alignment *row = rows + first; row < rows + end; row++)
            if (!something_aligns(self, row->query, row->target, row->score))
                continue;
            else if (kept - before < self->options.top)
                rows[kept++] = *row;
            else
                results->were_cut = true;
    }
    results->count = kept;
}

static adiag_status rank_then_trace(const call *self, adiag_results *results, adiag_error *error)
{
    const double targets = (double)self->batch.target_count;
    /* A filter is taken to leave few hits, however many are asked for. */
    const double hits =
        fmin((double)self->options.top, limits_score(&self->filter) ? targets / 8 : targets);
    const double for_tracing = self->options.score_only ? 0 : hits / (hits + targets);
    TRY(list_best_scores(self, self->options.top, BY_SCORE, 1 - for_tracing, results, error));
    if (self->options.score_only)
        return ADIAG_OK;
    return align_rows(self, results, (row_request){KNOWN_SCORE, true, NULL, for_tracing}, error);
}

/* ---- Under a filter that only a traced row can pass ---- */

typedef struct deepening {
    call group; /* some of the call's queries */
    double share;
    adiag_results scored; /* by rank */
    adiag_results next;   /* those of them to trace in this round */
    adiag_results passed;
    GROWABLE(size_t) counts; /* of each query's rows in `passed` */
} deepening;

/* Lists the ranks from `first_rank` up to `end_rank` of each query that still lacks hits. */
static adiag_status list_next(deepening *self, size_t first_rank, size_t end_rank,
                              adiag_error *error)
{
    self->next.count = 0;
    for (size_t first = 0, end; first < self->scored.count; first = end) {
        end = end_of_query(&self->scored, first);
        const adiag_alignment *rows = self->scored.alignments + first;
        if (self->counts.at[rows->query] <= self->group.options.top)
            for (size_t rank = first_rank; rank < MIN(end_rank, end - first); rank++)
                TRY(results_append(&self->next, &rows[rank], error));
    }
    return ADIAG_OK;
}

/* Traces each query's targets from the best down, twice as many in each round, until it has one
 * more than its `top`. */
static adiag_status deepen(deepening *self, adiag_error *error)
{
    const call *group = &self->group;
    const size_t queries = group->batch.query_count;
    TRY(RESERVE(self->counts, queries, error));
    for (size_t query = 0; query < queries; query++)
        self->counts.at[query] = 0;
    TRY(list_best_scores(group, ADIAG_TOP_ALL, BY_SCORE, self->share / 2, &self->scored, error));
    size_t end_rank = MIN(group->options.top, group->batch.target_count) + 1;
    for (size_t first_rank = 0;; first_rank = end_rank, end_rank *= 2) {
        TRY(list_next(self, first_rank, end_rank, error));
        if (self->next.count == 0)
            return ADIAG_OK;
        const size_t before = self->passed.count;
        const double share =
            self->share / 2 * (double)self->next.count / (double)self->scored.count;
        TRY(trace_passing(group, &self->next, share, &self->passed, error));
        for (size_t index = before; index < self->passed.count; index++)
            self->counts.at[self->passed.alignments[index].query]++;
    }
}

static adiag_status search_group(deepening *self, const call *owner, size_t first, size_t count,
                                 adiag_results *results, adiag_error *error)
{
    self->group = *owner;
    self->group.batch.queries += first;
    self->group.batch.query_count = count;
    self->group.pair_count = count * owner->batch.target_count;
    double letters = 0;
    for (size_t query = 0; query < count; query++)
        letters += (double)self->group.batch.queries[query].length;
    self->group.cells = letters * owner->target_letters;
    self->share = self->group.cells / fmax(owner->cells, 1);
    results_clear(&self->passed);
    TRY(deepen(self, error));

    adiag_results *passed = &self->passed;
    if (passed->count)
        qsort(passed->alignments, passed->count, sizeof *passed->alignments, by_rank);
    keep_top(&self->group, passed);
    results->were_cut |= passed->were_cut;
    for (size_t index = 0; index < passed->count; index++) {
        passed->alignments[index].query += first;
        TRY(results_append(results, &passed->alignments[index], error));
    }
    return ADIAG_OK;
}

/* Any score may be needed, so queries go in groups whose scores all fit the budget. */
static adiag_status trace_until_enough(const call *self, adiag_results *results, adiag_error *error)
{
    const size_t affordable =
        context_budget(self->context) / BUDGET_DIVISOR / sizeof(adiag_alignment);
    const size_t most = MAX(affordable / self->batch.target_count, 1);
    deepening work = {0};
    adiag_status status = ADIAG_OK;
    for (size_t first = 0; status == ADIAG_OK && first < self->batch.query_count; first += most)
        status = search_group(&work, self, first, MIN(most, self->batch.query_count - first),
                              results, error);
    results_clear(&work.scored);
    results_clear(&work.next);
    results_clear(&work.passed);
    free(work.counts.at);
    return status;
}

adiag_status find_top_hits(const call *self, adiag_results *results, adiag_error *error)
{
    /* When every pair is to be traced anyway, a first pass for the scores would be wasted. */
    const size_t targets = self->batch.target_count;
    if (targets <= 1 || (!self->options.score_only && targets <= self->options.top &&
                         !limits_score(&self->filter))) {
        TRY(align_passing(self, results, error));
        keep_top(self, results);
    } else {
        TRY((limits_columns(&self->filter) ? trace_until_enough : rank_then_trace)(self, results,
                                                                                   error));
    }
    for (size_t index = 1; index < results->count; index++)
        if (results->alignments[index].query == results->alignments[index - 1].query)
            results->alignments[index].role = ADIAG_ROLE_SECONDARY;
    return ADIAG_OK;
}
