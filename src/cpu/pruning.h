/* Which cells can lie on a path that ends with at least a given score. With r rows and c columns
 * left, no path gains more than
 *
 *     finish = highest * min(r, c) - extend * |r - c|     without the gap where that end is free
 *
 * and a cell is live if H + finish reaches the score. Two facts make the rest needless:
 *
 * - H + finish never rises along a path, so a live cell's H comes from live cells alone. A dead
 *   cell may hold any value that leaves it dead, and no traceback can take it for a step.
 * - H + finish never rises along a diagonal, as H(i+1, j+1) <= H(i, j) + highest. So the live cells
 *   of a region are on the diagonals that cross its boundaries in live cells. */
#ifndef CPU_PRUNING_H
#define CPU_PRUNING_H

#include "core/engine.h"
#include "cpu/region.h"

typedef struct score_goal {
    int64_t score; /* ANY_SCORE or less leaves every cell live */
    int32_t end[2];
    int32_t highest, extend[2]; /* by the axis that has letters left over */
} score_goal;

/* For paths that end wherever the mode lets them, in a matrix that ends with the region. */
score_goal goal_at_any_end(const scoring_scheme *scheme, const dp_region *part, int64_t score);

/* For paths that end in the region's last cell. */
score_goal goal_at_last_cell(const scoring_scheme *scheme, const dp_region *part, int64_t score);

/* The lowest H with which a cell is live. */
static inline int64_t live_score(const score_goal *goal, int32_t row, int32_t column)
{
    const int64_t rows = goal->end[ROWS] - row, columns = goal->end[COLUMNS] - column;
    if (goal->score <= ANY_SCORE)
        return ANY_SCORE;
    if (rows > columns)
        return goal->score - goal->highest * columns + goal->extend[ROWS] * (rows - columns);
    return goal->score - goal->highest * rows + goal->extend[COLUMNS] * (columns - rows);
}

/* From the first to the last live cell of a line along `axis`, which lies at `across` on the other,
 * of those `within`. */
interval live_cells(const score_goal *goal, const boundary *line, int axis, int32_t across,
                    interval within);

/* The diagonals, numbered column - row, that hold the region's live cells. */
interval live_diagonals(const score_goal *goal, const dp_region *part);

/* The most cells, less one, that can be live on a line along `axis`. */
int32_t live_width(const score_goal *goal, const dp_region *part, int axis);

/* A score that is dead in every cell of the region, or the scheme's floor. Raising lower values to
 * it keeps those that stand for skipped cells from widening the lanes. */
int32_t dead_score(const scoring_scheme *scheme, const score_goal *goal, const dp_region *part);

#endif
