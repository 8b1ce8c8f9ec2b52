#include "search/passing.h"

#include "base/numbers.h"
#include "base/status.h"
#include "pairs/rows.h"
#include "search/best_scores.h"
#include "search/score_all.h"

#include <stdlib.h>

/* Scores alone take a third to all of the time of tracing, so a pass for them pays only if it
 * leaves few cells to trace. The first pairs of a batch are scored to find that out. */
static const double few_cells = 0.25;
enum { SAMPLED_PAIRS = 256, FEWEST_TO_SAMPLE = 16 };
static const double share_for_scores = 0.8;

static adiag_status append_passing(const call *self, const adiag_results *rows,
                                   adiag_results *results, adiag_error *error)
{
    for (size_t index = 0; index < rows->count; index++)
        if (row_columns_pass(self, &rows->alignments[index]))
            TRY(results_append(results, &rows->alignments[index], error));
    return ADIAG_OK;
}

adiag_status trace_passing(const call *self, const adiag_results *scored, double share,
                           adiag_results *results, adiag_error *error)
{
    adiag_status status = ADIAG_OK;
    for (size_t first = 0, count; status == ADIAG_OK && first < scored->count; first += count) {
        count = MIN(scored->count - first, rows_at_once(self));
        adiag_results slice = {.alignments = scored->alignments + first, .count = count};
        const row_request wanted = {KNOWN_SCORE, true, NULL,
                                    share * (double)count / (double)scored->count};
        status = align_rows(self, &slice, wanted, error);
        if (status == ADIAG_OK)
            status = append_passing(self, &slice, results, error);
        arena_free(&slice.runs);
    }
    return status;
}

/* Leaves the rows whose scores pass, and returns their cells. */
static double drop_failing_scores(const call *self, adiag_results *rows)
{
    double cells = 0;
    size_t kept = 0;
    for (const adiag_alignment *row = rows->alignments; row < rows->alignments + rows->count; row++)
        if (row_score_passes(self, row->query, row->target, row->score)) {
            cells += pair_cells(self, row->query, row->target);
            rows->alignments[kept++] = *row;
        }
    rows->count = kept;
    return cells;
}

typedef struct slice_state {
    adiag_results rows;
    GROWABLE(int32_t) least_scores;
    bool scores_first;
} slice_state;

static adiag_status align_slice(const call *self, slice_state *slice, size_t first, size_t count,
                                adiag_results *results, adiag_error *error)
{
    adiag_results *rows = &slice->rows;
    results_clear(rows);
    TRY(results_renew(rows, count, error));
    TRY(RESERVE(slice->least_scores, count, error));
    double cells = 0;
    size_t length = SIZE_MAX;
    int32_t least = ANY_SCORE;
    for (size_t index = 0; index < count; index++) {
        const adiag_pair which = pair_of_batch(&self->batch, first + index);
        rows->alignments[index] = (adiag_alignment){.query = which.query, .target = which.target};
        cells += pair_cells(self, which.query, which.target);
        if (self->batch.queries[which.query].length != length) {
            length = self->batch.queries[which.query].length;
            least = least_passing_score(self->scoring, &self->filter, length, ANY_LENGTH);
        }
        slice->least_scores.at[index] = least;
    }

    const bool traced = !self->options.score_only && !slice->scores_first;
    const double share = cells / fmax(self->cells, 1);
    const double for_tracing =
        traced || self->options.score_only ? 0 : (1 - share_for_scores) * share;
    TRY(align_rows(self, rows,
                   (row_request){KNOWN_PAIR, traced, slice->least_scores.at, share - for_tracing},
                   error));
    slice->scores_first = drop_failing_scores(self, rows) < few_cells * cells;
    return traced || self->options.score_only
               ? append_passing(self, rows, results, error)
               : trace_passing(self, rows, for_tracing, results, error);
}

static adiag_status align_in_slices(const call *self, adiag_results *results, adiag_error *error)
{
    const bool samples = !self->options.score_only && limits_score(&self->filter) &&
                         self->pair_count >= FEWEST_TO_SAMPLE;
    slice_state slice = {.scores_first = samples};
    adiag_status status = ADIAG_OK;
    for (size_t first = 0, count; status == ADIAG_OK && first < self->pair_count; first += count) {
        count = MIN(self->pair_count - first,
                    samples && first == 0 ? SAMPLED_PAIRS : rows_at_once(self));
        status = align_slice(self, &slice, first, count, results, error);
    }
    results_clear(&slice.rows);
    free(slice.least_scores.at);
    return status;
}

adiag_status align_passing(const call *self, adiag_results *results, adiag_error *error)
{
    const adiag_filter *filter = &self->filter;
    if (!limits_score(filter) && !limits_columns(filter)) {
        TRY(align_or_rank(self, results, error));
        return label_rows(self, results, error);
    }
    if (self->batch.pairs || self->batch.target_count < MANY_TARGETS || !limits_score(filter))
        return align_in_slices(self, results, error);
    if (self->options.score_only)
        return list_best_scores(self, ADIAG_TOP_ALL, BY_TARGET, 1, results, error);

    adiag_results scored = {0};
    adiag_status status =
        list_best_scores(self, ADIAG_TOP_ALL, BY_TARGET, share_for_scores, &scored, error);
    if (status == ADIAG_OK)
        status = trace_passing(self, &scored, 1 - share_for_scores, results, error);
    results_clear(&scored);
    return status;
}
