#include "core/cigar.h"

#include "base/numbers.h"
#include "base/status.h"

#include <string.h>

enum { LARGEST_BLOCK = 1 << 15 /* runs that a pool takes beyond its need */ };

adiag_status cigar_reserve(cigar_builder *self, growable *buffer, size_t runs, adiag_error *error)
{
    const size_t count = (size_t)(self->end - self->first), old = buffer->bytes / sizeof(adiag_run);
    TRY(growable_reserve(buffer, count + runs, sizeof(adiag_run), error));
    self->end = (adiag_run *)buffer->data + buffer->bytes / sizeof(adiag_run);
    self->first = self->end - count;
    if (buffer->bytes / sizeof(adiag_run) != old)
        memmove(self->first, (adiag_run *)buffer->data + (old - count), count * sizeof(adiag_run));
    return ADIAG_OK;
}

adiag_run *cigar_pool_take(cigar_pool *pool, size_t count, adiag_error *error)
{
    if (count > pool->left) {
        const size_t size = count + MIN(pool->used, LARGEST_BLOCK);
        pool->next = arena_take(pool->store, size, sizeof(adiag_run), error);
        pool->left = pool->next ? size : 0;
        if (!pool->next)
            return NULL;
    }
    pool->next += count;
    pool->left -= count;
    pool->used += count;
    return pool->next - count;
}

adiag_status cigar_keep(cigar_pool *pool, path *found, adiag_error *error)
{
    if (found->run_count == 0)
        return ADIAG_OK;
    adiag_run *copy = cigar_pool_take(pool, found->run_count, error);
    if (!copy)
        return ADIAG_ERROR_MEMORY;
    found->runs = memcpy(copy, found->runs, found->run_count * sizeof *copy);
    return ADIAG_OK;
}

adiag_status cigar_finish(cigar_builder *self, const scoring_scheme *scheme, cigar_pool *pool,
                          path *found, adiag_error *error)
{
    if (self->j == 0 && !is_free(scheme, ADIAG_FREE_QUERY_START))
        cigar_prepend(self, 'I', self->i);
    if (self->i == 0 && !is_free(scheme, ADIAG_FREE_TARGET_START))
        cigar_prepend(self, 'D', self->j);

    if (self->first == self->end) {
        *found = (path){0};
        return ADIAG_OK;
    }
    found->query_start = self->i;
    found->target_start = self->j;
    found->run_count = (uint32_t)(self->end - self->first);
    found->runs = self->first;
    return cigar_keep(pool, found, error);
}

adiag_status lost_path(adiag_error *error)
{
    return FAIL(error, ADIAG_ERROR_INTERNAL, "the traceback met a cell that no move explains");
}
