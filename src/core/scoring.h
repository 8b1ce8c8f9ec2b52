/* Presets, and the way from a caller's options to the integer scheme that engines compute: choose
 * the mode, the score table and the gaps, then scale them all to whole numbers. */
#ifndef CORE_SCORING_H
#define CORE_SCORING_H

#include "core/alphabet.h"
#include "core/statistics.h"

struct adiag_scoring {
    scoring_scheme scheme;
    scoring_scheme mirror; /* mirror_of(scheme) */
    int32_t scale;         /* the scheme's scores are the caller's times this */
    alphabet alphabet;
    statistics statistics;
    adiag_scoring_values values;
    char matrix_name[256];
};

adiag_status scoring_init(adiag_scoring *self, const adiag_scoring_options *options,
                          adiag_error *error);

static inline double unscaled(const adiag_scoring *self, int32_t score)
{
    return (double)score / self->scale;
}

/* NaN for a scoring without statistics. */
static inline double scoring_evalue(const adiag_scoring *self, double score, search_size size)
{
    if (!self->values.has_statistics)
        return NAN;
    return expected_hits(&self->statistics, round(score * self->scale), &size);
}

/* NULL past the last. */
const char *preset_name(size_t index);

#endif
