#include "core/results.h"

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

adiag_status results_renew(adiag_results *results, size_t count, adiag_error *error)
{
    free(results->alignments);
    results->alignments = allocate_plain(count, sizeof *results->alignments, error);
    results->count = results->alignments ? count : 0;
    results->memory.bytes = results->count * sizeof *results->alignments;
    return results->alignments ? ADIAG_OK : ADIAG_ERROR_MEMORY;
}

adiag_run *results_take_runs(adiag_results *results, size_t count, adiag_error *error)
{
    results->pool.store = &results->runs; /* anew, since results may be moved */
    return cigar_pool_take(&results->pool, count, error);
}

adiag_status results_append(adiag_results *results, const adiag_alignment *row, adiag_error *error)
{
    TRY(growable_reserve(&results->memory, results->count + 1, sizeof *row, error));
    adiag_alignment copy = *row;
    if (row->cigar_length) {
        adiag_run *runs = results_take_runs(results, row->cigar_length, error);
        if (!runs)
            return ADIAG_ERROR_MEMORY;
        copy.cigar = memcpy(runs, row->cigar, row->cigar_length * sizeof *runs);
    }
    results->alignments[results->count++] = copy;
    return ADIAG_OK;
}

void results_clear(adiag_results *results)
{
    arena_free(&results->runs);
    free(results->alignments);
    *results = (adiag_results){0};
}

void adiag_results_free(adiag_results *results)
{
    if (results)
        results_clear(results);
    free(results);
}

adiag_status results_hand_over(adiag_results *made, adiag_status status, adiag_results **results)
{
    if (status == ADIAG_OK)
        *results = made;
    else
        adiag_results_free(made);
    return status;
}
