/* The walk back from an alignment's end. It needs only H: each move is rebuilt from the scores. */
#ifndef CPU_WALK_H
#define CPU_WALK_H

#include "cpu/workspace.h"

typedef struct walker {
    const problem *task;
    ending end;
    cigar_builder cigar; /* in the first thread's workspace */
    bool in_gap;         /* a gap along gap_axis starts here or further back */
    int gap_axis;
    int64_t value; /* H here; in a gap, the value of its start (see rim) */
} walker;

walker walker_from(const problem *task, ending end);

static inline int32_t walker_at(const walker *self, int axis)
{
    return axis == ROWS ? self->cigar.i : self->cigar.j;
}

/* Whether there is a step to take in a region that holds the walker or lies before it. */
bool walker_is_inside(const walker *self, const region *part);

/* Walks until the alignment starts or the grid is left. */
adiag_status walker_cross(walker *self, const grid *kept, adiag_error *error);

adiag_status walker_finish(walker *self, path *result, adiag_error *error);

#endif
