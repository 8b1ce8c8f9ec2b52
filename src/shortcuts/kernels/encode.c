/* Letters to masks, a vector at a time. */
#include "shortcuts/kernels/lanes.h"

uint8_t KERNEL(encode_masks)(const uint8_t table[32], const char *letters, size_t length,
                             uint8_t *masks)
{
    uint8_t all = 0;
    if (length < VECTOR) {
        for (size_t at = 0; at < length; at++)
            all |= masks[at] = table[(int8_t)letters[at] >= '@' ? letters[at] & 31 : 0];
        return all;
    }
    uint8_t own[32]; /* which no store can alias */
    memcpy(own, table, sizeof own);
    byte_lanes seen = {0};
    for (size_t next = 0; next < length; next += VECTOR) {
        const size_t at = MIN(next, length - VECTOR);
        const byte_lanes text = *(const byte_lanes *)(letters + at);
        const byte_lanes coded = (byte_lanes)vec_translate(own, (vec)(text & 31 & (text >= '@')));
        *(byte_lanes *)(masks + at) = coded;
        seen |= coded;
    }
    uint64_t words[VECTOR / 8], word = 0;
    memcpy(words, &seen, sizeof words);
    for (size_t at = 0; at < COUNT_OF(words); at++)
        word |= words[at];
    for (int shift = 32; shift >= 8; shift /= 2)
        word |= word >> shift;
    return (uint8_t)word;
}
