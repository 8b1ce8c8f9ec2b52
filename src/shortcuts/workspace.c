#include "shortcuts/workspace.h"

#include "cpu/kernels.h"

#include <string.h>

void shortcut_space_begin(shortcut_space *space, const shortcut_setting *setting)
{
    space->setting = setting;
    space->allowance = MAX(space->allowance, -CARRIED_LOSS);
    space->time = space->next_poll = space->filled_cells = 0;
}

void shortcut_space_trim(shortcut_space *space, size_t kept)
{
    growable *const held[] = {&space->masks.memory,
                              &space->waves.waves.memory,
                              &space->waves.cells.memory,
                              &space->seeds.memory,
                              &space->table,
                              &space->links.memory,
                              &space->holes.memory,
                              &space->quick_runs,
                              &space->runs};
    size_t bytes = 0;
    for (size_t at = 0; at < COUNT_OF(held); at++)
        bytes += held[at]->bytes;
    for (size_t at = 0; bytes > kept && at < COUNT_OF(held); at++)
        list_free(held[at]);
}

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

/* A mask_encoder for any processor, whose table has an entry for every byte. It gives no union. */
static uint8_t look_up(const uint8_t *table, const char *letters, size_t length, uint8_t *out)
{
#pragma GCC unroll 8
    for (size_t at = 0; at < length; at++)
        out[at] = table[(uint8_t)letters[at]];
    return NOT_A_LETTER;
}

static uint8_t translate(mask_encoder *encode, const uint8_t *table, slice letters, uint8_t *out)
{
    uint8_t all = 0;
    for (size_t done = 0; done < letters.length;) {
        const adiag_sequence run = slice_run(letters, done);
        all |= encode(table, run.letters, run.length, out + done);
        done += run.length;
    }
    if (letters.reverse)
        reverse_bytes(out, out + letters.length);
    return all;
}

uint8_t write_masks(const shortcut_setting *setting, bool target, slice letters, uint8_t *masks)
{
    memset(masks - MASK_MARGIN, 0, MASK_MARGIN);
    memset(masks + letters.length, 0, MASK_MARGIN);
    const int side = target ? TARGET_SIDE : letters.reverse ? REVERSED_QUERY_SIDE : QUERY_SIDE;
    return translate(setting->kernels->encode, setting->scheme.masks[side], letters, masks);
}

uint8_t write_codes(const instruction_set *kernels, const alphabet *table, slice letters,
                    uint8_t *codes)
{
    const uint8_t *code = letters.reverse ? table->complement : table->code;
    const uint8_t all =
        kernels ? translate(kernels->encode, &code['@'], letters, codes) : NOT_A_LETTER;
    if (all == NOT_A_LETTER) /* the kernels do not know a protein's '*' */
        translate(look_up, code, letters, codes);
    if (all < DNA_N)
        return all;
    uint8_t highest = 0;
    for (size_t at = 0; at < letters.length; at++)
        highest = MAX(highest, codes[at]);
    return highest;
}
