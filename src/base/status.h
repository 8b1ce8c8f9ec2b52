/* Reporting a failure and passing it up. */
#ifndef BASE_STATUS_H
#define BASE_STATUS_H

#include <antidiag/antidiag.h>

/* Writes the message, unless error is NULL. */
void explain(adiag_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* return FAIL(error, ADIAG_ERROR_INPUT, "line %d: ...", line); */
#define FAIL(error, status, ...) (explain(error, __VA_ARGS__), (adiag_status)(status))

#define OUT_OF_MEMORY(error) FAIL(error, ADIAG_ERROR_MEMORY, "out of memory")

/* Returns a failure to the caller. */
#define TRY(call)                          \
    do {                                   \
        const adiag_status tried = (call); \
        if (tried != ADIAG_OK)             \
            return tried;                  \
    } while (0)

#endif
