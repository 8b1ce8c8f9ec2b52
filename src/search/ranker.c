#include "search/ranker.h"

#include "base/status.h"

#include <stdlib.h>

typedef int row_order(const void *left, const void *right, void *user);

/* No database is this large, so what passes in it passes in any. */
static const uint64_t most_letters = UINT64_C(1) << 50;

ranking_rules rules_of(const call *owner)
{
    return (ranking_rules){owner->searching ? owner->options.top : ADIAG_TOP_ALL, owner->searching,
                           owner->options.hits == ADIAG_HITS_BEST, has_several_hits(owner)};
}

ranked_row passing_row(const call *owner, size_t group, const adiag_alignment *row)
{
    ranked_row entry = {.group = group};
    if (!owner->filter.database_grows)
        return entry;
    adiag_filter largest = owner->filter;
    largest.database_letters = most_letters;
    largest.database_sequences = 1;
    largest.database_grows = false;
    const aligned_pair aligned = aligned_in(owner, row);
    entry.terms = chance_terms_of(&largest, &aligned);
    entry.verdict =
        is_unlikely_by_chance(owner->scoring, &largest, entry.terms) ? ROW_PASSES : ROW_IN_DOUBT;
    return entry;
}

adiag_status ranker_add(ranker *self, ranked_row entry, const adiag_alignment *row,
                        adiag_error *error)
{
    entry.index = self->rows.count;
    TRY(results_append(&self->rows, row, error));
    return APPEND(self->order, entry, error);
}

static const adiag_alignment *row_at(const ranker *self, const ranked_row *entry)
{
    return &self->rows.alignments[entry->index];
}

/* A pair's several hits stay in the order in which they were added. Of two alike for its one row,
 * the later was found in the wider region. */
static int by_target(const void *left, const void *right, void *user)
{
    const ranker *self = user;
    const adiag_alignment *one = row_at(self, left), *other = row_at(self, right);
    if (one->target != other->target)
        return one->target < other->target ? -1 : 1;
    if (self->rules.one_row && (goes_before(one, other) || goes_before(other, one)))
        return goes_before(one, other) ? -1 : 1;
    return (one < other) != self->rules.one_row ? -1 : 1;
}

static int by_group(const void *left, const void *right, void *user)
{
    (void)user;
    const ranked_row *one = left, *other = right;
    return (one->group > other->group) - (one->group < other->group);
}

static int by_best_row(const void *left, const void *right, void *user)
{
    const double one = ((const ranked_row *)left)->pair_best;
    const double other = ((const ranked_row *)right)->pair_best;
    return one != other ? (one > other ? -1 : 1) : by_target(left, right, user);
}

static void sort_rows(ranker *self, ranked_row *rows, size_t count, row_order *order)
{
    for (size_t at = 1; at < count; at++)
        if (order(&rows[at - 1], &rows[at], self) > 0) {
            qsort_r(rows, count, sizeof *rows, order, self);
            return;
        }
}

/* Where the rows of the target at `first` end. */
static size_t end_of_target(const ranker *self, const ranked_row *rows, size_t first, size_t count)
{
    size_t end = first + 1;
    while (end < count && row_at(self, &rows[end])->target == row_at(self, &rows[first])->target)
        end++;
    return end;
}

/* Orders the rows of one group, and returns how many are left. */
static size_t order_group(ranker *self, ranked_row *rows, size_t count)
{
    sort_rows(self, rows, count, by_target);
    size_t kept = 0;
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of_target(self, rows, first, count);
        double best = -INFINITY;
        for (size_t at = first; at < end; at++)
            best = fmax(best, row_at(self, &rows[at])->score);
        for (size_t at = first; at < end; at++) {
            rows[kept] = rows[at];
            rows[kept++].pair_best = best;
            if (self->rules.one_row &&
                !(self->rules.has_lesser && rows[at].verdict == ROW_IN_DOUBT))
                break;
        }
    }
    if (self->rules.by_score)
        sort_rows(self, rows, kept, by_best_row);
    return kept;
}

static void keep_targets(ranker *self, size_t most, double *cutoffs)
{
    ranked_row *const all = self->order.at;
    sort_rows(self, all, self->order.count, by_group);
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < self->order.count; first = end) {
        while (end < self->order.count && all[end].group == all[first].group)
            end++;
        ranked_row *rows = all + first;
        const size_t count = order_group(self, rows, end - first);
        size_t used = 0, targets = 0;
        double cutoff = NAN;
        while (used < count && targets < most) {
            bool counts = false;
            for (const size_t last = end_of_target(self, rows, used, count); used < last; used++)
                counts |= rows[used].verdict == ROW_PASSES &&
                          row_at(self, &rows[used])->score == rows[used].pair_best;
            cutoff = counts && targets < self->rules.top ? rows[used - 1].pair_best : cutoff;
            targets += counts;
        }
        self->rows.were_cut |= used < count && most == self->rules.top && most > 1;
        if (cutoffs && targets == most)
            cutoffs[rows->group] = cutoff;
        for (size_t at = 0; at < used; at++)
            all[kept++] = rows[at];
    }
    self->order.count = self->settled = kept;
}

void ranker_settle(ranker *self, double *cutoffs)
{
    keep_targets(self, targets_wanted(self->rules), cutoffs);
}

void ranker_drop_failing(ranker *self)
{
    size_t kept = 0;
    for (size_t at = 0; at < self->order.count; at++)
        if (self->order.at[at].verdict != ROW_FAILS)
            self->order.at[kept++] = self->order.at[at];
    self->order.count = kept;
}

/* The rows are swapped into place, since they may be very many. Each index is left to tell where
 * the row that stood in its place has gone. */
void ranker_finish(ranker *self, adiag_results *results)
{
    keep_targets(self, self->rules.top, NULL);
    adiag_alignment *rows = self->rows.alignments;
    for (size_t at = 0; at < self->order.count; at++) {
        size_t *index = &self->order.at[at].index;
        while (*index < at)
            *index = self->order.at[*index].index;
        const adiag_alignment displaced = rows[at];
        rows[at] = rows[*index];
        rows[*index] = displaced;
    }
    *results = self->rows;
    results->count = self->order.count;
    self->rows = (adiag_results){0};
}

adiag_status ranker_compact(ranker *self, adiag_error *error)
{
    FREED_BY(results_clear) adiag_results old = self->rows;
    self->rows = (adiag_results){0};
    for (size_t at = 0; at < self->order.count; at++) {
        TRY(results_append(&self->rows, &old.alignments[self->order.at[at].index], error));
        self->order.at[at].index = at;
    }
    return ADIAG_OK;
}

void ranker_free(ranker *self)
{
    results_clear(&self->rows);
    free(self->order.at);
}

/* A read that is all one gap, or has no columns, yields to any that has a place on a target. */
static double standing(const adiag_alignment *row)
{
    const bool placed = row->query_end > row->query_start && row->target_end > row->target_start;
    return placed ? row->score : row->score - UINT32_MAX;
}

adiag_status mark_roles(adiag_results *rows, size_t query_count, adiag_hits hits,
                        adiag_error *error)
{
    double *best = allocate(query_count, sizeof *best, error);
    if (!best)
        return ADIAG_ERROR_MEMORY;
    for (size_t query = 0; query < query_count; query++)
        best[query] = -INFINITY;
    for (size_t at = 0; at < rows->count; at++) {
        const adiag_alignment *row = &rows->alignments[at];
        best[row->query] = fmax(best[row->query], standing(row));
    }
    for (size_t at = 0; at < rows->count; at++) {
        adiag_alignment *row = &rows->alignments[at];
        row->role = hits == ADIAG_HITS_SPLIT ? ADIAG_ROLE_SUPPLEMENTARY : ADIAG_ROLE_SECONDARY;
        if (standing(row) == best[row->query]) {
            row->role = ADIAG_ROLE_PRIMARY;
            best[row->query] = NAN;
        }
    }
    free(best);
    return ADIAG_OK;
}
