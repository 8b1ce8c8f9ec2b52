/* The first letters of an input, from which the library guesses its alphabet. */
#ifndef IO_SEQUENCES_SAMPLE_H
#define IO_SEQUENCES_SAMPLE_H

#include "io/sequences/parser.h"

typedef struct input_sample {
    adiag_sample view; /* of no letters, if the format declares the alphabet */
    adiag_sequence all;
    char letters[ADIAG_SAMPLE_LETTERS]; /* as they are written, never masked */
} input_sample;

/* Looks ahead of a parser that is at its first record, and uses nothing up. */
adiag_status sample_take(input_sample *self, parser *from, adiag_error *error);

#endif
