/* The entry points of a context. */
#include "runtime/context.h"

#include "api/arguments.h"
#include "cpu/cpu.h"

#include <strings.h>

enum { MOST_THREADS = 4096 };

static adiag_status take_simd(adiag_context_options *options, adiag_error *error)
{
    for (size_t index = 0; cpu_simd_name(index); index++)
        if (!options->simd || strcasecmp(options->simd, cpu_simd_name(index)) == 0) {
            options->simd = cpu_simd_name(index);
            return ADIAG_OK;
        }
    return FAIL(error, ADIAG_ERROR_ARGUMENT, "this machine has no CPU path '%s'; its best is %s",
                options->simd, cpu_simd_name(0));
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

adiag_status adiag_context_wait(adiag_context *context, adiag_error *error)
{
    TRY(require(context, "the context", error));
    return context_wait(context, error);
}

const adiag_usage *adiag_context_usage(adiag_context *context)
{
    return context ? context_usage(context) : NULL;
}

void adiag_context_free(adiag_context *context)
{
    if (context)
        context_free(context);
}
