/* The entry points of antidiag/scoring.h. */
#include "core/scoring.h"
#include "base/memory.h"
#include "base/status.h"
#include "core/filter.h"

#include <stdlib.h>

adiag_status adiag_scoring_create(const adiag_scoring_options *options, adiag_scoring **scoring,
                                  adiag_error *error)
{
    TRY(require(scoring, "the place for the scoring", error));
    *scoring = NULL;
    TRY(REQUIRE_INIT(options, adiag_scoring_options, error));
    adiag_scoring_options chosen =
        options ? *options : (adiag_scoring_options)ADIAG_SCORING_OPTIONS_INIT;
    if (chosen.wildcards == ADIAG_WILDCARDS_AUTO)
        chosen.wildcards = chosen.alphabet >= ADIAG_ALPHABET_PROTEIN ? ADIAG_WILDCARDS_NONE
                                                                     : ADIAG_WILDCARDS_QUERY;
    adiag_scoring *self = allocate(1, sizeof *self, error);
    if (!self)
        return ADIAG_ERROR_MEMORY;
    const adiag_status status = scoring_init(self, &chosen, error);
    if (status == ADIAG_OK)
        *scoring = self;
    else
        free(self);
    return status;
}

void adiag_scoring_free(adiag_scoring *scoring)
{
    free(scoring);
}

const adiag_scoring_values *adiag_scoring_describe(const adiag_scoring *scoring)
{
    return scoring ? &scoring->values : NULL;
}

double adiag_scoring_substitution(const adiag_scoring *scoring, char query, char target)
{
    if (!scoring)
        return NAN;
    const uint8_t row = scoring->alphabet.code[(uint8_t)query];
    const uint8_t column = scoring->alphabet.code[(uint8_t)target];
    if (row == NOT_A_LETTER || column == NOT_A_LETTER)
        return NAN;
    return unscaled(scoring, scoring->scheme.table[row][column]);
}

adiag_statistics adiag_alignment_statistics(const adiag_scoring *scoring,
                                            const adiag_alignment *alignment,
                                            const adiag_sequence *query,
                                            const adiag_sequence *target, uint64_t database_letters,
                                            uint64_t database_sequences)
{
    if (!scoring || !scoring->values.has_statistics)
        return (adiag_statistics){NAN, NAN};
    const aligned_pair aligned = {scoring, alignment, query, target};
    const search_size size =
        search_size_of(whole_side(&aligned, true).length, whole_side(&aligned, false).length,
                       counted_letters(scoring, database_letters), database_sequences);
    const statistics *chance = &scoring->statistics;
    const double raw = round(alignment->score * scoring->scale);
    const double corrected = corrected_score(&aligned);
    return (adiag_statistics){expected_hits(chance, raw, corrected, &size),
                              bit_score(chance, corrected)};
}

adiag_statistics adiag_pair_statistics(const adiag_scoring *scoring, double score,
                                       const adiag_sequence *query, const adiag_sequence *target,
                                       uint64_t database_letters, uint64_t database_sequences)
{
    if (scoring && scoring->values.genetic_code)
        return (adiag_statistics){NAN, NAN};
    return adiag_alignment_statistics(scoring, &(adiag_alignment){.score = score}, query, target,
                                      database_letters, database_sequences);
}
