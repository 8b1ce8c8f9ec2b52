/* A stack of allocations within a budget, which keeps released blocks, its spares, for the next
 * call. */
#ifndef DEVICE_POOL_H
#define DEVICE_POOL_H

#include <antidiag/antidiag.h>

typedef struct pool_source {
    adiag_status (*take)(void *owner, size_t bytes, void **memory, adiag_error *error);
    void (*give_back)(void *owner, void *memory);
    void *owner;
} pool_source;

typedef struct pool_block {
    void *memory;
    size_t size;
} pool_block;

enum { POOL_BLOCKS = 256 };

/* Starts with the source, the budget and the ceiling set and the rest zero. */
typedef struct pool {
    pool_source source;
    size_t budget;
    size_t ceiling;               /* what other processes leave of the card */
    size_t used, allocated, peak; /* bytes: on the stack, with the spares, and the most of those */
    size_t depth, count;          /* blocks on the stack, and with the spares */
    pool_block blocks[POOL_BLOCKS]; /* the stack, then the spares */
} pool;

/* Takes exactly `bytes` of the budget, so that a plan made from pool_available always fits. */
adiag_status pool_push(pool *self, size_t bytes, void **memory, adiag_error *error);
void pool_pop_to(pool *self, size_t depth);
void pool_drop_spares(pool *self);
/* Drops the spares if they no longer fit, and starts the peak afresh. */
void pool_set_budget(pool *self, size_t budget);
size_t pool_spare_for(const pool *self, size_t bytes); /* as device_spare_for */

static inline size_t pool_available(const pool *self)
{
    return (self->ceiling < self->budget ? self->ceiling : self->budget) - self->used;
}

#endif
