#include "pairs/rows.h"

#include "base/numbers.h"
#include "base/status.h"
#include "core/wildcards.h"
#include "pairs/pairs.h"

#include <stdlib.h>

enum { BUDGET_PER_ROW = 2048, FEWEST_ROWS = 64, MOST_ROWS = 1 << 18 };

adiag_status label_rows(const call *self, adiag_results *rows, adiag_error *error)
{
    const adiag_wildcards sides = self->scoring->values.wildcards;
    for (size_t index = 0; sides != ADIAG_WILDCARDS_NONE && index < rows->count; index++) {
        adiag_alignment *row = &rows->alignments[index];
        const aligned_pair aligned = {self->scoring, row, &self->batch.queries[row->query],
                                      &self->batch.targets[row->target]};
        TRY(label_matches(&aligned, sides, rows, row, error));
    }
    return ADIAG_OK;
}

adiag_status align_rows(const call *self, adiag_results *rows, row_request wanted,
                        adiag_error *error)
{
    if (rows->count == 0)
        return ADIAG_OK;
    int32_t *scores = NULL;
    if (wanted.known == KNOWN_SCORE) {
        scores = allocate(rows->count, sizeof *scores, error);
        if (!scores)
            return ADIAG_ERROR_MEMORY;
        for (size_t index = 0; index < rows->count; index++)
            scores[index] = scaled(self->scoring, rows->alignments[index].score);
    }
    pair_list list = {.alignments = rows->alignments,
                      .count = rows->count,
                      .given = true,
                      .strands_given = wanted.known >= KNOWN_STRAND,
                      .totals_only = self->options.detail == ADIAG_DETAIL_TOTALS,
                      .least_scores = scores ? scores : wanted.least_scores,
                      .runs = wanted.traced ? &rows->runs : NULL,
                      .share = wanted.share};
    list.cells = given_cells(self, &list);
    const adiag_status status = align_pairs(self, &list, error);
    free(scores);
    return status == ADIAG_OK ? label_rows(self, rows, error) : status;
}

size_t rows_at_once(const call *self)
{
    const size_t affordable = context_budget(self->context) / BUDGET_PER_ROW;
    return MAX(MIN(affordable, MOST_ROWS), FEWEST_ROWS);
}
