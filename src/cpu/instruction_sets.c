/* Which builds of the kernels this processor can run. */
#include "cpu/kernels.h"

#include <string.h>

/* Best first; NULL past the last. */
static const instruction_set *instruction_set_at(size_t index)
{
#if defined(__x86_64__)
    const instruction_set *const sets[] = {__builtin_cpu_is("intel") ? &kernels_avx512_intel
                                                                     : &kernels_avx512,
                                           &kernels_avx2, &kernels_sse41};
    const bool runs[] = {__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"),
                         __builtin_cpu_supports("avx2"), __builtin_cpu_supports("sse4.1")};
    for (size_t set = 0; set < COUNT_OF(sets); set++)
        if (runs[set] && index-- == 0)
            return sets[set];
#elif defined(__aarch64__)
    if (index == 0)
        return &kernels_neon;
#endif
    (void)index;
    return NULL;
}

const char *adiag_simd_name(size_t index)
{
    const instruction_set *set = instruction_set_at(index);
    if (set)
        return set->name;
    return index == 0 || instruction_set_at(index - 1) ? "scalar" : NULL;
}

const instruction_set *instruction_set_named(const char *simd)
{
    const instruction_set *set = NULL;
    for (size_t index = 0; (set = instruction_set_at(index)) && strcmp(set->name, simd) != 0;)
        index++;
    return set;
}
