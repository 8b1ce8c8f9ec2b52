/* Reads a rectangle of H, E, F or the moves out of the striped kernel's tiles, for adiag_dump.
 *
 * The tiles keep H, and E follows from it along a row. F is the E of the transposed matrix, since
 * the vertical gaps that tiles hand down leave out those that no alignment needs. */
#include "core/rectangle.h"
#include "cpu/sweep.h"

/* Tiles on other threads may share a block. */
static void raise_slot(const rectangle *part, int32_t row, int32_t column, int32_t value)
{
    int32_t *slot = rectangle_slot(part, row, column);
    int32_t seen = __atomic_load_n(slot, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange_n(slot, &seen, value, true, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED))
        continue;
}

/* The last position of the block that holds this one, or `end`. */
static int32_t block_end(int32_t position, int32_t origin, int32_t step, int32_t end)
{
    return (int32_t)MIN((int64_t)position + step - 1 - (position - origin) % step, end);
}

/* Moves one row of the tile's left side on to this column, and returns what is shown of its cell.
 * `above` is the H of the cell diagonally before, and becomes that for the next row. */
static inline int32_t derive(const dp_pair *dp, adiag_show show, int32_t row, int32_t column,
                             int32_t h, boundary_cell *left, int32_t *above)
{
    const scoring_scheme *scheme = dp->call->work->scheme;
    const int32_t e = left->gap - scheme->open - scheme->extend, diagonal = *above;
    *above = left->h;
    *left = (boundary_cell){h, MAX(left->gap - scheme->extend, h)};
    if (show != ADIAG_SHOW_TRACE)
        return show == ADIAG_SHOW_DIAGONAL ? row - 1 + column : e;
    const int32_t score =
        scheme->table[dp->letters[ROWS][row - 1]][dp->letters[COLUMNS][column - 1]];
    return tie_rule_move(scheme, h, diagonal + score, e);
}

/* Takes the grid by value, so that no store can alias it. */
static void read_column(const sweep *self, const h_grid kept, int32_t column)
{
    const rectangle *part = self->context;
    const adiag_show show = part->show;
    const bool transposed = show == ADIAG_SHOW_F;
    const int32_t top = kept.part.start[ROWS], end = kept.part.end[ROWS];
    const uint8_t *cells =
        kept.cells + (size_t)(column - 1 - kept.part.start[COLUMNS]) * kept.stride;
    boundary_cell *left = kept.part.sides[ROWS].cells;
    int32_t row = MAX(top, self->shown[ROWS]), above = left[row - top].h;
    left[row - top].h = grid_at(&kept, row, column);
    size_t lane = (size_t)((row - top) / kept.height), step = (size_t)((row - top) % kept.height);
    const int32_t block = transposed ? part->column_step : part->row_step;
    int64_t last =
        block_end(row + 1, transposed ? part->origin_column : part->origin_row, block, end);
    for (; row < end; last = MIN(last + block, end)) {
        int32_t value = INT32_MIN;
        while (row < last) {
            int32_t shown = striped_at(&kept, cells, step, lane);
            if (++step == (size_t)kept.height) {
                step = 0;
                lane++;
            }
            row++;
            if (show != ADIAG_SHOW_H)
                shown = derive(self->dp, show, row, column, shown, &left[row - top], &above);
            value = MAX(value, shown);
        }
        raise_slot(part, transposed ? column : row, transposed ? row : column, value);
    }
}

/* H itself is first pooled across a block's columns, in the kernel's vectors. */
static adiag_status read_grid(const sweep *self, const h_grid *kept, end_cell best,
                              adiag_error *error)
{
    (void)best, (void)error;
    const rectangle *part = self->context;
    const int32_t start = kept->part.start[COLUMNS], end = kept->part.end[COLUMNS];
    for (int32_t done = start; done < end;) {
        const int32_t first = done + 1;
        done = part->show == ADIAG_SHOW_H
                   ? block_end(first, part->origin_column, part->column_step, end)
                   : first;
        self->dp->call->simd->pool_columns(kept, first - 1 - start, done - first + 1);
        read_column(self, *kept, first);
    }
    return ADIAG_OK;
}

adiag_status dump_tiles(const dp_pair *dp, rectangle part, adiag_error *error)
{
    const int rows = part.show == ADIAG_SHOW_F ? COLUMNS : ROWS;
    sweep pass = {.dp = dp,
                  .part = dp->whole,
                  .goal = {.score = ANY_SCORE},
                  .counted = true,
                  .visit = read_grid,
                  .context = &part};
    pass.shown[rows] = part.first_row - 1;
    pass.shown[!rows] = part.first_column - 1;
    return sweep_run(&pass, error);
}
