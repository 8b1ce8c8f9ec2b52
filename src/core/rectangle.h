/* How an engine writes a cell of the matrix into the rectangle that adiag_dump asked for. */
#ifndef CORE_RECTANGLE_H
#define CORE_RECTANGLE_H

#include "core/engine.h"

static inline int32_t *rectangle_slot(const rectangle *part, int32_t i, int32_t j)
{
    return &part->values[(size_t)((i - part->origin_row) / part->row_step) * part->stride +
                         (size_t)((j - part->origin_column) / part->column_step)];
}

/* Takes the one of a cell's values that the rectangle shows. The cell must lie inside the
 * rectangle. */
static inline void rectangle_put(const rectangle *part, int32_t i, int32_t j, int32_t h, int32_t e,
                                 int32_t f, int32_t move)
{
    const int32_t shown[] = {[ADIAG_SHOW_H] = h,
                             [ADIAG_SHOW_E] = e,
                             [ADIAG_SHOW_F] = f,
                             [ADIAG_SHOW_TRACE] = move,
                             [ADIAG_SHOW_DIAGONAL] = i && j ? (int32_t)((int64_t)i + j - 1) : 0};
    int32_t *value = rectangle_slot(part, i, j);
    if (shown[part->show] > *value)
        *value = shown[part->show];
}

#endif
