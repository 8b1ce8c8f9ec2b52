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

/* ---- Checks of the arguments of a public function ---- */

static inline adiag_status require(const void *argument, const char *name, adiag_error *error)
{
    return argument ? ADIAG_OK : FAIL(error, ADIAG_ERROR_ARGUMENT, "%s is NULL", name);
}

/* A struct that is merely zeroed has limits of 0 where none was meant. NULL passes. */
static inline adiag_status require_size(const void *given, size_t size, const char *type,
                                        adiag_error *error)
{
    if (given && *(const size_t *)given != size)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "start an %s from its _INIT macro", type);
    return ADIAG_OK;
}
#define REQUIRE_INIT(given, type, error) require_size(given, sizeof(type), #type, error)

#endif
