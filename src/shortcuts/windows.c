#include "shortcuts/windows.h"

#include "base/numbers.h"
#include "core/recurrence.h"

enum {
    /* The overlaps are computed twice, which only a target of many overlaps repays. */
    FEWEST_OVERLAPS = 16,
    OVERLAPS_PER_STEP = 4,
    SHORTEST_STEP = 256,
    /* Longer targets take more of a card's memory, and more time where a coarse fill leaves them.
     * They are cut even when the lanes are full, as long as the overlaps are a negligible share. */
    LONG_STEP = 1 << 17,
    OVERLAPS_PER_LONG_STEP = 64,
    /* An engine spreads a longer query over several lanes by itself. */
    ROWS_PER_LANE = 1024
};

bool is_lopsided(const scoring_scheme *scheme, size_t m, size_t n)
{
    return n / FEWEST_OVERLAPS >= m && span_is_bounded(scheme) &&
           n / FEWEST_OVERLAPS >= longest_span(scheme, m);
}

window_plan plan_windows(const window_policy *policy, const scoring_scheme *scheme, size_t m,
                         size_t n)
{
    const window_plan whole = {1, n, n};
    if (!is_lopsided(scheme, m, n))
        return whole;

    const uint64_t overlap = longest_span(scheme, m);
    double wanted = policy->lane_cells / (double)MIN(m, ROWS_PER_LANE);
    /* Scoring pays n / step times for an overlap and the upkeep, and tracing for one step. */
    const double extra_columns = (double)overlap + policy->upkeep_cells / (double)m;
    if (policy->traced)
        wanted = fmin(wanted, sqrt((double)n * extra_columns));
    size_t step = (size_t)fmin(wanted, (double)policy->longest_step);
    step = MIN(step, MAX(OVERLAPS_PER_LONG_STEP * overlap, LONG_STEP));
    step = MAX(step, MAX(OVERLAPS_PER_STEP * overlap, SHORTEST_STEP));
    step = MAX(step, DIVIDE_UP(n, policy->most));
    if (2 * step > n)
        return whole;
    return (window_plan){DIVIDE_UP(n - overlap, step), step, step + overlap};
}
