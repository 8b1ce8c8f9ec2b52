#include "pipeline/writer.h"

#include <stdlib.h>
#include <string.h>

static void append(kept_targets *self, row_side side, bool circular)
{
    self->sides.at[self->count] = side;
    self->sequences.at[self->count] = side.sequence;
    self->circular.at[self->count++] = circular;
    self->has_circles |= circular;
}

/* One allocation, which starts with the name. */
static void copy_target(kept_targets *self, const sequence_block *piece, size_t index)
{
    GROW(self->sides, self->count + 1);
    GROW(self->sequences, self->count + 1);
    GROW(self->circular, self->count + 1);
    row_side side = row_side_of(piece, index);
    const char *description = side.description ? side.description : "";
    const size_t length = side.sequence.length, unmasked = side.unmasked ? length : 0;
    char *name = must_have(malloc(strlen(side.name) + strlen(description) + 2 + length + unmasked));
    char *after_name = stpcpy(name, side.name) + 1;
    char *letters = stpcpy(after_name, description) + 1;
    side.name = name;
    side.description = after_name;
    side.sequence.letters = length ? memcpy(letters, side.sequence.letters, length) : letters;
    side.unmasked = unmasked ? memcpy(letters + length, side.unmasked, length) : NULL;
    side.block = NULL;
    append(self, side, piece->circular && piece->circular[index]);
}

static int by_number(const void *number, const void *copy)
{
    const size_t one = *(const size_t *)number, other = ((const row_side *)copy)->number;
    return (one > other) - (one < other);
}

const row_side *kept_target(const kept_targets *self, size_t target)
{
    return self->renumbered
               ? &self->sides.at[target]
               : bsearch(&target, self->sides.at, self->count, sizeof(row_side), by_number);
}

void keep_named_targets(kept_targets *self, const adiag_results *rows, const sequence_block *piece)
{
    const size_t old = self->count;
    self->renumbered = false;
    bool *named = must_have(calloc(old + piece->count, sizeof *named));
    for (size_t i = 0; i < adiag_results_count(rows); i++) {
        const size_t target = adiag_results_get(rows, i)->target;
        named[target >= piece->first ? old + target - piece->first
                                     : (size_t)(kept_target(self, target) - self->sides.at)] = true;
    }
    self->count = 0;
    self->has_circles = false;
    for (size_t i = 0; i < old; i++)
        if (named[i])
            append(self, self->sides.at[i], self->circular.at[i]);
        else
            free((void *)self->sides.at[i].name);
    for (size_t i = 0; i < piece->count; i++)
        if (named[old + i])
            copy_target(self, piece, i);
    free(named);
}

void kept_targets_free(kept_targets *self)
{
    for (size_t i = 0; i < self->count; i++)
        free((void *)self->sides.at[i].name);
    free(self->sides.at);
    free(self->sequences.at);
    free(self->circular.at);
}
