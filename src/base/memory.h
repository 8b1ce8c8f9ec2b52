/* Checked host allocation. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <antidiag/antidiag.h>

/* count * size bytes on a 64-byte boundary, to be given to free(). NULL, with the error explained,
 * on overflow or when memory is out; a count of 0 succeeds. */
void *allocate(size_t count, size_t size, adiag_error *error);
void *allocate_zeroed(size_t count, size_t size, adiag_error *error);
/* With only malloc's alignment, which is so much quicker that it shows in the call for one pair. */
void *allocate_plain(size_t count, size_t size, adiag_error *error);

/* The function gets the address of a local variable when its scope ends, so TRY leaks nothing. */
#define FREED_BY(function) __attribute__((cleanup(function)))

/* Memory that grows and is used again. Starts as {0}; free() its data. */
typedef struct growable {
    void *data;
    size_t bytes;
} growable;

/* The slow part of growable_reserve. */
adiag_status growable_grow(growable *self, size_t count, size_t size, adiag_error *error);

/* Makes room for count * size bytes, keeping the contents. */
static inline adiag_status growable_reserve(growable *self, size_t count, size_t size,
                                            adiag_error *error)
{
    return self->data && count <= self->bytes / size ? ADIAG_OK
                                                     : growable_grow(self, count, size, error);
}

/* A growable array of one type, whose elements are `at`. */
#define GROWABLE(type)   \
    union {              \
        growable memory; \
        type *at;        \
    }
#define RESERVE(array, count, error) \
    growable_reserve(&(array).memory, count, sizeof(__typeof__(*(array).at)), error)

/* The same with a count of the elements in use. APPEND evaluates the list more than once. */
#define LIST(type)      \
    struct {            \
        GROWABLE(type); \
        size_t count;   \
    }
#define APPEND(list, element, error)                         \
    (RESERVE(list, (list).count + 1, error) == ADIAG_OK      \
         ? ((list).at[(list).count++] = (element), ADIAG_OK) \
         : ADIAG_ERROR_MEMORY)
void list_free(void *list);

/* Makes room for so many bytes and no more. The contents may be lost, so the old memory and the new
 * are never held at once. */
adiag_status growable_renew(growable *self, size_t bytes, adiag_error *error);

/* Many allocations that are freed together. Starts as {0}; several threads may take at once. */
typedef struct arena {
    struct arena_block *blocks;
} arena;

/* Like allocate, and as costly: take room for many small things at a time. */
void *arena_take(arena *self, size_t count, size_t size, adiag_error *error);
#define TAKE(arena, pointer, count, error)                                       \
    (((pointer) = arena_take(arena, count, sizeof *(pointer), error)) ? ADIAG_OK \
                                                                      : ADIAG_ERROR_MEMORY)
/* Frees what was taken since `earlier` was copied from it. */
void arena_rewind(arena *self, arena earlier);
void arena_free(arena *self);

#endif
