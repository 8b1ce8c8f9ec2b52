#include "cli/messages.h"

#include "base/printable.h"
#include "pipeline/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static verbosity chosen = NORMAL;

void set_verbosity(verbosity level)
{
    chosen = level;
}

enum { MESSAGE_BYTES = 1024 };
_Static_assert(sizeof(adiag_error) <= MESSAGE_BYTES, "an error must fit in a line");

static void print_line(const char *prefix, const char *message)
{
    char line[MESSAGE_BYTES * ESCAPE_GROWTH];
    *put_printable(line, message) = '\0';
    progress_pause();
    fprintf(stderr, "%s%s\n", prefix, line);
    progress_resume();
}

__attribute__((format(printf, 2, 0))) static void say(const char *prefix, const char *format,
                                                      va_list values)
{
    char message[MESSAGE_BYTES];
    vsnprintf(message, sizeof(message), format, values);
    print_line(prefix, message);
}

void warning(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (chosen != QUIET)
        say("antidiag: warning: ", format, values);
    va_end(values);
}

void warning_callback(void *user, const char *message)
{
    (void)user;
    warning("%s", message);
}

void detail(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (chosen == VERBOSE)
        say("", format, values);
    va_end(values);
}

void usage_error(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say("antidiag: ", format, values);
    va_end(values);
    exit(EXIT_USAGE);
}

void end_on_mistake(adiag_status status, const adiag_error *error)
{
    if (status != ADIAG_OK)
        usage_error("%s", error->message);
}

int print_failure(adiag_status status, const adiag_error *error)
{
    if (status == ADIAG_OK)
        return EXIT_SUCCESS;
    print_line("antidiag: ", error->message);
    return status == ADIAG_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILURE;
}
