#include "io/byte_buffer.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGE = 4 << 20 };

void (*on_out_of_memory)(void) = abort;

void out_of_memory(void)
{
    on_out_of_memory();
    abort();
}

void byte_buffer_grow(byte_buffer *self, size_t count)
{
    self->capacity = self->size + MAX(count + 64, self->capacity);
    self->bytes = must_have(realloc(self->bytes, self->capacity));
    /* Faulting in small pages costs more than parsing what goes into them. The advice covers whole
     * pages on both sides, so that the mapping stays one and realloc can still move it uncopied. */
    const size_t lead = (uintptr_t)self->bytes % (size_t)sysconf(_SC_PAGESIZE);
    if (self->capacity >= LARGE)
        (void)madvise(self->bytes - lead, lead + self->capacity, MADV_HUGEPAGE);
}
