/* One strip of a sweep: sweep.c says when its next tile is due, and strip.c fills what is live of
 * it. */
#ifndef CPU_STRIP_H
#define CPU_STRIP_H

#include "cpu/sweep.h"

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
