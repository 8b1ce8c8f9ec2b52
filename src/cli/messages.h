/* What the program says on standard error. Each message is one line with no control codes, and may
 * come from any thread. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include <antidiag/antidiag.h>
#include <stdlib.h>

enum { EXIT_USAGE = 2 };

typedef enum verbosity { QUIET = -1, NORMAL, VERBOSE } verbosity;

void set_verbosity(verbosity level);
/* Prints a line, unless the run is quieter than `level`. */
void say(verbosity level, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define warning(...) say(NORMAL, "antidiag: warning: " __VA_ARGS__)
/* The same, as a reader's callback. */
void warning_callback(void *user, const char *message);
/* A "name: value" line. */
#define detail(...) say(VERBOSE, __VA_ARGS__)

/* Ends the program over a wrong command line; for use before anything is open. */
#define usage_error(...) (say(QUIET, "antidiag: " __VA_ARGS__), exit(EXIT_USAGE))
/* The same, if the status is a failure. */
void end_on_mistake(adiag_status status, const adiag_error *error);
/* Prints the error, if the status is one, and returns the exit status that goes with it. */
int print_failure(adiag_status status, const adiag_error *error);

#endif
