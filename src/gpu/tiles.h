/* The tiles that checkpoints cut a filled region into, as jobs of their own. */
#ifndef GPU_TILES_H
#define GPU_TILES_H

#include "gpu/wave_plan.h"

/* The tile that holds a cell, as far as that cell, in strips of the shape. */
wave_job tile_under(const wave_job *parent, const tiling *tiles, const wave_shape *shape,
                    path_cursor at);

/* Limits on the tiles of one launch. */
typedef struct tile_allowance {
    size_t count, bytes;
    int32_t strips;
} tile_allowance;

/* The other tiles that a path will cross if it keeps near the cursor's diagonal, or in its gap, in
 * the order it would reach them, as speculative jobs. Returns how many. */
size_t tiles_ahead(const wave_job *parent, const tiling *tiles, const wave_shape *shape,
                   path_cursor at, tile_allowance left, wave_job *speculative);

#endif
