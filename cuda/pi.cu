// Counts the samples that miss the circle. Thread t of T takes the counters t, t + T, t + 2T, ...
// A sample depends only on its counter, so the sum does not depend on the grid.
//
// Integer multiplications bound the speed. With the counter's high word fixed for a launch,
// Philox's first two rounds need one each instead of two, and the circle needs none for a sample
// that floats can place beyond doubt.
#include <kernel.cuh>

#include "compute/kernels.h"

namespace
{

constexpr uint32_t AT_ONCE = 8;

// With x and y whole words, x * x + y * y - 2^64 in floats is off by less than 2^42 near 0: 2^41
// from rounding x and y, 2^39 from the inner sum, and 2^34 from the bits that the exact test drops.
constexpr float DOUBT = 0x1p43F;

__device__ float beyond_circle(uint32_t first_word, uint32_t second_word)
{
    const float x = float(first_word), y = float(second_word);
    return fmaf(x, x, fmaf(y, y, -0x1p64F));
}

struct counters {
    uint64_t seed;
    uint32_t high, low, stride;

    __device__ uint32_t exact_misses(uint32_t count) const
    {
        uint32_t misses = 0;
#pragma unroll 1
        for (uint32_t k = 0; k < count; k++)
            misses += pi_misses(seed, high, low + k * stride);
        return misses;
    }

    // Among the samples of the next AT_ONCE counters.
    __device__ uint32_t misses() const
    {
        uint32_t hits = 0;
        float nearest = INFINITY;
#pragma unroll
        for (uint32_t k = 0; k < AT_ONCE; k++) {
            const philox_words words = pi_words(seed, high, low + k * stride);
#pragma unroll
            for (int word = 0; word < 4; word += 2) {
                const float beyond = beyond_circle(words.v[word], words.v[word + 1]);
                hits += __float_as_uint(beyond) >> 31;
                nearest = fminf(nearest, fabsf(beyond));
            }
        }
        return nearest < DOUBT ? exact_misses(AT_ONCE) : 2 * AT_ONCE - hits;
    }
};

__global__ void __launch_bounds__(PI_THREADS) count_misses(const pi_arguments job)
{
    const uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
    counters mine = {job.seed, uint32_t(job.first >> 32), uint32_t(job.first) + thread, threads};
    uint32_t left = (job.counters + threads - 1 - thread) / threads, misses = 0;
#pragma unroll 1
    for (; left >= AT_ONCE; left -= AT_ONCE, mine.low += AT_ONCE * threads)
        misses += mine.misses();

    unsigned long long sum = misses + mine.exact_misses(left);
    for (int distance = WARP_LANES / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0U, sum, distance);
    if (threadIdx.x % WARP_LANES == 0)
        atomicAdd(job.misses, sum);
}

} // namespace

const void *pi_kernel(void)
{
    return KERNEL(count_misses);
}
