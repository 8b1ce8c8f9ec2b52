/* The first letters of an input, from which the library guesses its alphabet. */
#ifndef IO_SEQUENCES_SAMPLE_H
#define IO_SEQUENCES_SAMPLE_H

#include "io/sequences/parser.h"

typedef struct input_sample {
    const char *name;
    adiag_alphabet declared; /* if the format says, there are no letters */
    size_t length;
    char letters[ADIAG_SAMPLE_LETTERS]; /* as they are written, never masked */
} input_sample;

/* Looks ahead of a parser that is at its first record, and uses nothing up. */
adiag_status sample_take(input_sample *self, parser *from, adiag_error *error);

/* The alphabet of two inputs, which may be the same. */
adiag_status sample_judge(const input_sample *query, const input_sample *target,
                          adiag_alphabet *alphabet, bool *doubtful, adiag_error *error);

#endif
