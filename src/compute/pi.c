/* A Monte Carlo estimate of pi: counts random points in a quarter circle, on the CPU or the GPU. */
#include "compute/compute.h"

#include "base/numbers.h"
#include "base/status.h"
#include "compute/pi_sample.h"

/* A round is one launch, or one run of tasks. None crosses a multiple of its greatest length, so
 * its counters share their high word. */
#define TASK_COUNTERS ((uint64_t)1 << 18)
#define ROUND_COUNTERS ((uint64_t)1 << 31)

typedef struct pi_round {
    pi_arguments job;
    monitor *monitor;
} pi_round;

static adiag_status count_task(void *shared, size_t index, int worker, adiag_error *error)
{
    (void)worker;
    const pi_round *round = shared;
    const uint64_t seed = round->job.seed, first = round->job.first + index * TASK_COUNTERS;
    const uint32_t counters =
        (uint32_t)MIN(TASK_COUNTERS, round->job.counters - index * TASK_COUNTERS);
    uint32_t misses = 0;
    for (uint32_t k = 0; k < counters; k++)
        misses += pi_misses(seed, (uint32_t)(first >> 32), (uint32_t)first + k);
    __atomic_fetch_add(round->job.misses, misses, __ATOMIC_RELAXED);
    return monitor_advance(round->monitor, 2 * (uint64_t)counters, error);
}

static adiag_status count_round(const target_device *where, pi_arguments job, adiag_error *error)
{
    if (!where->gpu) {
        pi_round round = {job, where->monitor};
        return workers_run(where->workers, DIVIDE_UP(job.counters, TASK_COUNTERS), count_task,
                           &round, error);
    }
    launch what = {.name = "pi", .kernel = pi_kernel(), .arguments = &job, .threads = PI_THREADS};
    TRY(device_capacity(where->gpu, &what, &what.blocks, error));
    TRY(device_run(where->gpu, &what, error));
    return monitor_advance(where->monitor, 2 * (uint64_t)job.counters, error);
}

/* Adds to job.misses, which is where the work runs, for the counters from job.first up to `end`. */
static adiag_status count_rounds(const target_device *where, pi_arguments job, uint64_t end,
                                 adiag_error *error)
{
    for (; job.first < end; job.first += job.counters) {
        job.counters = (uint32_t)MIN(end - job.first, ROUND_COUNTERS - job.first % ROUND_COUNTERS);
        TRY(count_round(where, job, error));
    }
    return ADIAG_OK;
}

static adiag_status count_on_gpu(const target_device *where, pi_arguments job, uint64_t end,
                                 adiag_error *error)
{
    unsigned long long *on_host = job.misses;
    TRY(device_allocate(where->gpu, sizeof *on_host, (void *)&job.misses, error));
    TRY(device_upload(where->gpu, job.misses, on_host, sizeof *on_host, error));
    TRY(count_rounds(where, job, end, error));
    return device_download(where->gpu, on_host, job.misses, sizeof *on_host, error);
}

static uint32_t sample_miss(uint64_t seed, uint64_t sample)
{
    const philox_words words = pi_words(seed, (uint32_t)(sample >> 33), (uint32_t)(sample / 2));
    return pi_miss(words.v[sample % 2 * 2], words.v[sample % 2 * 2 + 1]);
}

adiag_status compute_pi(const target_device *where, uint64_t seed, uint64_t first, uint64_t count,
                        uint64_t *hits, adiag_error *error)
{
    /* Whole counters are counted, and a sample too many at either end is then taken back. */
    const uint64_t end = first + count, end_counter = end / 2 + end % 2;
    unsigned long long misses = 0;
    const pi_arguments job = {.seed = seed, .first = first / 2, .misses = &misses};
    TRY((where->gpu ? count_on_gpu : count_rounds)(where, job, end_counter, error));
    misses -= first % 2 ? sample_miss(seed, first - 1) : 0;
    misses -= end % 2 ? sample_miss(seed, end) : 0;
    *hits = count - misses;
    return ADIAG_OK;
}
