/* Cutting a long target into overlapping windows, which are scored as pairs of their own.
 *
 * Neighbours overlap by the longest span of an optimal alignment, so the first window that has the
 * best score is the first that holds the end cell, and it holds every optimal path to that cell.
 * Tracing it alone therefore gives the whole target's alignment, ties included.
 *
 * A long query is the long target of the scoring's mirror. */
#ifndef SHORTCUTS_WINDOWS_H
#define SHORTCUTS_WINDOWS_H

#include "core/engine.h"

typedef struct window_policy {
    double lane_cells; /* the work, shared evenly among the engines' lanes */
    bool traced;
    size_t longest_step; /* that the budget allows for */
    size_t most;         /* windows in one target; at least 1 */
    double upkeep_cells; /* what a window costs beyond its own cells */
} window_policy;

/* Window k starts at letter k * step, and is `length` long or ends with the target. */
typedef struct window_plan {
    size_t count, step, length;
} window_plan;

/* Whether n target letters are many times what an optimal alignment of m query letters can span. */
bool is_lopsided(const scoring_scheme *scheme, size_t m, size_t n);

/* One window is the whole target. */
window_plan plan_windows(const window_policy *policy, const scoring_scheme *scheme, size_t m,
                         size_t n);

#endif
