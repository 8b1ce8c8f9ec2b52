/* The entry points that tell the library's version, and the CPU paths and GPUs that it can use. */
#include "api/arguments.h"
#include "base/numbers.h"
#include "cpu/cpu.h"
#include "device/device.h"

#include <stdio.h>
#include <string.h>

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
    if (gpu->size < sizeof gpu->size)
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "adiag_gpu has no size: start it from its _INIT macro");
    device_facts facts;
    TRY(device_describe(index, &facts, error));
    adiag_gpu described = {.size = gpu->size,
                           .major = facts.major,
                           .minor = facts.minor,
                           .multiprocessors = facts.multiprocessors,
                           .memory = facts.memory};
    (void)snprintf(described.name, sizeof described.name, "%s", facts.name);
    memcpy(gpu, &described, MIN(gpu->size, sizeof described));
    return ADIAG_OK;
}
