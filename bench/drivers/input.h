/* The sequences that a driver holds between commands. */
#ifndef DRIVERS_INPUT_H
#define DRIVERS_INPUT_H

#include "command.h"
#include "io/sequences/source.h"

typedef struct sequence_list {
    adiag_sequence *sequences;
    size_t count;
    sequence_block block; /* holds the letters of a file */
    char *letters;        /* holds generated letters */
} sequence_list;

/* Starts as {0}. */
typedef struct input {
    sequence_list queries, targets;
    adiag_alphabet alphabet;
    bool paired; /* query i meets target i; otherwise every query meets every target */
} input;

/* Fields: queries and targets (paths), paired, protein. */
void input_load(input *self, const command *request);
/* Fields: queries and targets (counts), query_length, target_length, spread, divergence, unknown,
 * reversed, seed, paired, protein. */
void input_generate(input *self, const command *request);
/* Keeps the first share of the pairs, or of the target's letters if there is one pair. */
void input_cut(input *self, double share);
/* Writes FASTA. Fields: queries and targets (paths). */
void input_write(const input *self, const command *request);
/* Empties the input, and takes the fields paired and protein. */
void input_reset(input *self, const command *request);
void input_free(input *self);

size_t input_pair_count(const input *self);
adiag_pair input_pair(const input *self, size_t index);
double input_cells(const input *self);

/* The letters may be complemented in place. */
void reverse_complement(const adiag_sequence *from, char *to);

#endif
