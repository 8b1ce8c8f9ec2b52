/* The entry points of antidiag/results.h that take a handle or options. */
#include "api/arguments.h"
#include "core/filter.h"
#include "dispatch/call.h"

size_t adiag_results_count(const adiag_results *results)
{
    return results ? results->count : 0;
}

const adiag_alignment *adiag_results_get(const adiag_results *results, size_t index)
{
    return index < adiag_results_count(results) ? &results->alignments[index] : NULL;
}

void adiag_results_free(adiag_results *results)
{
    results_free(results);
}

bool adiag_passes(const adiag_scoring *scoring, const adiag_filter *filter,
                  const adiag_alignment *alignment, const adiag_sequence *query,
                  const adiag_sequence *target)
{
    adiag_filter chosen = ADIAG_FILTER_INIT;
    return scoring && alignment &&
           adopt_options(&chosen, filter, "adiag_filter", NULL) == ADIAG_OK &&
           filter_passes(scoring, &chosen, alignment, query, target);
}
