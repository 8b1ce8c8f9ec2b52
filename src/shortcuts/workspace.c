#include "shortcuts/workspace.h"

#include "base/numbers.h"

#include <stdlib.h>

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
    for (size_t at = 0; bytes > kept && at < COUNT_OF(held); at++) {
        free(held[at]->data);
        *held[at] = (growable){0};
    }
}
