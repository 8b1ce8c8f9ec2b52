/* A DP region is a rectangle of one pair's matrix, with the two boundaries that it is filled from.
 * Whatever has two of a thing keeps them by axis, so that one function serves rows and columns
 * alike. Positions count from the matrix's border, which is 0. */
#ifndef CPU_REGION_H
#define CPU_REGION_H

#include "base/numbers.h"
#include "core/scheme.h"

enum { ROWS, COLUMNS }; /* query letters, target letters */

/* From first to last, both included. */
typedef struct interval {
    int32_t first, last;
} interval;

#define EMPTY_INTERVAL ((interval){INT32_MAX, INT32_MIN})

static inline bool is_empty(interval range)
{
    return range.first > range.last;
}

static inline interval overlap(interval one, interval other)
{
    return (interval){MAX(one.first, other.first), MIN(one.last, other.last)};
}

/* An empty one must be EMPTY_INTERVAL. */
static inline interval hull(interval one, interval other)
{
    return (interval){MIN(one.first, other.first), MAX(one.last, other.last)};
}

/* What a cell hands to the cells across a boundary. The next E or F is gap - open - extend. */
typedef struct boundary_cell {
    int32_t h;
    int32_t gap; /* the best start for a gap that crosses: H, k cells back, less k * extend */
} boundary_cell;

/* A line of cells from `origin` on: either stored, or those of one gap that starts there. */
typedef struct boundary {
    boundary_cell *cells;
    int32_t origin;
    interval stored; /* the other cells were skipped, and read as the floor */
    int32_t corner, open, extend, floor;
} boundary;

/* The cells after start, up to end. sides[ROWS] is the column to their left and sides[COLUMNS] the
 * row above. A side may hold another value for a cell that no optimal path visits. */
typedef struct dp_region {
    int32_t start[2], end[2];
    boundary sides[2];
} dp_region;

/* A cell where an alignment may end. */
typedef struct end_cell {
    int32_t score;
    int32_t at[2];
} end_cell;

/* Of a stored line with its corner. */
static inline size_t line_bytes(int32_t cells)
{
    return ((size_t)cells + 1) * sizeof(boundary_cell);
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

static inline boundary gap_boundary(const scoring_scheme *scheme, int32_t origin, int32_t corner)
{
    return (boundary){NULL,         origin,         EMPTY_INTERVAL,     corner,
                      scheme->open, scheme->extend, score_floor(scheme)};
}

static inline boundary_cell boundary_at(const boundary *line, int32_t position)
{
    const int64_t steps = position - line->origin;
    if (line->cells && position >= line->stored.first && position <= line->stored.last)
        return line->cells[steps];
    if (line->cells)
        return (boundary_cell){line->floor, line->floor};
    const int64_t value = line->corner - (steps ? line->open + steps * line->extend : 0);
    const int32_t h = (int32_t)MAX(value, line->floor);
    return (boundary_cell){h, h};
}

static inline int32_t extent(const dp_region *part, int axis)
{
    return part->end[axis] - part->start[axis];
}

/* Those of a side, with its corner. */
static inline interval positions(const dp_region *part, int axis)
{
    return (interval){part->start[axis], part->end[axis]};
}

static inline uint64_t cells_in(const dp_region *part)
{
    return (uint64_t)extent(part, ROWS) * (uint64_t)extent(part, COLUMNS);
}

static inline dp_region whole_matrix(const scoring_scheme *scheme, int32_t rows, int32_t columns)
{
    dp_region whole = {.end = {rows, columns}};
    for (int axis = ROWS; axis <= COLUMNS; axis++)
        if (!starts_free(scheme, axis))
            whole.sides[axis] = gap_boundary(scheme, 0, 0);
    return whole;
}

/* The tie rule: the highest score, then the first column, then the first row. */
static inline void offer_end(end_cell *best, int32_t score, int32_t row, int32_t column)
{
    if (score > best->score ||
        (score == best->score &&
         (column < best->at[COLUMNS] || (column == best->at[COLUMNS] && row < best->at[ROWS]))))
        *best = (end_cell){score, {row, column}};
}

/* The best end cell on the borders of a whole matrix. */
static inline end_cell border_end(const scoring_scheme *scheme, const dp_region *whole)
{
    end_cell best = {scheme->local ? 0 : INT32_MIN, {0, 0}};
    const int32_t rows = whole->end[ROWS], columns = whole->end[COLUMNS];
    if (ends_free(scheme, COLUMNS))
        offer_end(&best, boundary_at(&whole->sides[ROWS], rows).h, rows, 0);
    if (ends_free(scheme, ROWS))
        offer_end(&best, boundary_at(&whole->sides[COLUMNS], columns).h, 0, columns);
    return best;
}

#endif
