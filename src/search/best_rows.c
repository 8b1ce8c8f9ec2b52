#include "search/best_rows.h"

#include "base/status.h"
#include "core/columns.h"
#include "pairs/pairs.h"
#include "search/best_scores.h"
#include "shortcuts/windows.h"

#include <stdlib.h>

/* Scores alone take a third to all of the time of tracing, so a pass for them pays only if it
 * leaves few cells to trace. The first whole pairs are scored to find that out. */
static const double few_cells = 0.25;
enum { SAMPLED_PAIRS = 256, FEWEST_TO_SAMPLE = 16 };

typedef struct row_batch {
    const call *owner;
    ranker *ranks;
    adiag_results rows;
    GROWABLE(const chosen_candidate *) sources;
    GROWABLE(int32_t) least_scores;
    bool scores_first;
} row_batch;

static void add_row(row_batch *self, const chosen_candidate *chosen)
{
    const candidate *source = chosen->source;
    adiag_alignment *row = &self->rows.alignments[self->rows.count];
    *row = (adiag_alignment){.query = chosen->query, .target = source->target};
    if (source->region_count) {
        row->reverse = source->regions->reverse;
        set_spans(row, query_slice(self->owner, row->query),
                  slice_between(NULL, source->regions->start, source->regions->end, false));
    }
    if (source->exact)
        row->score = unscaled(self->owner->scoring, source->bound);
    self->least_scores.at[self->rows.count] = source->exact ? source->bound : chosen->least;
    self->sources.at[self->rows.count++] = chosen;
}

/* Leaves the rows whose scores pass, and notes whether they are few. */
static void drop_failing_scores(row_batch *self)
{
    const call *owner = self->owner;
    double cells = 0, passing_cells = 0;
    size_t kept = 0;
    for (size_t at = 0; at < self->rows.count; at++) {
        const adiag_alignment *row = &self->rows.alignments[at];
        cells += pair_cells(owner, row->query, row->target);
        if (scaled(owner->scoring, row->score) < self->least_scores.at[at] ||
            !(self->sources.at[at]->may_hide ||
              may_be_reported(owner, row->query, row->target, row->score)))
            continue;
        passing_cells += pair_cells(owner, row->query, row->target);
        self->sources.at[kept] = self->sources.at[at];
        self->rows.alignments[kept++] = *row;
    }
    self->rows.count = kept;
    self->scores_first = passing_cells < few_cells * cells;
}

/* The fill itself scores two strands, or the windows of a long target, before it traces. */
static bool is_scored_anyway(const row_batch *self)
{
    const call *owner = self->owner;
    const adiag_alignment *row = self->rows.alignments;
    return self->rows.count == 0 || strand_count(owner) == 2 ||
           is_lopsided(&owner->scoring->scheme, owner->batch.queries[row->query].length,
                       owner->batch.targets[row->target].length);
}

static adiag_status align_batch(row_batch *self, bool whole_pairs, bool scored, adiag_error *error)
{
    const call *owner = self->owner;
    const bool traced = !owner->options.score_only;
    const bool later = traced && whole_pairs && self->scores_first && !is_scored_anyway(self);
    row_request wanted = {.known = whole_pairs ? KNOWN_PAIR : KNOWN_STRAND,
                          .traced = traced && !later,
                          .sliced = !whole_pairs,
                          .least_scores = self->least_scores.at};
    if (traced || !scored)
        TRY(align_rows(owner, &self->rows, wanted, error));
    drop_failing_scores(self);
    if (later)
        TRY(align_rows(owner, &self->rows, (row_request){.known = KNOWN_SCORE, .traced = true},
                       error));
    for (size_t at = 0; at < self->rows.count; at++) {
        adiag_alignment *row = &self->rows.alignments[at];
        if (!traced)
            set_spans(row, (slice){0}, (slice){0});
        const chosen_candidate *chosen = self->sources.at[at];
        if (row_columns_pass(owner, row) &&
            (row->score > 0 || may_be_reported(owner, row->query, row->target, row->score)))
            TRY(ranker_add(self->ranks, passing_row(owner, chosen->group, row), row, error));
        else if (chosen->may_hide)
            TRY(ranker_add(self->ranks, (ranked_row){chosen->group, .verdict = ROW_FAILS}, row,
                           error));
    }
    return ADIAG_OK;
}

static adiag_status align_kind(row_batch *self, const chosen_candidate *chosen, size_t count,
                               bool whole_pairs, adiag_error *error)
{
    const size_t most = MIN(count, rows_at_once(self->owner));
    TRY(growable_reserve(&self->sources.memory, most, sizeof(void *), error));
    TRY(RESERVE(self->least_scores, most, error));
    self->scores_first = limits_score(&self->owner->filter) && count >= FEWEST_TO_SAMPLE;
    size_t size = self->scores_first && whole_pairs ? MIN(most, SAMPLED_PAIRS) : most;
    for (size_t next = 0; next < count; size = most) {
        results_clear(&self->rows);
        TRY(results_renew(&self->rows, size, error));
        bool scored = true;
        for (self->rows.count = 0; next < count && self->rows.count < size; next++)
            if ((chosen[next].source->region_count == 0) == whole_pairs) {
                scored &= chosen[next].source->exact;
                add_row(self, &chosen[next]);
            }
        TRY(align_batch(self, whole_pairs, scored, error));
    }
    return ADIAG_OK;
}

adiag_status add_best_rows(const call *owner, const chosen_candidate *chosen, size_t count,
                           ranker *ranks, adiag_error *error)
{
    row_batch self = {.owner = owner, .ranks = ranks};
    adiag_status status = align_kind(&self, chosen, count, true, error);
    if (status == ADIAG_OK)
        status = align_kind(&self, chosen, count, false, error);
    results_clear(&self.rows);
    free(self.sources.at);
    free(self.least_scores.at);
    return status;
}
