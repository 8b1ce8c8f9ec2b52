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

/* ---- A strip: sweep.c says when its next tile is due, and strip.c fills it ---- */

enum { ROW_COST = 128 }; /* cells that take as long as the two ends of a tile's row */

/* What a strip has left for the one below. */
typedef struct strip_bottom {
    boundary line;
    interval live;
    int32_t reached; /* the column up to which this is final */
} strip_bottom;

typedef struct tile_strip {
    const sweep *pass;
    workspace *space; /* of the thread that has it */
    int32_t number;
    dp_region part; /* the next tile, at its widest; its start moves on only under the lock */
    bool busy, shown;
    strip_bottom above;            /* as it was when the tile was claimed */
    strip_bottom below, published; /* the latter changes only under the lock */
    boundary_cell *left, *right;   /* from the strip's first row */
    boundary_cell *top, *bottom;   /* from the tile's first column */
    interval filled; /* the rows of `left` that hold something, apart from the corner */
    boundary_cell corner;
    end_cell best;
} tile_strip;

/* Fills or skips columns from the start of `part`, and moves its end to the last of them. That is
 * past the tile only where the strip above has got further. */
adiag_status strip_advance(tile_strip *self, adiag_error *error);

#endif
