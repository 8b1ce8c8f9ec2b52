/* The memory of the readers and writers. They are part of the program alone and cannot go on
 * without it, so none of them checks for it: a lack of memory ends the run. */
#ifndef IO_BYTE_BUFFER_H
#define IO_BYTE_BUFFER_H

#include "base/memory.h"

#include <string.h>

/* Is called on any thread, and must not return. It is abort() until the program sets it. */
extern void (*on_out_of_memory)(void);
_Noreturn void out_of_memory(void);

/* For a step that only a lack of memory can fail. */
static inline void must(bool succeeded)
{
    if (!succeeded)
        out_of_memory();
}

static inline void *must_have(void *memory)
{
    must(memory != NULL);
    return memory;
}

#define GROW(array, count) must(RESERVE(array, count, NULL) == ADIAG_OK)

/* Bytes that grow at the end. A buffer starts as {0}, and its bytes are given to free(). */
typedef struct byte_buffer {
    char *bytes;
    size_t size, capacity;
} byte_buffer;

void byte_buffer_grow(byte_buffer *self, size_t count);

/* Room for `count` more bytes, which are not yet part of the size. */
static inline char *byte_buffer_room(byte_buffer *self, size_t count)
{
    if (count >= self->capacity - self->size)
        byte_buffer_grow(self, count);
    return self->bytes + self->size;
}

/* Takes in what has been written to the room, up to `end`. */
static inline void text_commit(byte_buffer *self, const char *end)
{
    self->size = (size_t)(end - self->bytes);
}

static inline void byte_buffer_append(byte_buffer *self, const void *bytes, size_t count)
{
    text_commit(self, mempcpy(byte_buffer_room(self, count), bytes, count));
}

#endif
