/* Parts of one pair's matrix. Whatever has two of a thing keeps them by axis, so that one function
 * serves rows and columns alike. Positions count from the border, which is 0. */
#ifndef CPU_MATRIX_H
#define CPU_MATRIX_H

#include "base/numbers.h"
#include "core/scheme.h"

enum { ROWS, COLUMNS }; /* query letters, target letters */

/* What a cell hands to the cells across a line. */
typedef struct rim {
    int32_t h;
    int32_t gap; /* the best start for a gap that crosses: H, k cells back, less k * extend */
} rim;

/* A line of cells from `origin` on: either stored, or those of one gap that starts there. */
typedef struct edge {
    const rim *cells;
    int32_t origin;
    int32_t corner, open, extend, floor;
} edge;

/* The cells after start, up to end. sides[ROWS] is the column to their left and sides[COLUMNS] the
 * row above. A side may hold too little for a cell that no optimal path visits. */
typedef struct region {
    int32_t start[2], end[2];
    edge sides[2];
} region;

/* A cell where an alignment may end. */
typedef struct ending {
    int32_t score;
    int32_t at[2];
} ending;

/* Of a stored line with its corner. */
static inline size_t line_bytes(int32_t cells)
{
    return ((size_t)cells + 1) * sizeof(rim);
}

/* No H is lower. */
static inline int32_t score_floor(const scoring_scheme *scheme)
{
    return scheme->local ? 0 : -SCHEME_MAX_SCORE;
}

static inline bool starts_free(const scoring_scheme *scheme, int axis)
{
    return scheme->free_ends & (axis == ROWS ? ADIAG_FREE_QUERY_START : ADIAG_FREE_TARGET_START);
}

static inline bool ends_free(const scoring_scheme *scheme, int axis)
{
    return scheme->free_ends & (axis == ROWS ? ADIAG_FREE_QUERY_END : ADIAG_FREE_TARGET_END);
}

static inline edge gap_edge(const scoring_scheme *scheme, int32_t origin, int32_t corner)
{
    return (edge){NULL, origin, corner, scheme->open, scheme->extend, score_floor(scheme)};
}

static inline rim edge_at(const edge *line, int32_t position)
{
    const int64_t steps = position - line->origin;
    if (line->cells)
        return line->cells[steps];
    const int64_t value = line->corner - (steps ? line->open + steps * line->extend : 0);
    const int32_t h = (int32_t)MAX(value, line->floor);
    return (rim){h, h};
}

static inline int32_t extent(const region *part, int axis)
{
    return part->end[axis] - part->start[axis];
}

static inline region whole_matrix(const scoring_scheme *scheme, int32_t rows, int32_t columns)
{
    region whole = {.end = {rows, columns}};
    for (int axis = ROWS; axis <= COLUMNS; axis++)
        if (!starts_free(scheme, axis))
            whole.sides[axis] = gap_edge(scheme, 0, 0);
    return whole;
}

/* The tie rule: the highest score, then the first column, then the first row. */
static inline void offer_ending(ending *best, int32_t score, int32_t row, int32_t column)
{
    if (score > best->score ||
        (score == best->score &&
         (column < best->at[COLUMNS] || (column == best->at[COLUMNS] && row < best->at[ROWS]))))
        *best = (ending){score, {row, column}};
}

/* The best ending on the borders of a whole matrix. */
static inline ending border_ending(const scoring_scheme *scheme, const region *whole)
{
    ending best = {scheme->local ? 0 : INT32_MIN, {0, 0}};
    const int32_t rows = whole->end[ROWS], columns = whole->end[COLUMNS];
    if (ends_free(scheme, COLUMNS))
        offer_ending(&best, edge_at(&whole->sides[ROWS], rows).h, rows, 0);
    if (ends_free(scheme, ROWS))
        offer_ending(&best, edge_at(&whole->sides[COLUMNS], columns).h, 0, columns);
    return best;
}

#endif
