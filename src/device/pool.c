#include "device/pool.h"

#include "base/numbers.h"
#include "base/status.h"

/* Spares beyond this many are sizes that nobody has asked for lately. */
enum { MAX_SPARES = 160 };

static void swap_blocks(pool *self, size_t a, size_t b)
{
    const pool_block block = self->blocks[a];
    self->blocks[a] = self->blocks[b];
    self->blocks[b] = block;
}

void pool_drop_spares(pool *self)
{
    while (self->count > self->depth) {
        const pool_block *spare = &self->blocks[--self->count];
        self->source.give_back(self->source.owner, spare->memory);
        self->allocated -= spare->size;
    }
}

void pool_set_budget(pool *self, size_t budget)
{
    if (self->allocated > budget)
        pool_drop_spares(self);
    self->budget = budget;
    self->peak = self->allocated;
}

size_t pool_spare_for(const pool *self, size_t bytes)
{
    size_t best = 0;
    for (const pool_block *spare = self->blocks + self->depth; spare < self->blocks + self->count;
         spare++)
        if (spare->size >= bytes && (best == 0 || spare->size < best))
            best = spare->size;
    return best;
}

static adiag_status add_spare(pool *self, size_t bytes, adiag_error *error)
{
    if (self->allocated + bytes > MIN(self->budget, self->ceiling) ||
        self->count - self->depth >= MAX_SPARES || self->count == POOL_BLOCKS)
        pool_drop_spares(self);
    void *memory = NULL;
    adiag_status status = self->source.take(self->source.owner, bytes, &memory, error);
    if (status == ADIAG_ERROR_MEMORY && self->count > self->depth) {
        pool_drop_spares(self);
        status = self->source.take(self->source.owner, bytes, &memory, error);
    }
    TRY(status);
    self->blocks[self->count++] = (pool_block){memory, bytes};
    self->allocated += bytes;
    self->peak = MAX(self->peak, self->allocated);
    return ADIAG_OK;
}

adiag_status pool_push(pool *self, size_t bytes, void **memory, adiag_error *error)
{
    if (self->depth == POOL_BLOCKS)
        return FAIL(error, ADIAG_ERROR_MEMORY,
                    "this needs more than %d blocks of GPU memory at once", POOL_BLOCKS);
    if (bytes > pool_available(self))
        return FAIL(error, ADIAG_ERROR_MEMORY,
                    "too little GPU memory: this needs at least %.0f KiB and may use %zu KiB",
                    ceil(((double)self->used + (double)bytes) / 1024),
                    MIN(self->budget, self->ceiling) / 1024);
    size_t found = self->depth;
    while (found < self->count && self->blocks[found].size != bytes)
        found++;
    if (found == self->count) {
        TRY(add_spare(self, bytes, error));
        found = self->count - 1;
    }
    swap_blocks(self, found, self->depth);
    *memory = self->blocks[self->depth++].memory;
    self->used += bytes;
    return ADIAG_OK;
}

void pool_pop_to(pool *self, size_t depth)
{
    while (self->depth > depth)
        self->used -= self->blocks[--self->depth].size;
}
