/* The traceback back from an alignment's end. It needs only H: each move is rebuilt from the
 * scores. */
#ifndef CPU_TRACEBACK_H
#define CPU_TRACEBACK_H

#include "cpu/workspace.h"

typedef struct traceback_state {
    const pair_problem *task;
    end_cell end;
    cigar_builder cigar; /* in the first thread's workspace */
    bool in_gap;         /* a gap along gap_axis starts here or further back */
    int gap_axis;
    int64_t value; /* H here; in a gap, the value of its start (see boundary_cell) */
} traceback_state;

traceback_state traceback_from(const pair_problem *task, end_cell end);

static inline int32_t traceback_at(const traceback_state *self, int axis)
{
    return axis == ROWS ? self->cigar.i : self->cigar.j;
}

/* Whether there is a step to take in a region that holds the traceback or lies before it. */
bool traceback_is_inside(const traceback_state *self, const dp_region *part);

/* Walks until the alignment starts or the grid is left. */
adiag_status traceback_cross(traceback_state *self, const h_grid *kept, adiag_error *error);

adiag_status traceback_finish(traceback_state *self, path *result, adiag_error *error);

#endif
