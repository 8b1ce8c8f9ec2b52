/* Scorings: the mode, the substitution scores and the gap costs, and their statistics. */
#ifndef ANTIDIAG_SCORING_H
#define ANTIDIAG_SCORING_H

#include <antidiag/sequence.h>

typedef struct adiag_scoring adiag_scoring;

typedef enum adiag_mode {
    ADIAG_MODE_DEFAULT, /* the preset's; global if free_ends is set */
    ADIAG_MODE_LOCAL,
    ADIAG_MODE_GLOBAL,
    ADIAG_MODE_GLOCAL,
    ADIAG_MODE_SEMI_GLOBAL
} adiag_mode;

enum {
    ADIAG_FREE_QUERY_START = 1,
    ADIAG_FREE_QUERY_END = 2,
    ADIAG_FREE_TARGET_START = 4,
    ADIAG_FREE_TARGET_END = 8
};

/* The side on which an ambiguity code of DNA scores as the best of the bases that it stands for,
 * and against one of them is a match; N matches any letter. */
typedef enum adiag_wildcards {
    ADIAG_WILDCARDS_NONE,
    ADIAG_WILDCARDS_QUERY,
    ADIAG_WILDCARDS_TARGET,
    ADIAG_WILDCARDS_BOTH,
    ADIAG_WILDCARDS_AUTO /* the query, unless the alphabet is protein */
} adiag_wildcards;

/* Whether statistics allow for a clearly biased composition. */
typedef enum adiag_composition { ADIAG_COMPOSITION_AUTO, ADIAG_COMPOSITION_OFF } adiag_composition;

/* What the matches of an identity are counted against. */
typedef enum adiag_identity_of {
    ADIAG_IDENTITY_OF_ALIGNMENT, /* its columns */
    ADIAG_IDENTITY_OF_WHOLE,     /* those and every unaligned letter, as EMBOSS needle */
    ADIAG_IDENTITY_OF_SHORTER,   /* the shorter sequence's letters, as CD-HIT */
    ADIAG_IDENTITY_OF_DEFAULT    /* in a filter: the scoring's */
} adiag_identity_of;

/* The preset gives every value that is left NULL, DEFAULT or ADIAG_UNSET. Numbers go up to 10,000
 * with two decimals, and a penalty's sign is ignored. A gap of k letters costs
 * gap_open + k * gap_extend. */
typedef struct adiag_scoring_options {
    size_t size;
    adiag_alphabet alphabet;
    adiag_mode mode;
    unsigned free_ends;      /* ADIAG_FREE_ flags, for the global mode */
    const char *preset;      /* NULL: "blast", but an NCBI matrix brings blastp's gaps for it */
    const char *matrix;      /* a built-in matrix, or the name to call matrix_text by */
    const char *matrix_text; /* a matrix in NCBI format */
    double match, mismatch;
    double gap_open, gap_extend;
    adiag_wildcards wildcards; /* these imply DNA */
    adiag_composition composition;
    unsigned genetic_code; /* NCBI's number, for DNA against protein */
} adiag_scoring_options;
#define ADIAG_SCORING_OPTIONS_INIT                                                             \
    {                                                                                          \
        sizeof(adiag_scoring_options), ADIAG_ALPHABET_AUTO, ADIAG_MODE_DEFAULT, 0, NULL, NULL, \
            NULL, ADIAG_UNSET, ADIAG_UNSET, ADIAG_UNSET, ADIAG_UNSET, ADIAG_WILDCARDS_NONE,    \
            ADIAG_COMPOSITION_AUTO, 1                                                          \
    }

/* The values in force. Penalties are positive. */
typedef struct adiag_scoring_values {
    adiag_alphabet alphabet;
    adiag_mode mode;
    unsigned free_ends;
    const char *matrix; /* NULL under match and mismatch */
    double match, mismatch;
    double gap_open, gap_extend;
    const char *letters; /* the alphabet, in the order of the score table */
    bool has_statistics; /* E-values and bit scores exist */
    adiag_wildcards wildcards;
    adiag_identity_of identity_of; /* as the tool that the preset is named for reports it */
    const char *description;       /* all of this in one line */
    adiag_alphabet sides;          /* `alphabet`, or one of those for DNA against protein */
    unsigned genetic_code;         /* 0 unless DNA is translated */
} adiag_scoring_values;

ADIAG_CHECKED adiag_status adiag_scoring_create(const adiag_scoring_options *options,
                                                adiag_scoring **scoring, adiag_error *error);
/* Valid until the scoring is freed. */
ADIAG_API const adiag_scoring_values *adiag_scoring_describe(const adiag_scoring *scoring);
/* NaN for a letter outside the alphabet. */
ADIAG_API double adiag_scoring_substitution(const adiag_scoring *scoring, char query, char target);
ADIAG_API void adiag_scoring_free(adiag_scoring *scoring);

typedef struct adiag_statistics {
    double evalue, bit_score;
} adiag_statistics;

/* adiag_alignment_statistics for a bare score, which has no aligned stretches. NaN where DNA is
 * translated. */
ADIAG_API adiag_statistics adiag_pair_statistics(const adiag_scoring *scoring, double score,
                                                 const adiag_sequence *query,
                                                 const adiag_sequence *target,
                                                 uint64_t database_letters,
                                                 uint64_t database_sequences);

/* The built-in names; NULL past the last. */
ADIAG_API const char *adiag_preset_name(size_t index);
ADIAG_API const char *adiag_matrix_name(size_t index);

#endif
