#include "runtime/cost_model.h"

#include "base/numbers.h"

#include <math.h>
#include <string.h>

static const double gpu_speed = 4000e9;
static const double gpu_letter_seconds = 0.05e-9; /* to encode and copy it */
static const double gpu_step_seconds = 45e-9;     /* an anti-diagonal of one pair */
static const double cpu_call_seconds = 4e-6;
static const double cells_for_a_thread = 2e6;
static const double tracing_cost = 2;
/* The first two are a thread's with all cores busy; the others are scaled by vector width. */
static const struct {
    const char *simd;
    double speed;
} thread_speeds[] = {{"avx512", 15e9}, {"avx2", 12e9}, {"sse4.1", 6e9}, {"neon", 6e9}};
static const double scalar_speed = 0.5e9;
static const double crowded_share = 0.6; /* of those, beside the threads that read and write */

static double passes(bool traced)
{
    return traced ? tracing_cost : 1;
}

double thread_speed(const char *simd)
{
    for (size_t at = 0; at < COUNT_OF(thread_speeds); at++)
        if (strcmp(simd, thread_speeds[at].simd) == 0)
            return thread_speeds[at].speed;
    return scalar_speed;
}

double cpu_fill_seconds(double speed, int threads, double cells, bool traced)
{
    const double busy = fmin(threads, 1 + cells / cells_for_a_thread);
    return cpu_call_seconds + passes(traced) * cells / (speed * busy);
}

double gpu_fill_seconds(double cells, double pairs, bool traced)
{
    const double letters = 2 * sqrt(cells / pairs);
    return gpu_call_seconds + pairs * letters * gpu_letter_seconds +
           passes(traced) * (cells / gpu_speed + letters * gpu_step_seconds);
}

double gpu_saving(double cpu_speed, double cells, bool traced)
{
    const double work = passes(traced) * cells;
    return work / (cpu_speed * crowded_share) - work / gpu_speed;
}
