#include "pairs/pairs.h"

#include "base/status.h"
#include "pairs/stages.h"

#include <stdlib.h>

/* ---- The queue ---- */

adiag_status queue_flush(row_queue *self, adiag_error *error)
{
    pair_list list = self->list;
    list.rows = self->rows.at;
    list.least_scores = self->least_scores.at;
    self->list.count = 0;
    TRY(align_rows(list, error));
    for (size_t at = 0; at < list.count; at++)
        if (scaled(list.owner->scoring, list.rows[at].score) >= list.least_scores[at])
            TRY(self->take(self->user, self->sources.at[at], &list.rows[at], error));
    results_clear(&self->cigars);
    return ADIAG_OK;
}

adiag_status queue_row(row_queue *self, adiag_alignment row, int32_t least_score, row_source source,
                       adiag_error *error)
{
    const size_t at = self->list.count++;
    TRY(RESERVE(self->rows, at + 1, error));
    TRY(RESERVE(self->least_scores, at + 1, error));
    TRY(RESERVE(self->sources, at + 1, error));
    self->rows.at[at] = row;
    self->least_scores.at[at] = least_score;
    self->sources.at[at] = source;
    return at + 1 == rows_at_once(self->list.owner) ? queue_flush(self, error) : ADIAG_OK;
}

adiag_status queue_finish(row_queue *self, adiag_status status, adiag_error *error)
{
    if (status == ADIAG_OK)
        status = queue_flush(self, error);
    results_clear(&self->cigars);
    free(self->rows.at);
    free(self->least_scores.at);
    free(self->sources.at);
    return status;
}

/* ---- Circles: each lap that the target has of a span is a row of its own ---- */

/* Laps ascend, so of equal scores the first has the leftmost end. */
static adiag_status take_lap(void *user, row_source source, adiag_alignment *lap,
                             adiag_error *error)
{
    (void)error;
    const pair_list *list = user;
    adiag_alignment *row = &list->rows[source.number];
    if (lap->score > row->score && list->keeper)
        *row = *lap;
    row->score = fmax(row->score, lap->score);
    return ADIAG_OK;
}

static adiag_status queue_laps(row_queue *laps, const pair_list *list, const narrowed_pair *one,
                               adiag_error *error)
{
    const path *found = &one->result.found;
    slice_pair both = slices_at(list, one->index);
    both.query.reverse = one->result.reverse;
    /* This stands if no lap reaches the least score. */
    complete_row(list, one->index, both.query.reverse, (path){.score = found->score - 1});
    const int64_t lap = (int64_t)both.target.whole->length, length = both.target.length;
    for (int64_t moved = -lap * (found->target_end / lap); found->target_start + moved < length;
         moved += lap) {
        const int64_t start = MAX(found->target_start + moved, 0);
        const int64_t end = MIN(found->target_end + moved, length);
        if (end == start || (end - start) * list->scoring->scheme.highest < found->score)
            continue;
        const slice part = slice_part(both.target, (size_t)start, (size_t)end);
        TRY(queue_row(laps, row_of_slices(list->owner, both.query, part), found->score,
                      (row_source){.number = one->index}, error));
    }
    return ADIAG_OK;
}

static adiag_status align_laps(pair_list *list, const narrowed_pair *lapped, adiag_error *error)
{
    row_queue laps = {{list->owner, KNOWN_STRAND, list->keeper, .sliced = true,
                       .scoring = list->scoring, .one_lap = true},
                      take_lap,
                      .user = list};
    adiag_status status = ADIAG_OK;
    for (; lapped && status == ADIAG_OK; lapped = lapped->next)
        status = queue_laps(&laps, list, lapped, error);
    return queue_finish(&laps, status, error);
}

/* ---- The second half of ADIAG_STRAND_AUTO, by the rule of turning_score ---- */

typedef struct row_turning {
    const pair_list *list;
    row_queue reversed; /* the pairs that do not align well forward, for their other score */
    row_queue doubtful; /* those whose forward score is needed after all */
    row_queue turned;   /* to be traced */
} row_turning;

static int32_t score_to_turn(const pair_list *list, const adiag_alignment *row, int64_t forward)
{
    const adiag_batch *batch = &list->owner->batch;
    return turning_score(list->scoring, batch->queries[row->query].length,
                         batch->targets[row->target].length, forward);
}

static adiag_status take_turned(void *rows, row_source source, adiag_alignment *row,
                                adiag_error *error)
{
    (void)error;
    ((adiag_alignment *)rows)[source.number] = *row;
    return ADIAG_OK;
}

/* For a row of the list that has its reverse score. */
static adiag_status trace_turned(row_turning *self, row_source source, adiag_error *error)
{
    const pair_list *list = self->list;
    const adiag_alignment *row = &list->rows[source.number];
    return list->keeper
               ? queue_row(&self->turned, *row, scaled(list->scoring, row->score), source, error)
               : ADIAG_OK;
}

static adiag_status take_forward(void *user, row_source source, adiag_alignment *forward,
                                 adiag_error *error)
{
    const pair_list *list = ((row_turning *)user)->list;
    adiag_alignment *row = &list->rows[source.number];
    if (scaled(list->scoring, row->score) >=
        score_to_turn(list, row, scaled(list->scoring, forward->score)))
        return trace_turned(user, source, error);
    *row = *forward;
    return ADIAG_OK;
}

/* The score of a row that fell short of its least score is known only to be below that. */
static adiag_status take_reversed(void *user, row_source source, adiag_alignment *reversed,
                                  adiag_error *error)
{
    row_turning *self = user;
    const pair_list *list = self->list;
    const adiag_alignment forward = list->rows[source.number];
    const int32_t least = least_score_at(list, source.number);
    list->rows[source.number] = *reversed;
    if (scaled(list->scoring, forward.score) < least &&
        scaled(list->scoring, reversed->score) < score_to_turn(list, reversed, (int64_t)least - 1))
        return queue_row(&self->doubtful, forward, ANY_SCORE, source, error);
    return trace_turned(self, source, error);
}

static adiag_status turn_rows(const pair_list *list, adiag_error *error)
{
    const pair_list scored = {list->owner, .known = KNOWN_STRAND};
    row_turning self = {list, .reversed = {scored, take_reversed, .user = &self},
                        .doubtful = {scored, take_forward, .user = &self},
                        .turned = {{list->owner, KNOWN_STRAND, .keeper = list->keeper},
                                   take_turned,
                                   .user = list->rows}};
    adiag_status status = ADIAG_OK;
    for (size_t index = 0; index < list->count && status == ADIAG_OK; index++) {
        const adiag_alignment *row = &list->rows[index];
        const int32_t forward = scaled(list->scoring, row->score);
        const int32_t least = least_score_at(list, index);
        const int32_t needed = forward < least ? least : score_to_turn(list, row, forward);
        if (!row->reverse && needed != NEVER_TURNED)
            status = queue_row(&self.reversed,
                               (adiag_alignment){row->query, row->target, .reverse = true}, needed,
                               (row_source){.number = index}, error);
    }
    status = queue_finish(&self.reversed, status, error);
    status = queue_finish(&self.doubtful, status, error);
    return queue_finish(&self.turned, status, error);
}

/* ---- A list ---- */

/* The engines know no wildcards' matches. */
static adiag_status label_rows(const pair_list *list, adiag_error *error)
{
    const adiag_wildcards sides = list->scoring->values.wildcards;
    for (size_t index = 0; sides != ADIAG_WILDCARDS_NONE && index < list->count; index++) {
        aligned_pair aligned = aligned_in(list->owner, &list->rows[index]);
        aligned.scoring = list->scoring;
        TRY(label_matches(&aligned, sides, list->keeper, &list->rows[index], error));
        list->rows[index].unknown = count_unknown(&aligned);
    }
    return ADIAG_OK;
}

adiag_status align_rows(pair_list list, adiag_error *error)
{
    if (list.count == 0)
        return ADIAG_OK;
    list.scoring = list.scoring ? list.scoring : list.owner->scoring;
    list.totals_only = list.owner->options.detail == ADIAG_DETAIL_TOTALS;
    const bool counted = list.cells > 0;
    for (size_t index = 0; !counted && index < list.count; index++)
        list.cells += cells_in_slices(slices_at(&list, index));
    FREED_BY(arena_free) arena memory = {0};
    leftovers left = {.rest = list, .memory = &memory};
    TRY(pass_shortcuts(&list, &left, error));
    if (left.holed)
        TRY(fill_holes(&list, left.holed, error));
    if (left.lapped)
        TRY(align_laps(&list, left.lapped, error));
    TRY(fill_pairs(&left.rest, left.chosen, error));
    if (may_turn(&list))
        TRY(turn_rows(&list, error));
    return label_rows(&list, error);
}
