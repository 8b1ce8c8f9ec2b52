/* From a caller's options to the integer scheme that engines compute. */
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

/* NULL past the last. */
const char *preset_name(size_t index);

#endif
