#include "cpu/pruning.h"

#include <stdlib.h>

score_goal goal_at_last_cell(const scoring_scheme *scheme, const dp_region *part, int64_t score)
{
    return (score_goal){score,
                        {part->end[ROWS], part->end[COLUMNS]},
                        scheme->highest,
                        {scheme->extend, scheme->extend}};
}

score_goal goal_at_any_end(const scoring_scheme *scheme, const dp_region *part, int64_t score)
{
    score_goal goal = goal_at_last_cell(scheme, part, score);
    for (int axis = ROWS; axis <= COLUMNS; axis++)
        if (ends_free(scheme, axis))
            goal.extend[axis] = 0;
    return goal;
}

static inline bool is_live(const score_goal *goal, const boundary *line, int axis, int32_t across,
                           int32_t position)
{
    return boundary_at(line, position).h >=
           (axis == ROWS ? live_score(goal, position, across) : live_score(goal, across, position));
}

/* The live cell that is nearest to `other`, where cells change from live to dead only once. */
static int32_t bisect(const score_goal *goal, const boundary *line, int axis, int32_t across,
                      int32_t live, int32_t other)
{
    if (is_live(goal, line, axis, across, other))
        return other;
    while (abs(other - live) > 1) {
        const int32_t middle = live + (other - live) / 2;
        *(is_live(goal, line, axis, across, middle) ? &live : &other) = middle;
    }
    return live;
}

/* Along one gap, H + finish may fall after the first cell, where the gap opens. It then rises or
 * holds up to the last diagonal, if that must be reached, and falls or holds from there. */
static interval live_along_gap(const score_goal *goal, const boundary *line, int axis,
                               int32_t across, interval within)
{
    const int64_t last_diagonal = (int64_t)goal->end[axis] - goal->end[!axis] + across;
    const int32_t peak = goal->extend[axis]
                             ? (int32_t)MIN(MAX(last_diagonal, within.first), within.last)
                             : within.first;
    const bool starts_live = is_live(goal, line, axis, across, within.first);
    if (!is_live(goal, line, axis, across, peak))
        return starts_live ? (interval){within.first, within.first} : EMPTY_INTERVAL;
    return (interval){bisect(goal, line, axis, across, peak, within.first),
                      bisect(goal, line, axis, across, peak, within.last)};
}

interval live_cells(const score_goal *goal, const boundary *line, int axis, int32_t across,
                    interval within)
{
    if (!line->cells)
        return live_along_gap(goal, line, axis, across, within);
    interval live = overlap(within, line->stored);
    while (live.first <= live.last && !is_live(goal, line, axis, across, live.first))
        live.first++;
    while (live.first < live.last && !is_live(goal, line, axis, across, live.last))
        live.last--;
    return is_empty(live) ? EMPTY_INTERVAL : live;
}

interval live_diagonals(const score_goal *goal, const dp_region *part)
{
    const int32_t top = part->start[ROWS], left = part->start[COLUMNS];
    const interval rows = live_cells(goal, &part->sides[ROWS], ROWS, left, positions(part, ROWS));
    const interval columns =
        live_cells(goal, &part->sides[COLUMNS], COLUMNS, top, positions(part, COLUMNS));
    return hull(is_empty(rows) ? rows : (interval){left - rows.last, left - rows.first},
                is_empty(columns) ? columns : (interval){columns.first - top, columns.last - top});
}

int32_t live_width(const score_goal *goal, const dp_region *part, int axis)
{
    const interval band = live_diagonals(goal, part);
    return is_empty(band) ? 0 : (int32_t)MIN((int64_t)band.last - band.first, extent(part, axis));
}

int32_t dead_score(const scoring_scheme *scheme, const score_goal *goal, const dp_region *part)
{
    /* The best finish is from the cell on a side that is nearest to the last diagonal. */
    int32_t at[2] = {part->start[ROWS], part->start[COLUMNS]};
    const int32_t rows = goal->end[ROWS] - at[ROWS], columns = goal->end[COLUMNS] - at[COLUMNS];
    const int axis = rows > columns ? ROWS : COLUMNS;
    at[axis] += MIN(abs(rows - columns), extent(part, axis));
    /* What grows from a raised value must still fit in 32 bits. */
    const int64_t most = SCHEME_MAX_SCORE - (int64_t)MIN(rows, columns) * scheme->highest;
    const int64_t dead = MIN(live_score(goal, at[ROWS], at[COLUMNS]) - 1, most);
    return (int32_t)MAX(dead, score_floor(scheme));
}
