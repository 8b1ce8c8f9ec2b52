/* What the kernels build on the few operations that each instruction set provides:
 *
 *   vec_splat, vec_max, vec_min, vec_plus, vec_minus, vec_any_greater
 *   vec_saturated_plus, vec_saturated_minus, for lanes of 1 and 2 bytes
 *   vec_shift                  moves the bytes up by a power of two, and lets in those of a splat
 *   vec_zip_low, vec_zip_high  interleave the bytes of each block of 16
 *   vec_join                   loads each block of 16 from the address listed for its first byte
 *   vec_table, vec_pick        look bytes up in a table of 16; a negative index gives 0
 *   vec_sum_bytes              adds up the bytes in each lane of 4
 *   zero_bytes                 gives a bit for each byte that is 0
 *   vec_max_by_mask, vec_raise_by_mask, vec_minus_by_mask, where ONE_PORT_FOR_MAXIMA
 *
 * `bytes` is the width of a lane. In the fills it is a constant, which leaves one instruction. */
#ifndef CPU_KERNELS_SIMD_H
#define CPU_KERNELS_SIMD_H

#include "cpu/kernels.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

/* Unrolling keeps a block in registers. Under a sanitizer it would only slow the build. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define UNROLL(times)
#else
#define PRAGMA(text) _Pragma(#text)
#define UNROLL(times) PRAGMA(GCC unroll times)
#endif

/* Hides where a pointer came from. Otherwise the compiler carries what it points to from row to row
 * in registers that it does not have, and indexes each load. */
#define OPAQUE(pointer) __asm__("" : "+r"(pointer))

#ifdef SIMD_NEON
#include "cpu/kernels/neon.h"
#else
#include "cpu/kernels/x86.h"
#endif

enum { VECTOR = sizeof(vec), LANES = VECTOR / 4 };

/* Both may lie at any address. A comparison gives -1 where it holds and 0 elsewhere. */
typedef int32_t int_lanes __attribute__((vector_size(VECTOR), aligned(1), may_alias));
typedef int8_t byte_lanes __attribute__((vector_size(VECTOR), aligned(1), may_alias));

tile_kernel KERNEL(fill_tile);
line_raiser KERNEL(raise_line);
column_pooler KERNEL(pool_columns);
group_kernel KERNEL(fill_group);
live_row_finder KERNEL(live_rows);
column_reader KERNEL(read_column);
edit_scanner KERNEL(scan_edits);
strip_filler KERNEL(fill_edit_strip);
coarse_kernel KERNEL(fill_coarse);
mask_encoder KERNEL(encode_masks);
word_scanner KERNEL(scan_words);
wave_filler KERNEL(fill_waves);
match_counter KERNEL(matches_before);

/* A maximum that, if `spared`, keeps off the port that does all others. */
#ifdef ONE_PORT_FOR_MAXIMA
#define spare_max(bytes, spared, a, b) \
    ((spared) ? vec_max_by_mask(bytes, a, b) : vec_max(bytes, a, b))
#else
#define spare_max(bytes, spared, a, b) vec_max(bytes, a, b)
#endif

INLINE int32_t last_lane(int bytes, vec lanes)
{
    return lane_get(bytes, &lanes, (size_t)(VECTOR / bytes - 1));
}

INLINE int32_t highest_lane(int bytes, vec lanes)
{
    UNROLL(6)
    for (int distance = bytes; distance < VECTOR; distance *= 2)
        lanes = vec_max(bytes, lanes, vec_shift(lanes, lanes, distance));
    return last_lane(bytes, lanes);
}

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

/* Looks each byte, from 0 to 31, up in a table. */
INLINE vec vec_translate(const uint8_t table[SCHEME_CODES], vec codes)
{
    const vec upper = vec_minus(1, codes, vec_splat(1, 16));
    const vec lower = upper ^ vec_splat(1, -16);
    return vec_pick(vec_table(table), lower) | vec_pick(vec_table(table + 16), upper);
}

/* One letter's score against each lane's letter, which fills every byte of the lane. */
INLINE vec vec_scores(int bytes, const score_planes *scores, vec letters)
{
    vec result = vec_splat(1, 0);
    for (int byte = 0; byte < bytes; byte++)
        result |= vec_translate(scores->planes[byte], letters) &
                  vec_splat(bytes, (int32_t)(0xffU << 8 * byte));
    return result;
}

#endif
