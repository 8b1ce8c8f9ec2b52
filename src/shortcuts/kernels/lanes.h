/* What the shortcuts need of a vector beyond cpu/kernels/simd.h. */
#ifndef SHORTCUTS_KERNELS_LANES_H
#define SHORTCUTS_KERNELS_LANES_H

#include "cpu/kernels/simd.h"
#include "shortcuts/kernels.h"

#include <string.h>

enum { LANES = VECTOR / 4 };

/* Both may lie at any address. A comparison gives -1 where it holds and 0 elsewhere. */
typedef int32_t int_lanes __attribute__((vector_size(VECTOR), aligned(1), may_alias));
typedef int8_t byte_lanes __attribute__((vector_size(VECTOR), aligned(1), may_alias));

mask_encoder KERNEL(encode_masks);
word_scanner KERNEL(scan_words);
wave_filler KERNEL(fill_waves);
match_counter KERNEL(matches_before);

INLINE int_lanes lanes_max(int_lanes a, int_lanes b)
{
    return (int_lanes)vec_max(4, (vec)a, (vec)b);
}

#if defined(SIMD_NEON)
INLINE int_lanes lanes_min(int_lanes a, int_lanes b)
{
    return (int_lanes)vminq_s32((int32x4_t)a, (int32x4_t)b);
}

INLINE int_lanes sum_of_bytes(int_lanes values)
{
    return (int_lanes)vpaddlq_u16(vpaddlq_u8((uint8x16_t)values));
}

/* A bit for each byte that is 0. */
INLINE uint64_t zero_bytes(byte_lanes bytes)
{
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const uint8x16_t bits = (uint8x16_t)(bytes == 0) & weights;
    return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
}
#else
INLINE int_lanes lanes_min(int_lanes a, int_lanes b)
{
    return (int_lanes)X86(min_epi32)((vec)a, (vec)b);
}

INLINE int_lanes sum_of_bytes(int_lanes values)
{
    return (int_lanes)X86(madd_epi16)(X86(maddubs_epi16)((vec)values, vec_splat(1, 1)),
                                      vec_splat(2, 1));
}

INLINE uint64_t zero_bytes(byte_lanes bytes)
{
#if defined(SIMD_AVX512)
    return _mm512_testn_epi8_mask((vec)bytes, (vec)bytes);
#else
    return (uint32_t)X86(movemask_epi8)((vec)(bytes == 0));
#endif
}
#endif

/* The four bytes at each lane's offset. */
INLINE int_lanes lanes_gather(const uint8_t *bytes, int_lanes offsets)
{
#if defined(SIMD_AVX512)
    return (int_lanes)_mm512_i32gather_epi32((vec)offsets, bytes, 1);
#elif defined(SIMD_AVX2)
    return (int_lanes)_mm256_i32gather_epi32((const int *)bytes, (vec)offsets, 1);
#else
    int32_t words[LANES];
    for (int lane = 0; lane < LANES; lane++)
        memcpy(&words[lane], bytes + offsets[lane], sizeof *words);
    return (int_lanes){words[0], words[1], words[2], words[3]};
#endif
}

INLINE int32_t highest_of(int_lanes values)
{
    UNROLL(4)
    for (int distance = 4; distance < VECTOR; distance *= 2)
        values = lanes_max(values, (int_lanes)vec_shift((vec)values, (vec)values, distance));
    return values[LANES - 1];
}

#endif
