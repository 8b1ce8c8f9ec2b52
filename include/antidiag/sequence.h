/* Sequences, and the two alphabets that they are written in. */
#ifndef ANTIDIAG_SEQUENCE_H
#define ANTIDIAG_SEQUENCE_H

#include <antidiag/base.h>

/* Letters in either case; no terminator is needed. */
typedef struct adiag_sequence {
    const char *letters;
    size_t length;
} adiag_sequence;

typedef enum adiag_alphabet {
    ADIAG_ALPHABET_AUTO, /* the matrix decides; an error without one */
    ADIAG_ALPHABET_DNA,
    ADIAG_ALPHABET_PROTEIN,
    /* The queries' and the targets'. The DNA is translated, and the scores are those of protein. */
    ADIAG_ALPHABET_DNA_PROTEIN,
    ADIAG_ALPHABET_PROTEIN_DNA
} adiag_alphabet;

enum { ADIAG_SAMPLE_LETTERS = 100000 };

/* One input, of which the first ADIAG_SAMPLE_LETTERS letters are looked at. */
typedef struct adiag_sample {
    const char *name; /* for messages */
    const adiag_sequence *sequences;
    size_t count;
    adiag_alphabet known; /* AUTO, unless the input's format allows only one */
} adiag_sample;

/* Tells DNA from protein, for two inputs together; they may be the same. They get different
 * alphabets only if both are clear. `doubtful`, which may be NULL, is set when the letters could
 * well be of the other alphabet, and the user should be told of the guess. */
ADIAG_CHECKED adiag_status adiag_guess_alphabet(const adiag_sample *query,
                                                const adiag_sample *target, adiag_alphabet *guess,
                                                bool *doubtful, adiag_error *error);

/* Whether it has an IUPAC code for two or three bases, as a degenerate primer does. */
ADIAG_API bool adiag_has_ambiguity_codes(const adiag_sequence *dna);

/* Writes `length` letters and no terminator, keeping their case. A byte that is no DNA letter stays
 * as it is. `out` may be `letters`, but may not overlap it otherwise. */
ADIAG_API void adiag_reverse_complement(const char *letters, size_t length, char *out);

#endif
