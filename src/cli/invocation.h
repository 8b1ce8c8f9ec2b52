/* What every command has: the common options, and from them a context, an output and a progress
 * bar, ended in one place.
 *
 *     invocation work = {0};
 *     adiag_status status = invocation_start(&work, &common, paths, path_count, &error);
 *     if (status == ADIAG_OK)
 *         status = compute(work.run.context, work.out.file, &error);
 *     return invocation_finish(&work, status, &error);
 */
#ifndef CLI_INVOCATION_H
#define CLI_INVOCATION_H

#include "cli/command_line.h"
#include "pipeline/inputs.h"

/* Takes its own arguments, with "antidiag NAME" first, and returns the exit status. */
typedef int subcommand(int argc, char **argv);
subcommand run_align, run_search, run_matrix, run_minmax, run_sobel, run_pi, run_info;

/* Starts as {0}. */
typedef struct common_options {
    device_choice device;
    int threads;
    size_t max_memory;
    const char *output;
    bool verbose, quiet, no_pruning;
} common_options;

/* Adds these options to the command's own, and reads the command line. */
void parse_command(syntax *words, common_options *self, int argc, char **argv);
/* The same for a command that compares sequences, with the options for those. It sets up `self`. */
void parse_pair_command(syntax *words, input_settings *self, common_options *common, int argc,
                        char **argv);
/* The library's options on one topic. */
void add_topic(syntax *words, adiag_topic topic, input_settings *self);

typedef struct invocation {
    const common_options *options;
    run_resources run;
    output out;
    /* What is written, which the file's name may not belie. Set before the start. */
    const char *format; /* may be NULL */
    bool compressed;
} invocation;

/* The output is options->output, which may be none of the input `paths`. */
adiag_status invocation_start(invocation *self, const common_options *options,
                              const char *const *paths, size_t path_count, adiag_error *error);
/* inputs_open, and the scoring's line under --verbose. */
adiag_status open_inputs(invocation *self, inputs *files, const input_settings *settings,
                         bool rewindable_target, adiag_error *error);
/* Says that the output will be no text, which a terminal must not get. `what` is its kind. */
adiag_status expect_binary_output(invocation *self, const char *what, adiag_error *error);
/* Keeps the output only if all went well, prints any error or the --verbose figures, frees
 * everything and returns the exit status. */
int invocation_finish(invocation *self, adiag_status status, adiag_error *error);

/* A further context, for a command that needs more than its own. */
adiag_status create_context(const common_options *options, adiag_device device,
                            adiag_context **context, adiag_error *error);

#endif
