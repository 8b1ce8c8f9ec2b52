/* The two inputs of a command, and the scoring that suits their alphabet. */
#ifndef PIPELINE_INPUTS_H
#define PIPELINE_INPUTS_H

#include "io/sequences/source.h"
#include "pipeline/invocation.h"

enum { QUERY, TARGET, MATRIX, PAIR_PATHS };

/* The command line gives the fields above the blank line. */
typedef struct inputs {
    adiag_request request;
    bool literal; /* the arguments are letters, not paths */
    bool mask_lowercase, keep_descriptions;
    bool keep_sam_fields; /* of the queries */
    const char *regions[2];
    const char *arguments[2];      /* NULL where missing */
    const char *paths[PAIR_PATHS]; /* the files that will be read, which no output may replace */

    sequence_source *sources[2]; /* NULL where there is no such argument */
    adiag_scoring *scoring;
} inputs;

/* With no arguments it makes only the scoring: for protein, unless the options say otherwise. */
void inputs_open(inputs *self, const invocation *run, bool rewindable_target);
void inputs_close(inputs *self);

#endif
