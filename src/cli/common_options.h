/* The options of every command. */
#ifndef CLI_COMMON_OPTIONS_H
#define CLI_COMMON_OPTIONS_H

#include <antidiag/antidiag.h>
#include <argp.h>

enum { MAX_GPUS = 64 };

/* Starts as {0}. */
typedef struct common_options {
    adiag_device device;
    int gpus[MAX_GPUS];
    size_t gpu_count;
    int threads;
    size_t max_memory;
    const char *output;
    bool verbose, quiet, no_pruning;
} common_options;

/* An argp child whose input is a common_options. */
extern const struct argp common_argp;

#endif
