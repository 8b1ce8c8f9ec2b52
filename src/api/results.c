/* The entry points of antidiag/results.h that take a handle or options. */
#include "base/status.h"
#include "core/columns.h"

size_t adiag_results_count(const adiag_results *results)
{
    return results ? results->count : 0;
}

const adiag_alignment *adiag_results_get(const adiag_results *results, size_t index)
{
    return index < adiag_results_count(results) ? &results->alignments[index] : NULL;
}

bool adiag_results_were_cut(const adiag_results *results)
{
    return results && results->were_cut;
}

static adiag_status restate(aligned_pair aligned, unsigned how, adiag_results *parts,
                            adiag_error *error)
{
    adiag_alignment row = *aligned.alignment;
    if ((how & ADIAG_STRICT_MATCHES) && aligned.scoring->values.alphabet == ADIAG_ALPHABET_DNA) {
        TRY(label_matches(&aligned, ADIAG_WILDCARDS_NONE, parts, &row, error));
        row.unknown = (adiag_unknown){0};
    }
    aligned.alignment = &row;
    return how & ADIAG_CUT_AT_ORIGIN ? cut_at_origin(&aligned, parts, error)
                                     : results_append(parts, &row, error);
}

adiag_status adiag_restate(const adiag_scoring *scoring, const adiag_alignment *alignment,
                           const adiag_sequence *query, const adiag_sequence *target, unsigned how,
                           adiag_results **parts, adiag_error *error)
{
    TRY(require(parts, "the place for the parts", error));
    *parts = NULL;
    TRY(require(scoring, "the scoring", error));
    TRY(require(alignment, "the alignment", error));
    TRY(require(query, "the query", error));
    TRY(require(target, "the target", error));
    if (how > (ADIAG_STRICT_MATCHES | ADIAG_CUT_AT_ORIGIN))
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "unknown flags");
    if (alignment->query_end > query->length ||
        (alignment->frame ? alignment->target_start : alignment->target_end) > 2 * target->length)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the alignment is not of these sequences");
    adiag_results *made = allocate_zeroed(1, sizeof *made, error);
    return results_hand_over(
        made,
        made ? restate((aligned_pair){scoring, alignment, query, target}, how, made, error)
             : ADIAG_ERROR_MEMORY,
        parts);
}
