#include "pipeline/kept_targets.h"

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

/* One allocation, which starts with the name. */
static adiag_status copy_target(kept_targets *self, const sequence_block *piece, size_t index,
                                adiag_error *error)
{
    TRY(RESERVE(self->copies, self->count + 1, error));
    row_side side = row_side_of(piece, index);
    const char *description = side.description ? side.description : "";
    const size_t length = side.sequence.length, unmasked = side.unmasked ? length : 0;
    char *name = malloc(strlen(side.name) + strlen(description) + 2 + length + unmasked);
    if (!name)
        return OUT_OF_MEMORY(error);
    char *after_name = stpcpy(name, side.name) + 1;
    char *letters = stpcpy(after_name, description) + 1;
    side.name = name;
    side.description = after_name;
    side.sequence.letters = length ? memcpy(letters, side.sequence.letters, length) : letters;
    side.unmasked = unmasked ? memcpy(letters + length, side.unmasked, length) : NULL;
    side.block = NULL;
    self->copies.at[self->count++] = (target_copy){side, piece->circular && piece->circular[index]};
    return ADIAG_OK;
}

static int by_number(const void *number, const void *copy)
{
    const size_t one = *(const size_t *)number, other = ((const target_copy *)copy)->side.number;
    return (one > other) - (one < other);
}

const target_copy *kept_target(const kept_targets *self, size_t target)
{
    return self->gathered
               ? &self->copies.at[target]
               : bsearch(&target, self->copies.at, self->count, sizeof(target_copy), by_number);
}

adiag_status keep_named_targets(kept_targets *self, const adiag_results *rows,
                                const sequence_block *piece, adiag_error *error)
{
    const size_t old = self->count;
    bool *named = allocate_zeroed(old + piece->count, sizeof *named, error);
    if (!named)
        return ADIAG_ERROR_MEMORY;
    for (size_t i = 0; i < adiag_results_count(rows); i++) {
        const size_t target = adiag_results_get(rows, i)->target;
        named[target >= piece->first ? old + target - piece->first
                                     : (size_t)(kept_target(self, target) - self->copies.at)] =
            true;
    }
    self->count = 0;
    for (size_t i = 0; i < old; i++)
        if (named[i])
            self->copies.at[self->count++] = self->copies.at[i];
        else
            free((void *)self->copies.at[i].side.name);
    adiag_status status = ADIAG_OK;
    for (size_t i = 0; status == ADIAG_OK && i < piece->count; i++)
        if (named[old + i])
            status = copy_target(self, piece, i, error);
    free(named);
    return status;
}

adiag_status gather_kept_targets(kept_targets *self, adiag_error *error)
{
    self->gathered = allocate(self->count, sizeof *self->gathered + sizeof(bool), error);
    if (!self->gathered)
        return ADIAG_ERROR_MEMORY;
    bool *circular = (bool *)(self->gathered + self->count);
    for (size_t i = 0; i < self->count; i++) {
        self->gathered[i] = self->copies.at[i].side.sequence;
        circular[i] = self->copies.at[i].circular;
        self->circular = circular[i] ? circular : self->circular;
    }
    return ADIAG_OK;
}

void kept_targets_free(kept_targets *self)
{
    if (!self)
        return;
    for (size_t i = 0; i < self->count; i++)
        free((void *)self->copies.at[i].side.name);
    free(self->copies.at);
    free(self->gathered);
    free(self);
}
