/* Finds a build of the shortcuts' kernels by its name. */
#include "shortcuts/kernels.h"

#include <string.h>

const shortcut_kernels *shortcut_kernels_for(const char *simd)
{
#if defined(__x86_64__)
    const shortcut_kernels *const sets[] = {&shortcuts_avx512, &shortcuts_avx2, &shortcuts_sse41,
                                            NULL};
#elif defined(__aarch64__)
    const shortcut_kernels *const sets[] = {&shortcuts_neon, NULL};
#else
    const shortcut_kernels *const sets[] = {NULL};
#endif
    const shortcut_kernels *const *set = sets;
    while (*set && strcmp((*set)->name, simd) != 0)
        set++;
    return *set;
}
