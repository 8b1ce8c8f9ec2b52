/* One run of a command: the options that all commands have, the context and the output that are
 * made of them, what it says on standard error, and its end.
 *
 * Every failure ends the program, so the commands and the pipeline pass none up. */
#ifndef PIPELINE_INVOCATION_H
#define PIPELINE_INVOCATION_H

#include "base/words.h"
#include "io/output.h"
#include "pipeline/progress.h"

#include <pthread.h>

/* The command fills in the fields above the blank line and zeroes the rest. */
typedef struct invocation {
    device_choice device;
    int threads;       /* 0 is the default, until the start has counted them */
    size_t max_memory; /* 0: no budget was given */
    bool verbose, quiet, no_pruning;
    const char *output;
    const char *format; /* what is written, which the output's name may not belie; may be NULL */
    bool compressed;

    adiag_context *context;
    output out;
    double repeated_cells, repeated_pruned_cells; /* computed again, so not counted as work done */
    pthread_t owner, writer;
    bool writing; /* on that second thread */
} invocation;

/* The output may be none of the input `paths`. */
void invocation_start(invocation *self, const char *const *paths, size_t path_count);
/* Says that the output will be no text, which a terminal must not get. `what` is its kind. */
void expect_binary_output(const invocation *self, const char *what);
/* A further context, for a command that needs more than its own. */
adiag_status create_context(const invocation *self, adiag_device device, adiag_context **context,
                            adiag_error *error);
/* Waits until all that was given to the writer's thread is out. */
void await_writer(invocation *self);
/* Keeps the output, and prints the figures of --verbose. */
void invocation_finish(invocation *self);

/* ---- Messages. Each is one line with no control codes, and may come from any thread. ---- */

typedef enum verbosity { QUIET, NORMAL, VERBOSE } verbosity;

/* Prints a line, unless the run is quieter than `level`. */
void say(verbosity level, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define warning(...) say(NORMAL, "antidiag: warning: " __VA_ARGS__)
/* The same, as a reader's callback. */
void warning_callback(void *user, const char *message);
/* A "name: value" line. */
#define detail(...) say(VERBOSE, __VA_ARGS__)

enum { EXIT_USAGE = 2 };

/* Ends the program with the message, and leaves no output file. Rows that the writer was given are
 * still written, so a failure of theirs comes first. */
void quit(adiag_status status, const char *format, ...)
    __attribute__((noreturn, format(printf, 2, 3)));
#define usage_error(...) quit(ADIAG_ERROR_ARGUMENT, __VA_ARGS__)

/* OR_QUIT(adiag_context_wait(context, &error)); */
#define OR_QUIT(call)                           \
    do {                                        \
        adiag_error error;                      \
        const adiag_status outcome = (call);    \
        if (outcome != ADIAG_OK)                \
            quit(outcome, "%s", error.message); \
    } while (0)

#endif
