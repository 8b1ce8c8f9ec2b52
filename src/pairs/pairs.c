#include "pairs/pairs.h"

#include "base/status.h"
#include "pairs/fill.h"
#include "pairs/shortcut_pass.h"

adiag_status align_pairs(const call *owner, const pair_list *list, adiag_error *error)
{
    if (list->count && context_shortcuts(owner->context)->kernels)
        return align_by_shortcuts(owner, list, error);
    return fill_pairs(owner, list, NULL, error);
}

double given_cells(const call *owner, const pair_list *list)
{
    double cells = 0;
    for (const adiag_alignment *at = list->alignments; at < list->alignments + list->count; at++)
        cells += (double)owner->batch.queries[at->query].length *
                 (double)owner->batch.targets[at->target].length;
    return cells;
}

adiag_status align_batch(const call *owner, adiag_results *results, adiag_error *error)
{
    TRY(results_renew(results, owner->pair_count, error));
    const pair_list list = {.alignments = results->alignments,
                            .count = results->count,
                            .runs = owner->options.score_only ? NULL : &results->runs,
                            .totals_only = owner->options.detail == ADIAG_DETAIL_TOTALS,
                            .cells = owner->cells,
                            .share = 1};
    return align_pairs(owner, &list, error);
}
