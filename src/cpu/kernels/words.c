/* Hashes the word at every place of a target, and keeps those that pass a filter of one bit a hash.
 * A lane holds four letters, so four vectors, a letter apart, cover a vector's worth of places. */
#include "cpu/kernels/simd.h"

typedef uint32_t word_lanes __attribute__((vector_size(VECTOR), aligned(1), may_alias));

INLINE word_lanes hash_words(word_shape shape, const uint8_t *bases)
{
    const uint32_t low = (uint32_t)shape.kept, high = (uint32_t)(shape.kept >> 32);
    const uint8_t *last = bases + shape.second;
    const word_lanes first_fours =
        (*(const word_lanes *)bases & low) | (*(const word_lanes *)last & low) << 4;
    const word_lanes last_fours =
        (*(const word_lanes *)(bases + 4) & high) | (*(const word_lanes *)(last + 4) & high) << 4;
    return (first_fours | last_fours << 2) * HASH_FACTOR;
}

size_t KERNEL(scan_words)(const word_scan *scan, const uint8_t *masks, int32_t places,
                          found_word *found)
{
    const word_shape shape = scan->shape;
    const uint8_t *filter = scan->filter;
    const int shift = 32 - scan->filter_bits;
    uint8_t bases[SCANNED_AT_ONCE + 2 * VECTOR + 16];
    for (int32_t at = 0; at < places + 16; at += VECTOR)
        *(word_lanes *)(bases + at) = BASE_NUMBERS(*(const word_lanes *)(masks + at), 0x01010101U);
    memset(bases + ROUND_UP(places + 16, VECTOR), 0, VECTOR);

    word_lanes hashes[SCANNED_AT_ONCE / LANES];
    uint64_t passed[SCANNED_AT_ONCE / 64] = {0};
    for (int32_t at = 0; at < places; at += VECTOR) {
        word_lanes absent = {0};
        UNROLL(4)
        for (int32_t phase = 0; phase < 4; phase++) {
            const word_lanes hash = hashes[at / LANES + phase] =
                hash_words(shape, bases + at + phase);
            if (filter) {
                const word_lanes bit = hash >> shift;
                const word_lanes bytes = (word_lanes)lanes_gather(filter, (int_lanes)(bit >> 3));
                absent |= (~bytes >> (bit & 7) & 1) << 8 * phase;
            }
        }
        passed[at / 64] |= zero_bytes((vec)absent) << at % 64;
    }

    size_t count = 0;
    for (uint32_t first = 0; first < (uint32_t)places; first += 64) {
        for (uint64_t left = passed[first / 64]; left; left &= left - 1) {
            const uint32_t at = first + (uint32_t)__builtin_ctzll(left);
            found[count] =
                (found_word){hashes[at / VECTOR * 4 + at % 4][at % VECTOR / 4], (int32_t)at};
            count += at < (uint32_t)places;
        }
    }
    return count;
}
