/* The vector engine's traceback. The kernels store no moves, so it rebuilds each from H: diagonal
 * if H(i-1, j-1) = H(i, j) - s(i, j), else the longest deletion with H(i, j-k) = H(i, j) + open +
 * k * extend, else the longest such insertion. That is the tie rule of docs/algorithm.md. */
#ifndef CPU_TRACEBACK_H
#define CPU_TRACEBACK_H

#include "cpu/call.h"

typedef struct traceback {
    const dp_pair *dp;
    end_cell end;
    cigar_builder cigar; /* in the first thread's workspace */
    bool in_gap;         /* a gap along gap_axis starts here or further back */
    int gap_axis;
    int64_t value; /* H here; in a gap, the value of its start (see boundary_cell) */
} traceback;

traceback traceback_from(const dp_pair *dp, end_cell end);

static inline int32_t traceback_at(const traceback *self, int axis)
{
    return axis == ROWS ? self->cigar.i : self->cigar.j;
}

/* Whether there is a step to take in a region that holds the traceback or lies before it. */
bool traceback_is_inside(const traceback *self, const dp_region *part);

/* If the traceback is in a gap that runs through the whole region, as its far side shows, follows
 * it there and returns true. The region's cells are then not needed. */
bool traceback_pass_through(traceback *self, const dp_region *part);

/* Steps back until the alignment starts or the grid is left. */
adiag_status traceback_cross(traceback *self, const h_grid *kept, adiag_error *error);

adiag_status traceback_finish(traceback *self, path *result, adiag_error *error);

#endif
