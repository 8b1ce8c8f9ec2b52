#include "pipeline/kept_targets.h"

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

/* One allocation: a target as a block of one record, and its bytes. */
typedef struct target_copy {
    sequence_block block;
    adiag_sequence sequence;
    const char *name, *description, *unmasked;
    bool circular;
    char bytes[];
} target_copy;

static adiag_status copy_target(kept_targets *self, row_side side, adiag_error *error)
{
    TRY(RESERVE(self->sides, self->count + 1, error));
    const sequence_block *piece = side.block;
    const char *description = piece->descriptions ? piece->descriptions[side.index] : "";
    const size_t length = side.sequence.length, unmasked = piece->unmasked ? length : 0;
    target_copy *copy =
        malloc(sizeof(*copy) + strlen(side.name) + strlen(description) + 2 + length + unmasked);
    if (!copy)
        return OUT_OF_MEMORY(error);
    char *after_name = stpcpy(copy->bytes, side.name) + 1;
    char *letters = stpcpy(after_name, description) + 1;
    copy->description = after_name;
    copy->unmasked = letters + length;
    if (length > 0)
        memcpy(letters, side.sequence.letters, length);
    if (unmasked > 0)
        memcpy(letters + length, piece->unmasked[side.index], length);
    copy->name = copy->bytes;
    copy->sequence = (adiag_sequence){letters, length};
    copy->circular = piece->circular && piece->circular[side.index];
    copy->block = (sequence_block){.count = 1,
                                   .circular = &copy->circular,
                                   .sequences = &copy->sequence,
                                   .names = &copy->name,
                                   .descriptions = &copy->description,
                                   .unmasked = piece->unmasked ? &copy->unmasked : NULL};
    side.name = copy->name;
    side.sequence = copy->sequence;
    side.block = &copy->block;
    side.index = 0;
    self->sides.at[self->count++] = side;
    return ADIAG_OK;
}

static int by_number(const void *number, const void *side)
{
    const size_t one = *(const size_t *)number, other = ((const row_side *)side)->number;
    return (one > other) - (one < other);
}

const row_side *kept_target(const kept_targets *self, size_t target)
{
    return self->gathered
               ? &self->sides.at[target]
               : bsearch(&target, self->sides.at, self->count, sizeof(row_side), by_number);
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
                                     : (size_t)(kept_target(self, target) - self->sides.at)] = true;
    }
    self->count = 0;
    for (size_t i = 0; i < old; i++)
        if (named[i])
            self->sides.at[self->count++] = self->sides.at[i];
        else
            free((void *)self->sides.at[i].block);
    adiag_status status = ADIAG_OK;
    for (size_t i = 0; status == ADIAG_OK && i < piece->count; i++)
        if (named[old + i])
            status = copy_target(self, row_side_of(piece, i), error);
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
        self->gathered[i] = self->sides.at[i].sequence;
        circular[i] = *self->sides.at[i].block->circular;
        self->circular = circular[i] ? circular : self->circular;
    }
    return ADIAG_OK;
}

void kept_targets_free(kept_targets *self)
{
    if (!self)
        return;
    for (size_t i = 0; i < self->count; i++)
        free((void *)self->sides.at[i].block);
    free(self->sides.at);
    free(self->gathered);
    free(self);
}
