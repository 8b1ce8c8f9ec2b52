#include "api/arguments.h"

#include "base/numbers.h"
#include "base/status.h"

#include <string.h>

enum { LARGEST_PLAUSIBLE = 4096 };

adiag_status adopt_options(void *defaults, const void *given, const char *type, adiag_error *error)
{
    if (!given)
        return ADIAG_OK;
    const size_t known = *(const size_t *)defaults;
    const size_t size = *(const size_t *)given;
    if (size == 0 || size % sizeof size || size > LARGEST_PLAUSIBLE)
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "%s has a size of %zu: start it from its _INIT macro", type, size);
    for (size_t byte = known; byte < size; byte++)
        if (((const char *)given)[byte])
            return FAIL(error, ADIAG_ERROR_ARGUMENT,
                        "%s sets a field that this version of the library does not have", type);
    memcpy((char *)defaults + sizeof size, (const char *)given + sizeof size,
           MIN(size, known) - sizeof size);
    return ADIAG_OK;
}
