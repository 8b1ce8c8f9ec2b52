/* antidiag pi: a Monte Carlo estimate of pi, on one device or on both side by side. */
#include "base/status.h"
#include "cli/invocation.h"
#include "cli/messages.h"

#include <antidiag/compute.h>
#include <inttypes.h>

typedef struct pi_options {
    common_options common;
    uint64_t samples, seed;
    bool compare;
} pi_options;

static void take_seed(const char *option, const char *text, void *field)
{
    *(uint64_t *)field = parse_count(option, text, 0, UINT64_MAX);
}

static const char help[] =
    "Estimate pi from the share of random points that fall in a circle. The hits are the same "
    "on every device.\v"
    "Examples:\n"
    "  antidiag pi\n"
    "  antidiag pi --samples 1e7 --seed 42";

#define HEADER "estimate\terror\tstandard_error\thits\tsamples"

static void print_estimate(FILE *out, uint64_t hits, uint64_t samples)
{
    const double share = (double)hits / (double)samples;
    fprintf(out, "%.15g\t%.6g\t%.6g\t%" PRIu64 "\t%" PRIu64, 4 * share, 4 * share - M_PI,
            4 * sqrt(share * (1 - share) / (double)samples), hits, samples);
}

static adiag_status estimate(invocation *work, const pi_options *given, adiag_error *error)
{
    uint64_t hits;
    TRY(adiag_pi(work->run.context, given->seed, 0, given->samples, &hits, error));
    fputs(HEADER "\n", work->out.file);
    print_estimate(work->out.file, hits, given->samples);
    fputc('\n', work->out.file);
    return ADIAG_OK;
}

/* The invocation's context is the GPU's. It goes first, so that a missing one is told at once. */
static adiag_status compare(invocation *work, adiag_context *cpu, const pi_options *given,
                            adiag_error *error)
{
    adiag_context *contexts[] = {cpu, work->run.context};
    uint64_t hits[2];
    TRY(adiag_pi(work->run.context, given->seed, 0, given->samples, &hits[1], error));
    TRY(adiag_pi(cpu, given->seed, 0, given->samples, &hits[0], error));
    if (hits[0] != hits[1])
        return FAIL(error, ADIAG_ERROR_DEVICE,
                    "the CPU counted %" PRIu64 " hits and the GPU %" PRIu64, hits[0], hits[1]);
    fputs(HEADER "\tdevice\tseconds\n", work->out.file);
    for (size_t k = 0; k < 2; k++) {
        print_estimate(work->out.file, hits[k], given->samples);
        fprintf(work->out.file, "\t%s\t%.6f\n", k == 0 ? "cpu" : "gpu",
                adiag_context_usage(contexts[k])->seconds);
    }
    return ADIAG_OK;
}

int run_pi(int argc, char **argv)
{
    pi_options given = {.samples = 100000000};
    syntax words = {NULL, .help = help};
    add_option(&words, "--samples", "N", take_positive, &given.samples,
               "Points to draw, such as 1e12 (default: 1e8)");
    add_option(&words, "--seed", "S", take_seed, &given.seed, "The generator's key (default: 0)");
    add_option(&words, "--compare", NULL, take_switch, &given.compare,
               "Run on the CPU and on the GPU, and time both");
    parse_command(&words, &given.common, argc, argv);
    if (given.compare && given.common.device.kind == ADIAG_DEVICE_CPU)
        usage_error("--compare runs the GPU too, which contradicts --device cpu");
    if (given.compare)
        given.common.device.kind = ADIAG_DEVICE_GPU;

    invocation work = {0};
    adiag_error error;
    adiag_context *cpu = NULL;
    adiag_status status = invocation_start(&work, &given.common, NULL, 0, &error);
    if (status == ADIAG_OK && given.compare)
        status = create_context(&given.common, ADIAG_DEVICE_CPU, &cpu, &error);
    if (status == ADIAG_OK)
        status = cpu ? compare(&work, cpu, &given, &error) : estimate(&work, &given, &error);
    adiag_context_free(cpu);
    return invocation_finish(&work, status, &error);
}
