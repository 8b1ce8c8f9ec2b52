#include "shortcuts/workspace.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

void shortcut_space_begin(shortcut_space *space, const shortcut_setting *setting)
{
    space->setting = setting;
    space->allowance = MAX(space->allowance, -CARRIED_LOSS);
    space->time = space->next_poll = space->filled_cells = 0;
}

void shortcut_space_trim(shortcut_space *space, size_t kept)
{
    growable *const held[] = {
        &space->masks.memory, &space->waves.waves.memory, &space->waves.cells.memory,
        &space->seeds.memory, &space->slots.memory,       &space->filter.memory,
        &space->links.memory, &space->quick_runs,         &space->runs};
    size_t bytes = 0;
    for (size_t at = 0; at < COUNT_OF(held); at++)
        bytes += held[at]->bytes;
    for (size_t at = 0; bytes > kept && at < COUNT_OF(held); at++) {
        free(held[at]->data);
        *held[at] = (growable){0};
    }
}

void shortcut_space_end(shortcut_space *space)
{
    free(space->holes.at);
    space->holes.memory = (growable){0};
    space->hole_count = 0;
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
