/* The entry points of a call's results. */
#include "dispatch/call.h"

size_t adiag_results_count(const adiag_results *results)
{
    return results->count;
}

const adiag_alignment *adiag_results_get(const adiag_results *results, size_t index)
{
    return index < results->count ? &results->alignments[index] : NULL;
}

void adiag_results_free(adiag_results *results)
{
    results_free(results);
}
