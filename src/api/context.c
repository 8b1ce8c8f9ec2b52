/* The entry points that make a context, and tell the version, the CPU paths and the GPUs. */
#include "runtime/context.h"
#include "base/status.h"
#include "device/device.h"

#include <strings.h>

enum { MOST_THREADS = 4096 };

static adiag_status take_simd(adiag_context_options *options, adiag_error *error)
{
    for (size_t index = 0; adiag_simd_name(index); index++)
        if (!options->simd || strcasecmp(options->simd, adiag_simd_name(index)) == 0) {
            options->simd = adiag_simd_name(index);
            return ADIAG_OK;
        }
    return FAIL(error, ADIAG_ERROR_ARGUMENT, "this machine has no CPU path '%s'; its best is %s",
                options->simd, adiag_simd_name(0));
}

adiag_status adiag_context_create(const adiag_context_options *options, adiag_context **context,
                                  adiag_error *error)
{
    TRY(require(context, "the place for the context", error));
    *context = NULL;
    TRY(REQUIRE_INIT(options, adiag_context_options, error));
    adiag_context_options chosen =
        options ? *options : (adiag_context_options)ADIAG_CONTEXT_OPTIONS_INIT;
    if ((unsigned)chosen.device > ADIAG_DEVICE_GPU)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "unknown device");
    if (chosen.threads < 0 || chosen.threads > MOST_THREADS)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the number of threads is %d, but may go up to %d",
                    chosen.threads, MOST_THREADS);
    TRY(take_simd(&chosen, error));
    if (chosen.gpu_count > MOST_GPUS)
        return FAIL(error, ADIAG_ERROR_LIMIT, "a context takes at most %d GPUs", MOST_GPUS);
    if (chosen.gpu_count)
        TRY(require(chosen.gpus, "the list of GPUs", error));
    return context_create(&chosen, context, error);
}

const char *adiag_version(void)
{
    return ANTIDIAG_VERSION;
}

adiag_status adiag_gpu_count(int *count, adiag_error *error)
{
    TRY(require(count, "the place for the count", error));
    return device_count(count, error);
}

adiag_status adiag_gpu_describe(int index, adiag_gpu *gpu, adiag_error *error)
{
    TRY(require(gpu, "the place for the description", error));
    device_facts facts;
    TRY(device_describe(index, &facts, error));
    *gpu = facts.model;
    return ADIAG_OK;
}
