/* The two inputs of a command, and the scoring that suits their alphabet. */
#ifndef PIPELINE_INPUTS_H
#define PIPELINE_INPUTS_H

#include "cli/pair_options.h"
#include "io/sequences/source.h"

/* Starts as {0}; close it whether or not it opened. */
typedef struct inputs {
    sequence_source *sources[2]; /* QUERY and TARGET; NULL where there is no such argument */
    adiag_scoring *scoring;
} inputs;

/* With no arguments it makes only the scoring: for protein, unless the options say otherwise. */
adiag_status inputs_open(inputs *self, const pair_options *options, int threads,
                         bool rewindable_target, adiag_error *error);
/* Reads the one record of each input; more is an error. The caller frees the blocks. */
adiag_status inputs_read_pair(inputs *self, sequence_block pair[2], adiag_error *error);
void inputs_close(inputs *self);

#endif
