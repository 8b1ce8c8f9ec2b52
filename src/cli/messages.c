#include "cli/messages.h"

#include "base/printable.h"
#include "pipeline/progress.h"

#include <stdarg.h>
#include <stdio.h>

static verbosity chosen = NORMAL;

void set_verbosity(verbosity level)
{
    chosen = level;
}

void say(verbosity level, const char *format, ...)
{
    if (chosen < level)
        return;
    char message[2 * sizeof(adiag_error)], line[sizeof message * ESCAPE_GROWTH];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof(message), format, values);
    va_end(values);
    *put_printable(line, message) = '\0';
    progress_pause();
    fprintf(stderr, "%s\n", line);
    progress_resume();
}

void warning_callback(void *user, const char *message)
{
    (void)user;
    warning("%s", message);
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
    say(QUIET, "antidiag: %s", error->message);
    return status == ADIAG_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILURE;
}
