#include "shortcuts/encode.h"

#include "base/numbers.h"

#include <string.h>

static void reverse_bytes(uint8_t *first, uint8_t *end)
{
    for (uint64_t head = 0, tail = 0; end - first >= 16; first += 8) {
        end -= 8;
        memcpy(&head, first, sizeof head);
        memcpy(&tail, end, sizeof tail);
        memcpy(first, &(uint64_t){__builtin_bswap64(tail)}, sizeof tail);
        memcpy(end, &(uint64_t){__builtin_bswap64(head)}, sizeof head);
    }
    for (; end - first >= 2; first++) {
        const uint8_t head = *first;
        *first = *--end;
        *end = head;
    }
}

uint8_t write_masks(const shortcut_setting *setting, int side, adiag_sequence letters,
                    uint8_t *masks)
{
    memset(masks - MASK_MARGIN, 0, MASK_MARGIN);
    memset(masks + letters.length, 0, MASK_MARGIN);
    const uint8_t marks = setting->kernels->encode(setting->scheme.masks[side], letters.letters,
                                                   letters.length, masks);
    if (side == REVERSED_QUERY_SIDE)
        reverse_bytes(masks, masks + letters.length);
    return marks;
}

uint8_t write_codes(const shortcut_kernels *kernels, const alphabet *table, bool reverse,
                    adiag_sequence letters, uint8_t *codes)
{
    const uint8_t *from_at_sign = &(reverse ? table->complement : table->code)['@'];
    const uint8_t all = kernels
                            ? kernels->encode(from_at_sign, letters.letters, letters.length, codes)
                            : NOT_A_LETTER;
    if (all == NOT_A_LETTER) /* or a protein's '*', which the kernels do not know */
        (reverse ? encode_reverse_complement : encode)(table, letters.letters, letters.length,
                                                       codes);
    else if (reverse)
        reverse_bytes(codes, codes + letters.length);
    if (all < DNA_N)
        return all;
    uint8_t highest = 0;
    for (size_t at = 0; at < letters.length; at++)
        highest = MAX(highest, codes[at]);
    return highest;
}
