/* Taking arguments from a caller, who may be built against any release. */
#ifndef API_ARGUMENTS_H
#define API_ARGUMENTS_H

#include "base/status.h"

static inline adiag_status require(const void *argument, const char *name, adiag_error *error)
{
    return argument ? ADIAG_OK : FAIL(error, ADIAG_ERROR_ARGUMENT, "%s is NULL", name);
}

/* Copies `given` over `defaults`, which starts from its _INIT macro; NULL changes nothing. Fields
 * that an older caller lacks keep their defaults, and those of a newer caller must be zero. So a
 * new field defaults to zero, starts past the struct's old size, padding included, and leaves no
 * padding of its own, which an initialiser need not clear. */
adiag_status adopt_options(void *defaults, const void *given, const char *type, adiag_error *error);

#endif
