/* A Monte Carlo estimate of pi: counts random points in a quarter circle, on the CPU or the GPU. */
#include "compute/compute.h"

#include "base/status.h"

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

static adiag_status count_on_gpu(device *gpu, pi_round round, adiag_error *error)
{
    const size_t mark = device_mark(gpu);
    unsigned long long *on_host = round.job.misses;
    launch what = {"pi", pi_kernel(), &round.job, .threads = PI_THREADS};
    TRY(device_capacity(gpu, &what, &what.blocks, error));
    TRY(device_allocate(gpu, sizeof *on_host, (void *)&round.job.misses, error));
    TRY(device_upload(gpu, round.job.misses, on_host, sizeof *on_host, error));
    TRY(device_run(gpu, &what, error));
    TRY(device_download(gpu, on_host, round.job.misses, sizeof *on_host, error));
    device_release(gpu, mark);
    return monitor_advance(round.monitor, 2 * (uint64_t)round.job.counters, error);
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
    for (uint64_t at = first / 2, counters = 0; at < end_counter; at += counters) {
        counters = MIN(end_counter - at, ROUND_COUNTERS - at % ROUND_COUNTERS);
        pi_round round = {{seed, at, (uint32_t)counters, &misses}, where->monitor};
        TRY(where->gpu ? count_on_gpu(where->gpu, round, error)
                       : workers_run(where->workers, DIVIDE_UP(counters, TASK_COUNTERS), count_task,
                                     &round, error));
    }
    misses -= first % 2 ? sample_miss(seed, first - 1) : 0;
    misses -= end % 2 ? sample_miss(seed, end) : 0;
    *hits = count - misses;
    return ADIAG_OK;
}
