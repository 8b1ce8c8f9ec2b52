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
    /* With neither of these, every query meets every target. */
    bool paired;     /* query i meets target i */
    bool all_vs_all; /* the targets are a copy of the queries, and each meets those after it */
} input;

/* Fields: queries and targets (paths), paired, all_vs_all, protein. */
void input_load(input *self, const command *request);
/* Fields: queries and targets (counts), query_length, target_length, spread, divergence,
 * longest_gap, unknown, reversed, paired, all_vs_all, protein. */
void input_generate(input *self, const command *request);
/* Keeps the first share of the pairs. Of a single pair it keeps that share of the target's letters,
 * and if it is `paired`, of the query's too. */
void input_cut(input *self, double share);
/* Keeps only the first query of this length. */
void input_pick_query(input *self, size_t length);
/* Writes FASTA. Fields: queries and targets (paths). */
void input_write(const input *self, const command *request);
/* Empties the input, and takes the fields paired, all_vs_all and protein. */
void input_reset(input *self, const command *request);
void input_free(input *self);

size_t input_pair_count(const input *self);
/* Not for all against all, which no peer is given. */
adiag_pair input_pair(const input *self, size_t index);
double input_cells(const input *self);

#endif
