/* antidiag info: the version, and what this machine offers the engines. */
#include "cli/command_line.h"

#include <htslib/hts.h>

static const char help[] =
    "Show the version, the vector instructions and the GPUs of this machine.\v"
    "Examples:\n"
    "  antidiag info\n"
    "  ANTIDIAG_SIMD=scalar antidiag info -t 1";

/* Only starting a card shows whether it can be used. */
static adiag_status try_gpu(int index, adiag_error *error)
{
    const invocation options = {{ADIAG_DEVICE_GPU, {index}, 1}, .threads = 1};
    adiag_context *context;
    TRY(create_context(&options, ADIAG_DEVICE_GPU, &context, error));
    const adiag_status status = adiag_context_wait(context, error);
    adiag_context_free(context);
    return status;
}

static void print_gpus(FILE *out)
{
    int count = 0;
    adiag_error cause;
    if (adiag_gpu_count(&count, &cause) != ADIAG_OK)
        fprintf(out, "GPU: none (%s)\n", cause.message);
    for (int index = 0; index < count; index++) {
        adiag_gpu gpu = {.size = sizeof(gpu)};
        OR_QUIT(adiag_gpu_describe(index, &gpu, &error));
        fprintf(out, "GPU %d: %s, compute capability %d.%d, %d multiprocessors, %.1f GiB\n", index,
                gpu.name, gpu.major, gpu.minor, gpu.multiprocessors,
                (double)gpu.memory / (1 << 30));
        if (try_gpu(index, &cause) != ADIAG_OK)
            fprintf(out, "GPU %d cannot be used: %s\n", index, cause.message);
    }
}

void run_info(int argc, char **argv)
{
    invocation work = {0};
    syntax words = {NULL, .help = help};
    parse_command(&words, &work, argc, argv);
    invocation_start(&work, NULL, 0);
    if (work.device.kind == ADIAG_DEVICE_GPU)
        OR_QUIT(adiag_context_wait(work.context, &error));
    FILE *out = work.out.file;
    fprintf(out, "antidiag %s\nhtslib: %s\nvector instructions:", adiag_version(), hts_version());
    for (size_t i = 0; adiag_simd_name(i); i++)
        fprintf(out, " %s", adiag_simd_name(i));
    fprintf(out, "\nengine: %s\n", adiag_context_usage(work.context)->engine);
    print_gpus(out);
    invocation_finish(&work);
}
