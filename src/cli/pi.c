/* antidiag pi: a Monte Carlo estimate of pi, on one device or on both side by side. */
#include "cli/command_line.h"

#include <antidiag/compute.h>
#include <inttypes.h>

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

/* The invocation's context is the GPU's, which has counted `hits`. */
static void compare_with_cpu(invocation *work, uint64_t seed, uint64_t samples, uint64_t hits)
{
    adiag_context *cpu;
    uint64_t cpu_hits;
    OR_QUIT(create_context(work, ADIAG_DEVICE_CPU, &cpu, &error));
    OR_QUIT(adiag_pi(cpu, seed, 0, samples, &cpu_hits, &error));
    if (cpu_hits != hits)
        quit(ADIAG_ERROR_DEVICE, "the CPU counted %" PRIu64 " hits and the GPU %" PRIu64, cpu_hits,
             hits);
    fputs(HEADER "\tdevice\tseconds\n", work->out.file);
    print_estimate(work->out.file, hits, samples);
    fprintf(work->out.file, "\tcpu\t%.6f\n", adiag_context_usage(cpu)->seconds);
    print_estimate(work->out.file, hits, samples);
    fprintf(work->out.file, "\tgpu\t%.6f\n", adiag_context_usage(work->context)->seconds);
    adiag_context_free(cpu);
}

void run_pi(int argc, char **argv)
{
    uint64_t samples = 100000000, seed = 0, hits;
    bool compare = false;
    invocation work = {0};
    syntax words = {NULL, .help = help};
    add_option(&words, "--samples", "N", take_positive, &samples,
               "Points to draw, such as 1e12 (default: 1e8)");
    add_option(&words, "--seed", "S", take_seed, &seed, "The generator's key (default: 0)");
    add_option(&words, "--compare", NULL, take_switch, &compare,
               "Run on the CPU and on the GPU, and time both");
    parse_command(&words, &work, argc, argv);
    if (compare && work.device.kind == ADIAG_DEVICE_CPU)
        usage_error("--compare runs the GPU too, which contradicts --device cpu");
    if (compare)
        work.device.kind = ADIAG_DEVICE_GPU;
    invocation_start(&work, NULL, 0);
    OR_QUIT(adiag_pi(work.context, seed, 0, samples, &hits, &error));
    if (compare) {
        compare_with_cpu(&work, seed, samples, hits);
    } else {
        fputs(HEADER "\n", work.out.file);
        print_estimate(work.out.file, hits, samples);
        fputc('\n', work.out.file);
    }
    invocation_finish(&work);
}
