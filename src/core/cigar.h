/* Builds a CIGAR during a traceback, which meets the columns last first. Every traceback on the
 * host starts a builder at the end cell, prepends the moves, and finishes it into a path. */
#ifndef CORE_CIGAR_H
#define CORE_CIGAR_H

#include "core/recurrence.h"

typedef struct cigar_builder {
    int32_t i, j;           /* the cell that the traceback has reached */
    adiag_run *first, *end; /* the CIGAR grows down from the end of a buffer */
} cigar_builder;

/* Makes room for so many more runs, in a builder whose runs are all in `buffer` or that has none
 * and two NULL pointers. A caller may instead point it at the end of room for most_runs. */
adiag_status cigar_reserve(cigar_builder *self, growable *buffer, size_t runs, adiag_error *error);

/* Steps back over `length` columns of one kind, which may be none. */
static inline void cigar_prepend(cigar_builder *self, char op, int32_t length)
{
    if (self->first != self->end && self->first->op == op)
        self->first->length += (uint32_t)length;
    else if (length)
        *--self->first = (adiag_run){(uint32_t)length, op};
    self->i -= op == 'D' ? 0 : length;
    self->j -= op == 'I' ? 0 : length;
}

/* One thread's room for finished CIGARs. It takes growing blocks from an arena, so that a short
 * CIGAR costs no allocation. Starts as {.store = arena}, and is void once the arena is freed. */
typedef struct cigar_pool {
    arena *store;
    adiag_run *next;
    size_t left, used;
} cigar_pool;

/* Room for so many runs, at least one; NULL when memory is out. */
adiag_run *cigar_pool_take(cigar_pool *pool, size_t count, adiag_error *error);

/* Copies a path's CIGAR to the pool, and points the path at the copy. */
adiag_status cigar_keep(cigar_pool *pool, path *found, adiag_error *error);

/* Ends a traceback that has stopped or met a border, which may add one run, and completes the path
 * whose score and ends it started from. The CIGAR is copied to the pool. */
adiag_status cigar_finish(cigar_builder *self, const scoring_scheme *scheme, cigar_pool *pool,
                          path *found, adiag_error *error);

/* The error for a traceback that found no move. */
adiag_status lost_path(adiag_error *error);

#endif
