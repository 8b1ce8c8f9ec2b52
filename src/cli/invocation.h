/* What every command runs in: a context, an output and a progress bar, ended in one place.
 *
 *     job work = {0};
 *     adiag_status status = job_start(&work, &common, paths, path_count, &error);
 *     if (status == ADIAG_OK)
 *         status = compute(work.context, work.out.file, &error);
 *     return job_finish(&work, status, &error);
 */
#ifndef CLI_INVOCATION_H
#define CLI_INVOCATION_H

#include "cli/common_options.h"
#include "io/output.h"

typedef struct invocation {
    const common_options *options;
    adiag_context *context;
    int threads;
    output out;
    bool binary;                                  /* set by job_write_binary */
    double repeated_cells, repeated_pruned_cells; /* computed again, which earns nothing */
} invocation;

/* The output is options->output, which may be none of the input paths. */
adiag_status invocation_start(invocation *self, const common_options *options,
                              const char *const *inputs, size_t input_count, adiag_error *error);
/* Says that the output will be no text, which a terminal must not get. `what` is its kind. */
adiag_status expect_binary_output(invocation *self, const char *what, adiag_error *error);
/* Keeps the output only if all went well, prints any error or the --verbose figures, frees
 * everything and returns the exit status. */
int invocation_finish(invocation *self, adiag_status status, adiag_error *error);

/* A further context, for a command that needs more than the job's own. */
adiag_status create_context(const common_options *options, adiag_device device,
                            adiag_context **context, adiag_error *error);

#endif
