#include "pairs/laps.h"

#include "base/status.h"

#include <stdlib.h>

adiag_status add_laps(lap_rows *self, const pair_list *list, size_t place,
                      const shortcut_result *result, adiag_error *error)
{
    const adiag_batch *batch = &list->owner->batch;
    slice_pair both = slices_at(list, place);
    both.query.reverse = result->reverse;
    const int64_t lap = (int64_t)both.target.whole->length, length = both.target.length;
    for (int64_t moved = -lap * (result->found.target_end / lap);
         result->found.target_start + moved < length; moved += lap) {
        const int64_t start = MAX(result->found.target_start + moved, 0),
                      end = MIN(result->found.target_end + moved, length);
        if ((end - start) * list->scoring->scheme.highest < result->found.score || end == start)
            continue;
        TRY(RESERVE(self->rows, self->count + 1, error));
        TRY(RESERVE(self->least_scores, self->count + 1, error));
        TRY(RESERVE(self->places, self->count + 1, error));
        adiag_alignment *row = &self->rows.at[self->count];
        *row = (adiag_alignment){.query = (size_t)(both.query.whole - batch->queries),
                                 .target = (size_t)(both.target.whole - batch->targets),
                                 .reverse = result->reverse};
        set_spans(row, both.query, slice_part(both.target, (size_t)start, (size_t)end));
        self->cells += (double)both.query.length * (double)(end - start);
        self->least_scores.at[self->count] = result->found.score;
        self->places.at[self->count++] = place;
    }
    /* It stands if no lap reaches the least score. */
    complete_row(list, place, result->reverse, &(path){.score = result->found.score - 1});
    return ADIAG_OK;
}

pair_list list_of_laps(const lap_rows *self, const pair_list *list)
{
    pair_list laps = *list;
    laps.rows = self->rows.at;
    laps.count = self->count;
    laps.known = KNOWN_STRAND;
    laps.sliced = laps.one_lap = true;
    laps.least_scores = self->least_scores.at;
    laps.cells = self->cells;
    laps.pruned_share = 0;
    return laps;
}

/* Laps ascend, so of equal scores the first has the leftmost end. */
void take_best_laps(const lap_rows *self, const pair_list *list)
{
    for (size_t at = 0; at < self->count; at++) {
        adiag_alignment *row = &list->rows[self->places.at[at]];
        if (self->rows.at[at].score > row->score && list->runs)
            *row = self->rows.at[at];
        row->score = fmax(row->score, self->rows.at[at].score);
    }
}

void lap_rows_free(lap_rows *self)
{
    free(self->rows.at);
    free(self->least_scores.at);
    free(self->places.at);
}
