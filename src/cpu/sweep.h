/* Fills a region of one pair's matrix, tile by tile. */
#ifndef CPU_SWEEP_H
#define CPU_SWEEP_H

#include "cpu/workspace.h"

/* May be called from several threads at once. The grid lasts for the call, and `best`
 * includes its cells. */
typedef adiag_status (*grid_visitor)(void *context, const h_grid *kept, end_cell best,
                                     adiag_error *error);

/* Only `task` and `part` are needed; the rest says what to take from the cells. */
typedef struct sweep {
    const dp_pair *task;
    dp_region part;
    bool counted;   /* the cells count as progress */
    end_cell *best; /* improved by every cell where an alignment may end */

    /* Checkpoints: the lines across `axis` at each multiple of `spacing` inside the region, one
     * after another, each with its corner. The spacing is a multiple of WIDEST_VECTOR. */
    boundary_cell *lines;
    int axis;
    int32_t spacing;

    /* Sees the tiles that hold cells after `shown` on both axes. */
    grid_visitor visit;
    void *context;
    int32_t shown[2];
} sweep;

adiag_status sweep_run(const sweep *self, adiag_error *error);

/* Whether a visitor would be shown all of such a region as one grid. */
bool sweep_keeps_whole(const cpu_call *call, int32_t rows, int32_t columns);

/* How many of the threads a region of this size keeps busy. */
int sweep_threads(int threads, int32_t rows, int32_t columns);

/* The bytes of `budget` that it takes on one thread. On more, it always takes a row. */
size_t sweep_budget(const cpu_call *call, int32_t rows, int32_t columns);

#endif
