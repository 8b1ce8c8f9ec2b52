/* antidiag info: the version, and what this machine offers the engines. */
#include "base/status.h"
#include "cli/invocation.h"

#include <htslib/hts.h>

static const char help[] =
    "Show the version, the vector instructions and the GPUs of this machine.\v"
    "Examples:\n"
    "  antidiag info\n"
    "  ANTIDIAG_SIMD=scalar antidiag info -t 1";

/* Only starting a card shows whether it can be used. */
static adiag_status try_gpu(int index, adiag_error *error)
{
    const common_options options = {{ADIAG_DEVICE_GPU, {index}, 1}, .threads = 1};
    adiag_context *context;
    TRY(create_context(&options, ADIAG_DEVICE_GPU, &context, error));
    const adiag_status status = adiag_context_wait(context, error);
    adiag_context_free(context);
    return status;
}

static adiag_status print_gpus(FILE *out, adiag_error *error)
{
    int count = 0;
    const adiag_status status = adiag_gpu_count(&count, error);
    if (status == ADIAG_ERROR_DEVICE) {
        fprintf(out, "GPU: none (%s)\n", error->message);
        return ADIAG_OK;
    }
    TRY(status);
    for (int index = 0; index < count; index++) {
        adiag_gpu gpu = {.size = sizeof(gpu)};
        TRY(adiag_gpu_describe(index, &gpu, error));
        fprintf(out, "GPU %d: %s, compute capability %d.%d, %d multiprocessors, %.1f GiB\n", index,
                gpu.name, gpu.major, gpu.minor, gpu.multiprocessors,
                (double)gpu.memory / (1 << 30));
        adiag_error cause;
        if (try_gpu(index, &cause) != ADIAG_OK)
            fprintf(out, "GPU %d cannot be used: %s\n", index, cause.message);
    }
    return ADIAG_OK;
}

static adiag_status print_info(invocation *work, adiag_error *error)
{
    FILE *out = work->out.file;
    if (work->options->device.kind == ADIAG_DEVICE_GPU)
        TRY(adiag_context_wait(work->run.context, error));
    fprintf(out, "antidiag %s\nhtslib: %s\nvector instructions:", adiag_version(), hts_version());
    for (size_t i = 0; adiag_simd_name(i); i++)
        fprintf(out, " %s", adiag_simd_name(i));
    fprintf(out, "\nengine: %s\n", adiag_context_usage(work->run.context)->engine);
    return print_gpus(out, error);
}

int run_info(int argc, char **argv)
{
    common_options options = {0};
    syntax words = {NULL, .help = help};
    parse_command(&words, &options, argc, argv);
    invocation work = {0};
    adiag_error error;
    adiag_status status = invocation_start(&work, &options, NULL, 0, &error);
    if (status == ADIAG_OK)
        status = print_info(&work, &error);
    return invocation_finish(&work, status, &error);
}
