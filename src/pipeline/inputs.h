/* The two inputs of a command, and the scoring that suits their alphabet. */
#ifndef PIPELINE_INPUTS_H
#define PIPELINE_INPUTS_H

#include "io/output.h"
#include "io/sequences/source.h"

enum { QUERY, TARGET };
enum { PAIR_PATHS = 3 }; /* the queries, the targets and a matrix */

/* What the command line lends to the pipeline for one run. */
typedef struct run_resources {
    adiag_context *context;
    output *out;
    int threads;
    size_t max_memory; /* 0: no budget was given */
    bool gpu_required;
    void (*warn)(void *user, const char *message); /* NULL if nobody listens */
    double repeated_cells, repeated_pruned_cells;  /* computed again, so not counted as work done */
} run_resources;

typedef struct input_settings {
    adiag_request request;
    bool matrix_is_file;
    bool literal; /* the arguments are letters, not paths */
    bool mask_lowercase, keep_descriptions;
    bool keep_sam_fields; /* of the queries */
    const char *regions[2];
    const char *arguments[2];      /* NULL where missing */
    const char *paths[PAIR_PATHS]; /* the files that will be read, which no output may replace */
} input_settings;

/* Starts as {0}; close it whether or not it opened. */
typedef struct inputs {
    sequence_source *sources[2]; /* QUERY and TARGET; NULL where there is no such argument */
    adiag_scoring *scoring;
} inputs;

/* With no arguments it makes only the scoring: for protein, unless the options say otherwise. */
adiag_status inputs_open(inputs *self, const input_settings *settings,
                         const run_resources *resources, bool rewindable_target,
                         adiag_error *error);
void inputs_close(inputs *self);

#endif
