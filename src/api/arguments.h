/* Checks of the arguments of every entry point. */
#ifndef API_ARGUMENTS_H
#define API_ARGUMENTS_H

#include "base/status.h"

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
