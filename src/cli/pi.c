/* antidiag pi: a Monte Carlo estimate of pi, on one device or on both side by side. */
#include "cli/command_line.h"

#include <antidiag/compute.h>
#include <inttypes.h>

typedef struct pi_options {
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

static void estimate(invocation *work, const pi_options *given)
{
    uint64_t hits;
    OR_QUIT(adiag_pi(work->context, given->seed, 0, given->samples, &hits, &error));
    fputs(HEADER "\n", work->out.file);
    print_estimate(work->out.file, hits, given->samples);
    fputc('\n', work->out.file);
}

/* The invocation's context is the GPU's. It goes first, so that a missing one is told at once. */
static void compare(invocation *work, const pi_options *given)
{
    adiag_context *cpu;
    OR_QUIT(create_context(work, ADIAG_DEVICE_CPU, &cpu, &error));
    adiag_context *contexts[] = {cpu, work->context};
    uint64_t hits[2];
    OR_QUIT(adiag_pi(work->context, given->seed, 0, given->samples, &hits[1], &error));
    OR_QUIT(adiag_pi(cpu, given->seed, 0, given->samples, &hits[0], &error));
    if (hits[0] != hits[1])
        quit(ADIAG_ERROR_DEVICE, "the CPU counted %" PRIu64 " hits and the GPU %" PRIu64, hits[0],
             hits[1]);
    fputs(HEADER "\tdevice\tseconds\n", work->out.file);
    for (size_t k = 0; k < 2; k++) {
        print_estimate(work->out.file, hits[k], given->samples);
        fprintf(work->out.file, "\t%s\t%.6f\n", k == 0 ? "cpu" : "gpu",
                adiag_context_usage(contexts[k])->seconds);
    }
    adiag_context_free(cpu);
}

void run_pi(int argc, char **argv)
{
    pi_options given = {.samples = 100000000};
    invocation work = {0};
    syntax words = {NULL, .help = help};
    add_option(&words, "--samples", "N", take_positive, &given.samples,
               "Points to draw, such as 1e12 (default: 1e8)");
    add_option(&words, "--seed", "S", take_seed, &given.seed, "The generator's key (default: 0)");
    add_option(&words, "--compare", NULL, take_switch, &given.compare,
               "Run on the CPU and on the GPU, and time both");
    parse_command(&words, &work, argc, argv);
    if (given.compare && work.device.kind == ADIAG_DEVICE_CPU)
        usage_error("--compare runs the GPU too, which contradicts --device cpu");
    if (given.compare)
        work.device.kind = ADIAG_DEVICE_GPU;
    invocation_start(&work, NULL, 0);
    (given.compare ? compare : estimate)(&work, &given);
    invocation_finish(&work);
}
