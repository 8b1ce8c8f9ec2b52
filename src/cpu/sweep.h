/* Fills a region of one pair's matrix, tile by tile. */
#ifndef CPU_SWEEP_H
#define CPU_SWEEP_H

#include "cpu/call.h"

typedef struct sweep sweep;

/* May be called from several threads at once. The grid and its sides are the visitor's for the
 * call, and `best` includes its cells. */
typedef adiag_status (*grid_visitor)(const sweep *pass, const h_grid *kept, end_cell best,
                                     adiag_error *error);

/* Only `dp`, `part` and `goal` are needed; the rest says what to take from the cells. */
struct sweep {
    const dp_pair *dp;
    dp_region part;
    score_goal goal; /* without a visitor, cells that cannot reach it or `best` are skipped */
    bool counted;    /* the cells count as progress */
    end_cell *best;  /* improved by every cell where an alignment may end */

    /* Checkpoints: the lines across `axis` at each multiple of `spacing` inside the region, which
     * is a multiple of WIDEST_VECTOR. Each starts empty, with room for line_width + 1 cells. */
    boundary *lines;
    int32_t line_width;
    int axis;
    int32_t spacing;

    /* Sees the tiles that hold cells after `shown` on both axes. */
    grid_visitor visit;
    void *context;
    int32_t shown[2];
};

adiag_status sweep_run(const sweep *self, adiag_error *error);

/* Whether a visitor would be shown all of such a region as one grid. */
bool sweep_keeps_whole(const cpu_call *call, int32_t rows, int32_t columns);

/* How many of the threads a region of this size keeps busy. */
int sweep_threads(int threads, int32_t rows, int32_t columns);

/* The bytes of a pair's `budget` that it takes on one thread. On more, it always takes a row. */
size_t sweep_budget(const cpu_call *call, int32_t rows, int32_t columns);

#endif
