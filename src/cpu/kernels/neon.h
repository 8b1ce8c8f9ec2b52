/* The operations of simd.h for 64-bit ARM. */
#ifndef CPU_KERNELS_NEON_H
#define CPU_KERNELS_NEON_H

#include <arm_neon.h>

typedef int8_t vec __attribute__((vector_size(16), may_alias));
#define KERNEL(name) name##_neon
#define SIMD_NAME "neon"
enum { BLOCK = WIDEST_BLOCK };
#define WRAPS false
#define AS_8(operation, a, b) (vec) operation##_s8((int8x16_t)(a), (int8x16_t)(b))
#define AS_16(operation, a, b) (vec) operation##_s16((int16x8_t)(a), (int16x8_t)(b))
#define AS_32(operation, a, b) (vec) operation##_s32((int32x4_t)(a), (int32x4_t)(b))
#define BY_WIDTH(operation, a, b)          \
    (bytes == 1   ? AS_8(operation, a, b)  \
     : bytes == 2 ? AS_16(operation, a, b) \
                  : AS_32(operation, a, b))

INLINE vec vec_splat(int bytes, int32_t value)
{
    return bytes == 1   ? (vec)vdupq_n_s8((int8_t)value)
           : bytes == 2 ? (vec)vdupq_n_s16((int16_t)value)
                        : (vec)vdupq_n_s32(value);
}

INLINE vec vec_max(int bytes, vec a, vec b)
{
    return BY_WIDTH(vmaxq, a, b);
}

INLINE vec vec_min(int bytes, vec a, vec b)
{
    return BY_WIDTH(vminq, a, b);
}

INLINE vec vec_plus(int bytes, vec a, vec b)
{
    return BY_WIDTH(vaddq, a, b);
}

INLINE vec vec_minus(int bytes, vec a, vec b)
{
    return BY_WIDTH(vsubq, a, b);
}

INLINE vec vec_saturated_plus(int bytes, vec a, vec b)
{
    return BY_WIDTH(vqaddq, a, b);
}

INLINE vec vec_saturated_minus(int bytes, vec a, vec b)
{
    return BY_WIDTH(vqsubq, a, b);
}

INLINE bool vec_any_greater(int bytes, vec a, vec b)
{
    return vmaxvq_u32((uint32x4_t)BY_WIDTH(vcgtq, a, b)) != 0;
}

INLINE uint64_t zero_bytes(vec v)
{
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const uint8x16_t bits = (uint8x16_t)(v == 0) & weights;
    return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

INLINE vec vec_sum_bytes(vec v)
{
    return (vec)vpaddlq_u16(vpaddlq_u8((uint8x16_t)v));
}

INLINE vec vec_shift(vec v, vec fill, int distance)
{
    switch (distance) {
    case 1:
        return (vec)vextq_s8((int8x16_t)fill, (int8x16_t)v, 15);
    case 2:
        return (vec)vextq_s8((int8x16_t)fill, (int8x16_t)v, 14);
    case 4:
        return (vec)vextq_s8((int8x16_t)fill, (int8x16_t)v, 12);
    default:
        return (vec)vextq_s8((int8x16_t)fill, (int8x16_t)v, 8);
    }
}

INLINE vec vec_zip_low(vec a, vec b)
{
    return AS_8(vzip1q, a, b);
}

INLINE vec vec_zip_high(vec a, vec b)
{
    return AS_8(vzip2q, a, b);
}

INLINE vec vec_join(const uint8_t *const starts[], size_t offset)
{
    return (vec)vld1q_u8(starts[0] + offset);
}

INLINE vec vec_table(const uint8_t entries[16])
{
    return (vec)vld1q_u8(entries);
}

INLINE vec vec_pick(vec table, vec indices)
{
    return (vec)vqtbl1q_s8((int8x16_t)table, (uint8x16_t)indices);
}

#endif
