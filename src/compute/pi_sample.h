/* The samples behind the estimate of pi. */
#ifndef COMPUTE_PI_SAMPLE_H
#define COMPUTE_PI_SAMPLE_H

#include "compute/kernels.h"

/* 1 outside the circle and 0 inside. The sum is below 2^63, so its bit 62 is the answer. */
BOTH_SIDES uint32_t pi_miss(uint32_t first_word, uint32_t second_word)
{
    const uint64_t x = first_word >> 1, y = second_word >> 1;
    return (uint32_t)((x * x + y * y) >> 62);
}

typedef struct philox_words {
    uint32_t v[4];
} philox_words;

BOTH_SIDES uint32_t high_product(uint32_t a, uint32_t b)
{
#ifdef __CUDA_ARCH__
    return __umulhi(a, b); /* from a 64-bit product nvcc makes a needless addition */
#else
    return (uint32_t)((uint64_t)a * b >> 32);
#endif
}

/* The words of two samples, by Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). */
BOTH_SIDES philox_words pi_words(uint64_t seed, uint32_t counter_high, uint32_t counter_low)
{
    const uint32_t multipliers[] = {0xD2511F53, 0xCD9E8D57}, key_steps[] = {0x9E3779B9, 0xBB67AE85};
    philox_words x = {{counter_low, counter_high, 0, 0}};
    for (uint32_t round = 0; round < 10; round++) {
        const uint32_t keys[] = {(uint32_t)seed + round * key_steps[0],
                                 (uint32_t)(seed >> 32) + round * key_steps[1]};
        const philox_words next = {
            {high_product(multipliers[1], x.v[2]) ^ x.v[1] ^ keys[0], multipliers[1] * x.v[2],
             high_product(multipliers[0], x.v[0]) ^ x.v[3] ^ keys[1], multipliers[0] * x.v[0]}};
        x = next;
    }
    return x;
}

BOTH_SIDES uint32_t pi_misses(uint64_t seed, uint32_t counter_high, uint32_t counter_low)
{
    const philox_words words = pi_words(seed, counter_high, counter_low);
    return pi_miss(words.v[0], words.v[1]) + pi_miss(words.v[2], words.v[3]);
}

#endif
