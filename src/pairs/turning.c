/* The second half of ADIAG_STRAND_AUTO. A pair that aligns well forward is passed over. */
#include "core/turning.h"
#include "base/status.h"
#include "pairs/shortcut_pass.h"

#include <stdlib.h>

/* Some of the list's pairs, each on one strand. */
typedef struct picked_rows {
    const pair_list *list;
    GROWABLE(adiag_alignment) rows;
    GROWABLE(int32_t) least_scores;
    GROWABLE(size_t) places; /* in the list */
    size_t count;
} picked_rows;

static adiag_status pick(picked_rows *self, size_t place, bool reverse, int32_t least_score,
                         adiag_error *error)
{
    TRY(RESERVE(self->rows, self->count + 1, error));
    TRY(RESERVE(self->least_scores, self->count + 1, error));
    TRY(RESERVE(self->places, self->count + 1, error));
    self->rows.at[self->count] = self->list->rows[place];
    self->rows.at[self->count].reverse = reverse;
    self->least_scores.at[self->count] = least_score;
    self->places.at[self->count++] = place;
    return ADIAG_OK;
}

static adiag_status align_picked(const picked_rows *self, arena *runs, adiag_error *error)
{
    pair_list part = *self->list;
    part.rows = self->rows.at;
    part.count = self->count;
    part.known = KNOWN_STRAND;
    part.runs = runs;
    part.least_scores = self->least_scores.at;
    part.cells = 0;
    for (size_t at = 0; at < part.count; at++)
        part.cells += cells_in_slices(slices_at(&part, at));
    return part.count ? align_list(&part, error) : ADIAG_OK;
}

/* The score of a row that fell short of its least score is known only to be below that. */
static int32_t least_score_at(const pair_list *list, size_t place)
{
    return list->least_scores ? list->least_scores[place] : ANY_SCORE;
}

static int32_t score_to_turn(const pair_list *list, const adiag_alignment *row, int64_t forward)
{
    const adiag_batch *batch = &list->owner->batch;
    return turning_score(list->scoring, batch->queries[row->query].length,
                         batch->targets[row->target].length, forward);
}

/* `reversed` has the reverse scores. `next` gets the pairs whose forward score is needed after all,
 * and then those that turn. */
static adiag_status take_better(const picked_rows *reversed, picked_rows *next, adiag_error *error)
{
    const pair_list *list = reversed->list;
    next->count = 0;
    for (size_t at = 0; at < reversed->count; at++) {
        const size_t place = reversed->places.at[at];
        const adiag_alignment *row = &list->rows[place];
        const int32_t least = least_score_at(list, place);
        const int32_t reverse = scaled(list->scoring, reversed->rows.at[at].score);
        if (scaled(list->scoring, row->score) < least && reverse >= least &&
            reverse < score_to_turn(list, row, (int64_t)least - 1))
            TRY(pick(next, place, false, ANY_SCORE, error));
    }
    TRY(align_picked(next, NULL, error));
    for (; next->count > 0; next->count--)
        list->rows[next->places.at[next->count - 1]] = next->rows.at[next->count - 1];

    for (size_t at = 0; at < reversed->count; at++) {
        adiag_alignment *row = &list->rows[reversed->places.at[at]];
        const int32_t reverse = scaled(list->scoring, reversed->rows.at[at].score);
        if (reverse < reversed->least_scores.at[at] ||
            reverse < score_to_turn(list, row, scaled(list->scoring, row->score)))
            continue;
        *row = reversed->rows.at[at];
        if (list->runs)
            TRY(pick(next, reversed->places.at[at], true, reverse, error));
    }
    TRY(align_picked(next, list->runs, error));
    for (size_t at = 0; at < next->count; at++)
        list->rows[next->places.at[at]] = next->rows.at[at];
    return ADIAG_OK;
}

static adiag_status turn_in_parts(picked_rows *reversed, picked_rows *next, adiag_error *error)
{
    const pair_list *list = reversed->list;
    const size_t most = rows_at_once(list->owner);
    for (size_t place = 0; place < list->count;) {
        for (reversed->count = 0; place < list->count && reversed->count < most; place++) {
            const adiag_alignment *row = &list->rows[place];
            const int32_t forward = scaled(list->scoring, row->score);
            const int32_t least = least_score_at(list, place);
            const int32_t needed = forward < least ? least : score_to_turn(list, row, forward);
            if (!row->reverse && needed != NEVER_TURNED)
                TRY(pick(reversed, place, true, needed, error));
        }
        TRY(align_picked(reversed, NULL, error));
        TRY(take_better(reversed, next, error));
    }
    return ADIAG_OK;
}

adiag_status turn_rows(const pair_list *list, adiag_error *error)
{
    picked_rows picked[2] = {{.list = list}, {.list = list}};
    const adiag_status status = turn_in_parts(&picked[0], &picked[1], error);
    for (size_t at = 0; at < COUNT_OF(picked); at++) {
        free(picked[at].rows.at);
        free(picked[at].least_scores.at);
        free(picked[at].places.at);
    }
    return status;
}
