#include "search/database.h"

#include "base/numbers.h"
#include "base/status.h"
#include "search/score_all.h"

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
    self->targets = arena_take(&self->memory, self->target_count, sizeof *self->targets, error);
    char *next = arena_take(&self->memory, letters, 1, error);
    if (!self->targets || !next)
        return ADIAG_ERROR_MEMORY;
    for (size_t index = 0; index < self->target_count; index++) {
        self->targets[index] = (adiag_sequence){next, targets[index].length};
        if (targets[index].length)
            next = mempcpy(next, targets[index].letters, targets[index].length);
    }
    return ADIAG_OK;
}

/* The database takes over the chunk's codes. */
static adiag_status encode_targets(struct adiag_database *self, chunk *all, adiag_error *error)
{
    self->spans = arena_take(&self->memory, self->target_count, sizeof *self->spans, error);
    self->indices = arena_take(&self->memory, self->target_count, sizeof *self->indices, error);
    if (!self->spans || !self->indices)
        return ADIAG_ERROR_MEMORY;
    const call owner = {self->context, self->scoring,
                        .batch = {.targets = self->targets, self->target_count}};
    TRY(chunk_begin(all, &owner, self->target_count, error));
    for (size_t index = 0; index < self->target_count; index++) {
        TRY(chunk_add(all, true, whole_slice(&self->targets[index]),
                      &self->spans[self->ranked_count], error));
        if (is_ranked(&owner, index)) {
            self->indices[self->ranked_count++] = index;
            self->ranked_letters += self->targets[index].length;
        }
    }
    TRY(growable_renew(&all->codes.memory,
                       all->code_count + DATABASE_QUERY_ROOM + CHUNK_READABLE_PAST_END, error));
    job work;
    TRY(chunk_encode(all, self->scoring, self->context->pool, &work, error));
    self->codes = all->codes.at;
    self->code_count = work.code_count;
    self->codes_used = work.codes_used;
    all->codes.at = NULL;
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
    chunk all = {0};
    if (status == ADIAG_OK)
        status = encode_targets(self, &all, error);
    chunk_free(&all);
    if (status == ADIAG_OK)
        *made = self;
    else
        database_free(self);
    return status;
}

void database_free(struct adiag_database *self)
{
    if (!self)
        return;
    if (self->held)
        free_held_targets(self->gpu, self->held);
    index_clear(&self->index);
    free(self->codes);
    arena_free(&self->memory);
    free(self);
}

adiag_status database_hold(struct adiag_database *self, device *gpu, adiag_error *error)
{
    if (self->held)
        return ADIAG_OK;
    self->gpu = gpu;
    const job targets = {.codes = self->codes, .code_count = self->code_count};
    return hold_targets(gpu, &targets, self->spans, self->ranked_count, DATABASE_QUERY_ROOM,
                        &self->held, error);
}

void database_add_queries(const struct adiag_database *self, job *work, span *queries, size_t count)
{
    memcpy(self->codes + self->code_count, work->codes, work->code_count + CHUNK_READABLE_PAST_END);
    for (size_t at = 0; at < count; at++)
        queries[at].offset += self->code_count;
    work->codes = self->codes;
    work->code_count += self->code_count;
    work->codes_used = MAX(work->codes_used, self->codes_used);
}
