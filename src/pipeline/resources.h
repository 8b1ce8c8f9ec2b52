/* What the command line lends to the pipeline for one run. */
#ifndef PIPELINE_RESOURCES_H
#define PIPELINE_RESOURCES_H

#include "io/output.h"

typedef struct run_resources {
    adiag_context *context;
    output *out;
    int threads;
    size_t max_memory; /* 0: no budget was given */
    bool gpu_required;
    void (*warn)(void *user, const char *message); /* NULL if nobody listens */
    double repeated_cells, repeated_pruned_cells;  /* computed again, so not counted as work done */
} run_resources;

#endif
