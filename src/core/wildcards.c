/* Engines write '=' only for equal bases. Under wildcards an ambiguity code also matches each base
 * that it stands for, so the columns are labelled again afterwards. */
#include "core/columns.h"

static char label_of(const aligned_pair *aligned, adiag_wildcards sides, column_place at)
{
    return codes_match(sides, query_code(aligned, at), target_code(aligned, at)) ? '=' : 'X';
}

/* Counts the new runs, and writes them unless `out` is NULL. Gives 0 if no label changes. */
static size_t label_runs(const aligned_pair *aligned, adiag_wildcards sides, adiag_run *out)
{
    size_t count = 0;
    adiag_run last = {0, '\0'};
    bool changed = false;
    column_place at = {0};
    for (size_t index = 0; index < aligned->alignment->cigar_length; index++) {
        const adiag_run run = aligned->alignment->cigar[index];
        const bool settled = is_gap(run.op) || (run.op == '=' && sides != ADIAG_WILDCARDS_NONE);
        const uint32_t step = settled ? run.length : 1;
        for (uint32_t done = 0; done < run.length; done += step) {
            const char op = (char)(settled ? run.op : label_of(aligned, sides, at));
            changed |= op != run.op;
            count += op != last.op;
            last = (adiag_run){op == last.op ? last.length + step : step, op};
            if (out)
                out[count - 1] = last;
            at = place_after(at, op, step);
        }
    }
    return changed ? count : 0;
}

adiag_unknown count_unknown(const aligned_pair *aligned)
{
    adiag_unknown counts = {0};
    column_place at = {0};
    for (size_t index = 0; index < aligned->alignment->cigar_length; index++) {
        const adiag_run run = aligned->alignment->cigar[index];
        uint32_t found = 0;
        const bool counted = run.op == 'X' || aligned->scoring->values.wildcards;
        for (uint32_t step = 0; counted && step < run.length; step++)
            found += is_unknown(aligned, place_after(at, run.op, step), run.op);
        *(run.op == '='   ? &counts.matched
          : run.op == 'X' ? &counts.mismatched
          : run.op == 'I' ? &counts.inserted
                          : &counts.deleted) += found;
        at = place_after(at, run.op, run.length);
    }
    return counts;
}

bool has_missing_piece(slice dna)
{
    size_t in_a_row = 0;
    for (size_t at = 0; at < dna.length && in_a_row < MISSING_RUN; at++)
        in_a_row = is_ambiguous(slice_letter(dna, at)) ? in_a_row + 1 : 0;
    return in_a_row == MISSING_RUN;
}

adiag_status label_matches(const aligned_pair *aligned, adiag_wildcards sides,
                           adiag_results *keeper, adiag_alignment *row, adiag_error *error)
{
    const size_t count = label_runs(aligned, sides, NULL);
    if (count) {
        adiag_run *runs = results_take_runs(keeper, count, error);
        if (!runs)
            return ADIAG_ERROR_MEMORY;
        row->cigar_length = label_runs(aligned, sides, runs);
        row->cigar = runs;
    }
    return ADIAG_OK;
}
