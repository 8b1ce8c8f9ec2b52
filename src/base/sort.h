/* A stable radix sort of indices by an integer key, a byte at a time from the lowest. It
 * skips the bytes in which all keys agree, so short keys cost only the bytes that they use. */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include "base/workers.h"

typedef struct sort_item {
    uint64_t key;
    uint32_t index; /* the caller's */
} sort_item;

/* Largest key first, and equal keys in the order given. A long list is shared among the pool's
 * threads, unless it is NULL, as it must be inside a task. Needs memory for a copy of the list. */
adiag_status radix_sort(workers *pool, sort_item *items, size_t count, adiag_error *error);

#endif
