/* A traceback's position and the CIGAR that it has gathered, last column first. */
#ifndef CORE_CIGAR_H
#define CORE_CIGAR_H

#include "core/recurrence.h"

typedef struct cigar_builder {
    int32_t i, j;
    adiag_run *first, *end; /* the CIGAR grows down from the end of a buffer */
} cigar_builder;

/* Steps back over `length` columns of one kind. */
static inline void cigar_prepend(cigar_builder *self, char op, int32_t length)
{
    if (self->first == self->end || self->first->op != op)
        *--self->first = (adiag_run){0, op};
    self->first->length += (uint32_t)length;
    self->i -= op == 'D' ? 0 : length;
    self->j -= op == 'I' ? 0 : length;
}

/* Ends a walk that has stopped or met a border, and completes the path whose score and ends it
 * started from. The CIGAR is copied to `runs`. */
adiag_status cigar_finish(cigar_builder *self, const scoring_scheme *scheme, arena *runs,
                          path *found, adiag_error *error);

/* The error for a traceback that found no move. */
adiag_status lost_path(adiag_error *error);

#endif
