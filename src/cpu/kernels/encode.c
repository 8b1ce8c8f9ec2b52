/* Letters to masks, a vector at a time. */
#include "cpu/kernels/simd.h"

INLINE byte_lanes translated(const uint8_t table[32], byte_lanes text)
{
    return (byte_lanes)vec_translate(table, (vec)(text & 31 & (text >= '@')));
}

INLINE uint8_t union_of(byte_lanes bytes)
{
    uint64_t words[VECTOR / 8], word = 0;
    memcpy(words, &bytes, sizeof words);
    for (size_t at = 0; at < COUNT_OF(words); at++)
        word |= words[at];
    for (int shift = 32; shift >= 8; shift /= 2)
        word |= word >> shift;
    return (uint8_t)word;
}

/* Fewer letters than a vector holds. */
INLINE uint8_t encode_few(const uint8_t table[32], const char *letters, size_t length,
                          uint8_t *masks)
{
#if defined(SIMD_AVX512)
    const __mmask64 used = (1ULL << length) - 1;
    const vec coded = (vec)translated(table, (byte_lanes)_mm512_maskz_loadu_epi8(used, letters));
    _mm512_mask_storeu_epi8(masks, used, coded);
    return union_of((byte_lanes)_mm512_maskz_mov_epi8(used, coded));
#else
    uint8_t all = 0;
    for (size_t at = 0; at < length; at++)
        all |= masks[at] = table[(int8_t)letters[at] >= '@' ? letters[at] & 31 : 0];
    return all;
#endif
}

uint8_t KERNEL(encode_masks)(const uint8_t *table, const char *letters, size_t length,
                             uint8_t *masks)
{
    if (length < VECTOR)
        return encode_few(table, letters, length, masks);
    uint8_t own[32]; /* which no store can alias */
    memcpy(own, table, sizeof own);
    byte_lanes seen = {0};
    for (size_t next = 0; next < length; next += VECTOR) {
        const size_t at = MIN(next, length - VECTOR);
        const byte_lanes coded = translated(own, *(const byte_lanes *)(letters + at));
        *(byte_lanes *)(masks + at) = coded;
        seen |= coded;
    }
    return union_of(seen);
}
