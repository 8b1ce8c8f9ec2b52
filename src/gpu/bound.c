/* Turns what is known of a pair into the bound by which the wavefront prunes it. */
#include "gpu/wave.h"

/* What a letter costs that lies beyond the alignment's diagonals at this end. */
static int32_t cost_at(const device_scheme *scheme, uint32_t end)
{
    return scheme->free_ends & end ? 0 : scheme->extend;
}

/* Every highest_dead must lie above DEAD_SCORE, and no two strips or panels may share a tag. */
static bool can_be_pruned(const device_scheme *scheme, int64_t m, int64_t n)
{
    const int64_t largest = 2000000000, lowest_strip = (int64_t)WARP * WAVE_BASE_ROWS;
    return (m + n + 4LL * CHUNK) * (scheme->highest + scheme->extend) + 2LL * scheme->open <
               largest &&
           MAX(m, n) / lowest_strip + 2 < (1LL << 32) / scheme->gap_range;
}

/* Ukkonen's band, on one side of the diagonals through the matrix's first and last cells: each one
 * further out loses a pair of letters, and leaves one more letter over at either end. */
static int64_t diagonals_beyond(int64_t spare, int64_t loss, int64_t most)
{
    return loss == 0 ? most : MAX(spare, 0) / loss + 1;
}

void set_bound(const device_scheme *scheme, int32_t least, wave_job *work)
{
    const int64_t m = work->area.rows, n = work->area.columns, highest = scheme->highest;
    if ((least == ANY_SCORE && !scheme->local) || !can_be_pruned(scheme, m, n))
        return;
    const int64_t best = highest * MIN(m, n);
    const int64_t worst = scheme->local ? 0 : -2LL * scheme->open - (m + n) * scheme->extend;
    const bool fixed = work->goal == WAVE_KNOWN_CELL;
    const score_bound bound = work->bound =
        (score_bound){(int32_t)MIN(MAX(least, worst), best + 1), (int32_t)m, (int32_t)n,
                      fixed ? scheme->extend : cost_at(scheme, ADIAG_FREE_QUERY_END),
                      fixed ? scheme->extend : cost_at(scheme, ADIAG_FREE_TARGET_END)};

    const int64_t first_rows = cost_at(scheme, ADIAG_FREE_QUERY_START);
    const int64_t first_columns = cost_at(scheme, ADIAG_FREE_TARGET_START);
    const int64_t wider = MAX(n - m, 0), taller = MAX(m - n, 0);
    /* What a path may lose against the best conceivable score, and still reach the bound. */
    const int64_t spare = best - bound.least + first_rows * work->padded_rows;
    const int64_t right = diagonals_beyond(spare - first_columns * wider - bound.row_cost * taller,
                                           highest + first_columns + bound.row_cost, n);
    const int64_t left = diagonals_beyond(spare - bound.column_cost * wider - first_rows * taller,
                                          highest + first_rows + bound.column_cost, m);
    const int64_t band = left + wider + taller + right;
    work->area.band = band < MAX(m, n) ? (int32_t)band : 0;
}
