/* The samples behind the estimate of pi. */
#ifndef COMPUTE_PI_SAMPLE_H
#define COMPUTE_PI_SAMPLE_H

#include "compute/kernels.h"

#ifdef __CUDACC__
#define R123_CUDA_DEVICE __host__ __device__
#endif
#ifdef __CUDA_ARCH__
/* From a 64-bit product nvcc makes a needless addition for each multiplication. */
#define R123_USE_64BIT 0
#define R123_USE_MULHILO32_MULHI_INTRIN 1
#define R123_MULHILO32_MULHI_INTRIN __umulhi
#endif
#include <Random123/philox.h>

/* 1 outside the circle and 0 inside. The sum is below 2^63, so its bit 62 is the answer. */
BOTH_SIDES uint32_t pi_miss(uint32_t first_word, uint32_t second_word)
{
    const uint64_t x = first_word >> 1, y = second_word >> 1;
    return (uint32_t)((x * x + y * y) >> 62);
}

/* The words of two samples. */
BOTH_SIDES philox4x32_ctr_t pi_words(uint64_t seed, uint32_t counter_high, uint32_t counter_low)
{
    const philox4x32_ctr_t counter = {{counter_low, counter_high, 0, 0}};
    const philox4x32_key_t key = {{(uint32_t)seed, (uint32_t)(seed >> 32)}};
    return philox4x32_R(10, counter, key);
}

BOTH_SIDES uint32_t pi_misses(uint64_t seed, uint32_t counter_high, uint32_t counter_low)
{
    const philox4x32_ctr_t words = pi_words(seed, counter_high, counter_low);
    return pi_miss(words.v[0], words.v[1]) + pi_miss(words.v[2], words.v[3]);
}

#endif
