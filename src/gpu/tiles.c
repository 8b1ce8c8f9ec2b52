#include "gpu/tiles.h"

#include "base/numbers.h"

enum { MOST_TILES_ALONG_GAP = 12 };

wave_job tile_under(const wave_job *parent, const tiling *tiles, const wave_shape *shape,
                    path_cursor at)
{
    const wave_region *outer = &parent->area;
    const size_t down = (size_t)((at.row - outer->top - 1) / tiles->rows);
    const size_t across = (size_t)((at.column - outer->left - 1) / tiles->columns);
    const int32_t top = (int32_t)down * tiles->rows;
    const int32_t left = (int32_t)across * tiles->columns;
    const boundary_word *row =
        down ? parent->saved_rows + (down - 1) * (size_t)tiles->row_pitch : outer->above;
    const boundary_word *column =
        across ? parent->saved_columns + (across - 1) * (size_t)tiles->column_pitch : outer->beside;
    wave_region area = {outer->top + top,
                        outer->left + left,
                        ROUND_UP(at.row - outer->top - top, strip_height(shape)),
                        at.column - outer->left - left,
                        row ? row + left : NULL,
                        column ? column + top : NULL,
                        outer->corner,
                        .band = 0};
    if (area.above && across)
        area.corner = area.above - 1;
    else if (area.beside && down)
        area.corner = area.beside - 1;
    return (wave_job){parent->query,       parent->target, area,
                      parent->padded_rows, parent->bound,  .start = at};
}

static bool spend(tile_allowance *left, const wave_shape *shape, const wave_region *area)
{
    const size_t bytes = wave_job_bytes(shape, area, WAVE_STORE);
    const int32_t strips = area->rows / strip_height(shape);
    if (left->count == 0 || bytes > left->bytes || strips > left->strips)
        return false;
    *left = (tile_allowance){left->count - 1, left->bytes - bytes, left->strips - strips};
    return true;
}

static size_t tiles_along_gap(const wave_job *parent, const tiling *tiles, const wave_shape *shape,
                              path_cursor at, tile_allowance left, wave_job *speculative)
{
    size_t listed = 0; /* with the cursor's own tile, which takes its share of the allowance */
    while (listed <= MOST_TILES_ALONG_GAP && at.column > parent->area.left &&
           at.row > MAX(parent->area.top, parent->padded_rows)) {
        wave_job tile = tile_under(parent, tiles, shape, at);
        tile.goal = WAVE_SPECULATIVE;
        if (!spend(&left, shape, &tile.area))
            break;
        if (listed++ > 0)
            speculative[listed - 2] = tile;
        if (at.state == CURSOR_IN_DELETION)
            at.column = tile.area.left;
        else
            at.row = tile.area.top;
    }
    return listed ? listed - 1 : 0;
}

size_t tiles_ahead(const wave_job *parent, const tiling *tiles, const wave_shape *shape,
                   path_cursor at, tile_allowance left, wave_job *speculative)
{
    if (at.state != CURSOR_IN_H)
        return tiles_along_gap(parent, tiles, shape, at, left, speculative);
    const int64_t margin = tiles->columns / 2;
    const int64_t diagonal = (int64_t)at.column - at.row;
    size_t count = 0;
    for (path_cursor corner = at; corner.row > MAX(parent->area.top, parent->padded_rows);) {
        const int64_t rightmost = MIN(corner.row + diagonal + margin, at.column);
        if (rightmost <= parent->area.left)
            break;
        corner.column = (int32_t)rightmost;
        wave_job tile;
        do {
            tile = tile_under(parent, tiles, shape, corner);
            tile.goal = WAVE_SPECULATIVE;
            if (!spend(&left, shape, &tile.area))
                return count;
            if (!region_holds(&tile.area, &at))
                speculative[count++] = tile;
            corner.column = tile.area.left;
        } while (corner.column > MAX(parent->area.left, tile.area.top + diagonal - margin));
        corner.row = tile.area.top;
    }
    return count;
}
