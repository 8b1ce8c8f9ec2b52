/* Presets, and the way from a caller's options to the integer scheme that engines compute: choose
 * the mode, the score table and the gaps, then scale them all to whole numbers. */
#ifndef CORE_SCORING_H
#define CORE_SCORING_H

#include "core/alphabet.h"
#include "core/masks.h"
#include "core/statistics.h"

struct adiag_scoring {
    scoring_scheme scheme;
    scoring_scheme mirror; /* mirror_of(scheme) */
    int32_t scale;         /* the scheme's scores are the caller's times this */
    alphabet alphabet;
    mask_scheme masks;
    statistics statistics;
    double lambda; /* ungapped_lambda */
    bool corrects_composition;
    bool keeps_strand; /* by default a pair is never turned */
    adiag_scoring_values values;
    char matrix_name[256], description[512];
    char amino_acids[2][CODONS]; /* where DNA is translated: forward, and in reverse */
};

adiag_status scoring_init(adiag_scoring *self, const adiag_scoring_options *options,
                          adiag_error *error);

/* For the scheme's scores and the usual frequencies; 0 if there is no root. */
double ungapped_lambda(const adiag_scoring *scoring);

static inline double unscaled(const adiag_scoring *self, int32_t score)
{
    return (double)score / self->scale;
}

/* The other way, for a score that the scheme gave. */
static inline int32_t scaled(const adiag_scoring *self, double score)
{
    return (int32_t)lround(score * self->scale);
}

/* As in tblastn, a database of DNA counts for E-values as one frame of it. */
static inline uint64_t counted_letters(const adiag_scoring *self, uint64_t database_letters)
{
    return database_letters / (self->values.sides == ADIAG_ALPHABET_PROTEIN_DNA ? 3 : 1);
}

/* From ADIAG_MODE_LOCAL on, and by the bits of the flags. */
extern const char *const mode_names[4], *const free_end_names[4];

/* ---- When ADIAG_STRAND_AUTO turns a pair to its reverse strand ---- */

enum { NEVER_TURNED = INT32_MAX };

/* The least reverse score that is taken instead of this forward one, with which it rises. */
int32_t turning_score(const adiag_scoring *scoring, size_t m, size_t n, int64_t forward);

/* A large pair that is nearly perfect in reverse is turned if it scores no more than this forward,
 * which seeds can show without a fill. */
int64_t weak_forward_score(const adiag_scoring *scoring, size_t m, size_t n);

#endif
