#include "base/memory.h"

#include "base/numbers.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { PLAIN_ALIGNMENT = 16, ALIGNMENT = 64, HUGE_PAGE = 2 << 20 };

struct arena_block {
    struct arena_block *next;
};

static void *allocate_with_header(size_t alignment, size_t header, size_t count, size_t size,
                                  adiag_error *error)
{
    size_t bytes = 0;
    void *memory = NULL;
    const bool overflows = __builtin_mul_overflow(count, size, &bytes) ||
                           __builtin_add_overflow(bytes, header, &bytes);
    /* Faulting in a large buffer 4 KiB at a time can cost more than filling it. */
    const bool huge = bytes >= 2 * (size_t)HUGE_PAGE;
    if (overflows || posix_memalign(&memory, huge ? HUGE_PAGE : alignment, bytes ? bytes : 1)) {
        explain(error, "out of memory: cannot allocate %.0f bytes", (double)count * (double)size);
        return NULL;
    }
    if (huge)
        (void)madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

void *allocate(size_t count, size_t size, adiag_error *error)
{
    return allocate_with_header(ALIGNMENT, 0, count, size, error);
}

void *allocate_plain(size_t count, size_t size, adiag_error *error)
{
    return allocate_with_header(PLAIN_ALIGNMENT, 0, count, size, error);
}

void *allocate_zeroed(size_t count, size_t size, adiag_error *error)
{
    void *memory = allocate(count, size, error);
    return memory ? memset(memory, 0, count * size) : NULL;
}

adiag_status growable_grow(growable *self, size_t count, size_t size, adiag_error *error)
{
    count = MAX(count, self->bytes / size / 2 * 3);
    void *larger = allocate(count, size, error);
    if (!larger)
        return ADIAG_ERROR_MEMORY;
    if (self->data)
        memcpy(larger, self->data, self->bytes);
    free(self->data);
    *self = (growable){larger, count * size};
    return ADIAG_OK;
}

void list_free(void *list)
{
    growable *self = list;
    free(self->data);
    *self = (growable){0};
}

adiag_status growable_renew(growable *self, size_t bytes, adiag_error *error)
{
    if (bytes <= self->bytes)
        return ADIAG_OK;
    list_free(self);
    return growable_grow(self, bytes, 1, error);
}

void *arena_take(arena *self, size_t count, size_t size, adiag_error *error)
{
    struct arena_block *block =
        allocate_with_header(PLAIN_ALIGNMENT, ALIGNMENT, count, size, error);
    if (!block)
        return NULL;
    block->next = __atomic_exchange_n(&self->blocks, block, __ATOMIC_RELAXED);
    return (char *)block + ALIGNMENT - (uintptr_t)block % ALIGNMENT;
}

void arena_rewind(arena *self, arena earlier)
{
    while (self->blocks != earlier.blocks) {
        struct arena_block *next = self->blocks->next;
        free(self->blocks);
        self->blocks = next;
    }
}

void arena_free(arena *self)
{
    arena_rewind(self, (arena){0});
}
