/* The entry points that tell the library's version, and the CPU paths and GPUs that it can use. */
#include "api/arguments.h"
#include "cpu/cpu.h"
#include "device/device.h"

#include <stdio.h>

const char *adiag_version(void)
{
    return ANTIDIAG_VERSION;
}

const char *adiag_simd_name(size_t index)
{
    return cpu_simd_name(index);
}

adiag_status adiag_gpu_count(int *count, adiag_error *error)
{
    TRY(require(count, "the place for the count", error));
    *count = 0;
    return device_count(count, error);
}

adiag_status adiag_gpu_describe(int index, adiag_gpu *gpu, adiag_error *error)
{
    TRY(require(gpu, "the place for the description", error));
    device_facts facts;
    TRY(device_describe(index, &facts, error));
    *gpu = (adiag_gpu){.size = sizeof *gpu,
                       .major = facts.major,
                       .minor = facts.minor,
                       .multiprocessors = facts.multiprocessors,
                       .memory = facts.memory};
    (void)snprintf(gpu->name, sizeof gpu->name, "%s", facts.name);
    return ADIAG_OK;
}
