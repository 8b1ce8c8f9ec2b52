/* The options of every command. */
#ifndef CLI_COMMON_OPTIONS_H
#define CLI_COMMON_OPTIONS_H

#include "cli/command_line.h"

#include <antidiag/antidiag.h>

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

/* Adds these options to the command's own, and reads the command line. */
void parse_command(syntax *words, common_options *self, int argc, char **argv);

#endif
