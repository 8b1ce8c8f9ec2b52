#include "search/database.h"

#include "base/numbers.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

static adiag_status copy_targets(struct adiag_database *self, const adiag_sequence *targets,
                                 adiag_error *error)
{
    size_t letters = 0;
    for (size_t index = 0; index < self->target_count; index++) {
        letters += targets[index].length;
        self->longest = MAX(self->longest, targets[index].length);
    }
    self->letters = (double)letters;
    char *next = NULL;
    TRY(TAKE(&self->memory, next, letters, error));
    TRY(TAKE(&self->memory, self->targets, self->target_count, error));
    for (size_t index = 0; index < self->target_count; index++) {
        self->targets[index] = (adiag_sequence){next, targets[index].length};
        if (targets[index].length)
            next = mempcpy(next, targets[index].letters, targets[index].length);
    }
    return ADIAG_OK;
}

static adiag_status encode_targets(struct adiag_database *self, adiag_error *error)
{
    TRY(TAKE(&self->memory, self->spans, self->target_count, error));
    TRY(TAKE(&self->memory, self->indices, self->target_count, error));
    const call owner = {self->context, self->scoring,
                        .batch = {.targets = self->targets, self->target_count}};
    chunk *all = &self->encoded;
    TRY(chunk_begin(all, &owner, self->target_count, error));
    for (size_t index = 0; index < self->target_count; index++) {
        TRY(chunk_add(all, true, whole_slice(&self->targets[index]),
                      &self->spans[self->ranked.count], error));
        if (is_ranked(&owner, index)) {
            self->indices[self->ranked.count++] = index;
            self->ranked.letters += self->targets[index].length;
        }
    }
    TRY(growable_renew(&all->codes.memory,
                       all->code_count + DATABASE_QUERY_ROOM + CHUNK_READABLE_PAST_END, error));
    job work;
    TRY(chunk_encode(all, self->scoring, self->context->pool, &work, error));
    self->codes_used = work.codes_used;
    return ADIAG_OK;
}

adiag_status database_create(adiag_context *context, const adiag_scoring *scoring,
                             const adiag_sequence *targets, size_t count,
                             struct adiag_database **made, adiag_error *error)
{
    struct adiag_database *self = allocate(1, sizeof *self, error);
    if (!self)
        return ADIAG_ERROR_MEMORY;
    *self = (struct adiag_database){context, scoring, .target_count = count};
    adiag_status status = copy_targets(self, targets, error);
    if (status == ADIAG_OK)
        status = encode_targets(self, error);
    if (status == ADIAG_OK)
        *made = self;
    else
        adiag_database_free(self);
    return status;
}

void adiag_database_free(struct adiag_database *self)
{
    if (!self)
        return;
    if (self->held)
        free_held_targets(self->gpu, self->held);
    index_clear(&self->index);
    chunk_free(&self->encoded);
    arena_free(&self->memory);
    free(self);
}
