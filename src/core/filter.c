#include "core/filter.h"

bool filter_passes(const adiag_scoring *scoring, const adiag_filter *filter,
                   const adiag_alignment *alignment, const adiag_sequence *query,
                   const adiag_sequence *target)
{
    if (alignment->score < filter->min_score)
        return false;
    const bool alone = filter->database_sequences == 0;
    return isnan(filter->max_evalue) ||
           scoring_evalue(scoring, alignment->score,
                          (search_size){(double)query->length, (double)target->length,
                                        (double)(alone ? target->length : filter->database_letters),
                                        alone ? 1 : (double)filter->database_sequences}) <=
               filter->max_evalue;
}
