/* The operations of simd.h for SSE4.1, AVX2 and AVX-512BW. */
#ifndef CPU_KERNELS_X86_H
#define CPU_KERNELS_X86_H

#include <immintrin.h>

#if defined(SIMD_AVX512_INTEL)
#define SIMD_AVX512
#endif

/* PRECEDING(v, fill, n) moves v up by n blocks of 16 bytes.
 *
 * In 512 bits, Intel runs maxima and saturating sums on one port and plain sums on two, so there
 * a tile's lanes wrap. SSE4.1 follows, which lets any machine test that arithmetic. */
#if defined(SIMD_AVX512)
typedef __m512i vec;
#if defined(SIMD_AVX512_INTEL)
#define KERNEL(name) name##_avx512_intel
#else
#define KERNEL(name) name##_avx512
#endif
#define SIMD_NAME "avx512"
enum { BLOCK = WIDEST_BLOCK };
#define WRAPS true
#define X86(operation) _mm512_##operation
#define REPEAT(block) _mm512_broadcast_i32x4(block)
#define PRECEDING(v, fill, n) _mm512_alignr_epi64(v, fill, 8 - 2 * (n))
#define ANY_GREATER(bits, a, b) (_mm512_cmpgt_epi##bits##_mask(a, b) != 0)
#elif defined(SIMD_AVX2)
typedef __m256i vec;
#define KERNEL(name) name##_avx2
#define SIMD_NAME "avx2"
enum { BLOCK = NARROWEST_BLOCK };
#define WRAPS false
#define X86(operation) _mm256_##operation
#define REPEAT(block) _mm256_broadcastsi128_si256(block)
#define PRECEDING(v, fill, n) _mm256_inserti128_si256(fill, _mm256_castsi256_si128(v), 1)
#define ANY_GREATER(bits, a, b) (_mm256_movemask_epi8(_mm256_cmpgt_epi##bits(a, b)) != 0)
#else
typedef __m128i vec;
#define KERNEL(name) name##_sse41
#define SIMD_NAME "sse4.1"
enum { BLOCK = NARROWEST_BLOCK };
#define WRAPS true
#define X86(operation) _mm_##operation
#define REPEAT(block) (block)
#define PRECEDING(v, fill, n) (fill)
#define ANY_GREATER(bits, a, b) (_mm_movemask_epi8(_mm_cmpgt_epi##bits(a, b)) != 0)
#endif

#define BY_WIDTH(operation, a, b)            \
    (bytes == 1   ? X86(operation##8)(a, b)  \
     : bytes == 2 ? X86(operation##16)(a, b) \
                  : X86(operation##32)(a, b))

INLINE vec vec_splat(int bytes, int32_t value)
{
    return bytes == 1   ? X86(set1_epi8)((char)value)
           : bytes == 2 ? X86(set1_epi16)((short)value)
                        : X86(set1_epi32)(value);
}

INLINE vec vec_max(int bytes, vec a, vec b)
{
    return BY_WIDTH(max_epi, a, b);
}

INLINE vec vec_min(int bytes, vec a, vec b)
{
    return BY_WIDTH(min_epi, a, b);
}

INLINE vec vec_plus(int bytes, vec a, vec b)
{
    return BY_WIDTH(add_epi, a, b);
}

INLINE vec vec_minus(int bytes, vec a, vec b)
{
    return BY_WIDTH(sub_epi, a, b);
}

INLINE vec vec_saturated_plus(int bytes, vec a, vec b)
{
    return bytes == 1 ? X86(adds_epi8)(a, b) : X86(adds_epi16)(a, b);
}

INLINE vec vec_saturated_minus(int bytes, vec a, vec b)
{
    return bytes == 1 ? X86(subs_epi8)(a, b) : X86(subs_epi16)(a, b);
}

INLINE bool vec_any_greater(int bytes, vec a, vec b)
{
    return bytes == 1   ? ANY_GREATER(8, a, b)
           : bytes == 2 ? ANY_GREATER(16, a, b)
                        : ANY_GREATER(32, a, b);
}

#if defined(SIMD_AVX512_INTEL)
/* Comparisons run on the other port. */
#define ONE_PORT_FOR_MAXIMA

INLINE vec vec_max_by_mask(int bytes, vec a, vec b)
{
    return bytes == 1 ? _mm512_mask_blend_epi8(_mm512_cmpgt_epi8_mask(a, b), b, a)
                      : _mm512_mask_blend_epi16(_mm512_cmpgt_epi16_mask(a, b), b, a);
}

INLINE void vec_raise_by_mask(int bytes, vec *stored, vec value)
{
    if (bytes == 1)
        _mm512_mask_storeu_epi8(stored, _mm512_cmpgt_epi8_mask(value, *stored), value);
    else
        _mm512_mask_storeu_epi16(stored, _mm512_cmpgt_epi16_mask(value, *stored), value);
}

/* a - b where a > limit. */
INLINE vec vec_minus_by_mask(int bytes, vec a, vec b, vec limit, vec otherwise)
{
    return bytes == 1 ? _mm512_mask_sub_epi8(otherwise, _mm512_cmpgt_epi8_mask(a, limit), a, b)
                      : _mm512_mask_sub_epi16(otherwise, _mm512_cmpgt_epi16_mask(a, limit), a, b);
}
#endif

INLINE uint64_t zero_bytes(vec v)
{
#if defined(SIMD_AVX512)
    return _mm512_testn_epi8_mask(v, v);
#else
    return (uint32_t)X86(movemask_epi8)(X86(cmpeq_epi8)(v, vec_splat(1, 0)));
#endif
}

INLINE vec vec_sum_bytes(vec v)
{
    return X86(madd_epi16)(X86(maddubs_epi16)(v, vec_splat(1, 1)), vec_splat(2, 1));
}

INLINE vec vec_shift(vec v, vec fill, int distance)
{
#if defined(SIMD_AVX512)
    if (distance == 4)
        return _mm512_alignr_epi32(v, fill, 15);
#endif
    const vec below = PRECEDING(v, fill, 1);
    switch (distance) {
    case 1:
        return X86(alignr_epi8)(v, below, 15);
    case 2:
        return X86(alignr_epi8)(v, below, 14);
    case 4:
        return X86(alignr_epi8)(v, below, 12);
    case 8:
        return X86(alignr_epi8)(v, below, 8);
    default:
        return distance == 16 ? below : PRECEDING(v, fill, sizeof v / 32);
    }
}

INLINE vec vec_zip_low(vec a, vec b)
{
    return X86(unpacklo_epi8)(a, b);
}

INLINE vec vec_zip_high(vec a, vec b)
{
    return X86(unpackhi_epi8)(a, b);
}

INLINE __m128i load_block(const uint8_t *bytes)
{
    return _mm_loadu_si128((const __m128i *)bytes);
}

INLINE vec vec_join(const uint8_t *const starts[], size_t offset)
{
    vec joined = REPEAT(load_block(starts[0] + offset));
#if defined(SIMD_AVX512)
    joined = _mm512_mask_broadcast_i32x4(joined, 0x00f0, load_block(starts[16] + offset));
    joined = _mm512_mask_broadcast_i32x4(joined, 0x0f00, load_block(starts[32] + offset));
    joined = _mm512_mask_broadcast_i32x4(joined, 0xf000, load_block(starts[48] + offset));
#elif defined(SIMD_AVX2)
    joined = _mm256_inserti128_si256(joined, load_block(starts[16] + offset), 1);
#endif
    return joined;
}

INLINE vec vec_table(const uint8_t entries[16])
{
    return REPEAT(load_block(entries));
}

INLINE vec vec_pick(vec table, vec indices)
{
    return X86(shuffle_epi8)(table, indices);
}

#endif
