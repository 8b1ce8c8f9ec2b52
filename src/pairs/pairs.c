#include "pairs/pairs.h"

#include "base/status.h"
#include "core/wildcards.h"
#include "pairs/shortcut_pass.h"

#include <stdlib.h>

/* The engines know no wildcards' matches. */
static adiag_status label_rows(const pair_list *list, adiag_results *rows, adiag_error *error)
{
    const adiag_batch *batch = &list->owner->batch;
    const adiag_wildcards sides = list->scoring->values.wildcards;
    for (size_t index = 0; sides != ADIAG_WILDCARDS_NONE && index < rows->count; index++) {
        adiag_alignment *row = &rows->alignments[index];
        const aligned_pair aligned = {list->scoring, row, &batch->queries[row->query],
                                      &batch->targets[row->target]};
        TRY(label_matches(&aligned, sides, rows, row, error));
        row->unknown = count_unknown(&aligned);
    }
    return ADIAG_OK;
}

adiag_status align_rows(const call *owner, adiag_results *rows, row_request wanted,
                        adiag_error *error)
{
    if (rows->count == 0)
        return ADIAG_OK;
    pair_list list = {.owner = owner,
                      .scoring = wanted.scoring ? wanted.scoring : owner->scoring,
                      .rows = rows->alignments,
                      .count = rows->count,
                      .known = wanted.known,
                      .sliced = wanted.sliced,
                      .runs = wanted.traced ? &rows->runs : NULL,
                      .totals_only = owner->options.detail == ADIAG_DETAIL_TOTALS,
                      .least_scores = wanted.least_scores,
                      .siftings = wanted.siftings,
                      .cells = wanted.cells};
    for (size_t index = 0; wanted.cells == 0 && index < rows->count; index++)
        list.cells += cells_in_slices(slices_at(&list, index));
    int32_t *scores = NULL;
    if (wanted.known == KNOWN_SCORE) {
        list.least_scores = scores = allocate(rows->count, sizeof *scores, error);
        if (!scores)
            return ADIAG_ERROR_MEMORY;
        for (size_t index = 0; index < rows->count; index++)
            scores[index] = scaled(list.scoring, rows->alignments[index].score);
    }
    adiag_status status = align_list(&list, error);
    if (status == ADIAG_OK && may_turn(&list))
        status = turn_rows(&list, error);
    free(scores);
    return status == ADIAG_OK ? label_rows(&list, rows, error) : status;
}
