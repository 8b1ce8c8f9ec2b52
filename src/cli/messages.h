/* What the program says on standard error. Each message is one line with no control codes, and may
 * come from any thread. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include <antidiag/antidiag.h>

#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

enum { EXIT_USAGE = 2 };

typedef enum verbosity { QUIET = -1, NORMAL, VERBOSE } verbosity;

void set_verbosity(verbosity level);

/* Silent under --quiet. */
void warning(const char *format, ...) PRINTF_LIKE;
/* The same, as a reader's callback. */
void warning_callback(void *user, const char *message);
/* A "name: value" line, under --verbose only. */
void detail(const char *format, ...) PRINTF_LIKE;

/* Ends the program over a wrong command line; for use before anything is open. */
_Noreturn void usage_error(const char *format, ...) PRINTF_LIKE;
/* The same, if the status is a failure. */
void end_on_mistake(adiag_status status, const adiag_error *error);
/* Prints the error, if the status is one, and returns the exit status that goes with it. */
int print_failure(adiag_status status, const adiag_error *error);

#endif
