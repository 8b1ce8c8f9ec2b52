/* Diagonal transition: an exact alignment in time that grows with its cost, not with the matrix.
 * docs/algorithm.md shows why it gives the tie rule's path. */
#include "cpu/kernels.h"
#include "shortcuts/workspace.h"

#include <stdlib.h>

enum { MOST_COST = 1 << 26 };

/* The waves up to cost s hold (s^2 - f^2) / (2 * step) cells, where `step` is the cost of widening
 * one by a diagonal, and f that of the diagonals between the two corners. */
int32_t affordable_cost(const wave_costs *costs, const mask_pair *part, double time)
{
    if (time > CACHED_WAVES_TIME)
        time = CACHED_WAVES_TIME + (time - CACHED_WAVES_TIME) / UNCACHED_SLOWDOWN;
    const bool skips = part->free_ends && costs->skip;
    const double step = skips ? costs->skip : costs->extend, apart = abs(part->n - part->m);
    const bool wide = part->free_ends && !skips; /* every wave spans both corners */
    const double forced = wide ? 0 : step * apart;
    const double half = step * (WAVE_TIME / WAVE_CELL_TIME + (wide ? apart : 0));
    const double cost =
        sqrt(half * half + forced * forced + 2 * step * time / WAVE_CELL_TIME) - half;
    return cost < forced ? -1 : (int32_t)MIN(cost, MOST_COST);
}

/* The tie rule's end: of the cells with the best total, the leftmost and then the top one. */
static void find_end(wave_search *self)
{
    self->end_i = self->part.m;
    self->end_j = self->part.n;
    for (int32_t cost = 0; self->part.free_ends & FREE_ENDS && cost <= self->total; cost++) {
        const cost_wave *wave = &self->store->waves.at[self->store->before + cost];
        for (int32_t d = wave->low; wave->total == self->total && d <= wave->high; d++) {
            const int32_t i = self->store->cells.at[wave->rows + d], j = i + d;
            if (cost_of_ending(&self->part, self->costs.skip, i, j) == self->total - cost &&
                (j < self->end_j || (j == self->end_j && i < self->end_i))) {
                self->end_i = i;
                self->end_j = j;
            }
        }
    }
}

adiag_status transition_search(shortcut_space *space, const mask_pair *part, int32_t most_cost,
                               bool by_pace, wave_search *search, adiag_error *error)
{
    const shortcut_setting *setting = space->setting;
    *search = (wave_search){.part = *part,
                            .costs = setting->scheme.costs,
                            .most_cost = most_cost,
                            .by_pace = by_pace,
                            .budget = setting->budget / 2,
                            .store = &space->waves,
                            .monitor = setting->monitor};
    if (most_cost < 0)
        return ADIAG_OK;
    /* A step that is too dear to take may as well be barely so. The waves look back that far. */
    search->costs.mismatch = MIN(search->costs.mismatch, most_cost + 1);
    search->costs.open = MIN(search->costs.open, most_cost + 1);
    search->costs.extend = MIN(search->costs.extend, most_cost + 1);
    TRY(setting->kernels->fill_waves(search, error));
    search->found &= !search->gave_up;
    if (search->found)
        find_end(search);
    space->filled_cells += (double)search->cell_count;
    space->time += search->wave_count * WAVE_TIME + (double)search->cell_count * WAVE_CELL_TIME;
    if (space->time <= space->next_poll)
        return ADIAG_OK;
    space->next_poll = space->time + POLL_TIME;
    return monitor_advance(setting->monitor, 0, error);
}

/* Whether C(i, j) <= cost, for a cell that an optimal path visits at that cost. */
static bool is_within(const wave_store *store, int32_t i, int32_t j, int32_t cost)
{
    if (cost < 0)
        return false;
    const cost_wave *wave = &store->waves.at[store->before + cost];
    return j - i >= wave->low && j - i <= wave->high && store->cells.at[wave->rows + j - i] >= i;
}

/* The longest gap that leads to a cell at its cost, or 0. (down, across) is one letter of it. */
static int32_t longest_gap(const shortcut_space *space, int32_t i, int32_t j, int32_t cost,
                           int32_t down, int32_t across)
{
    const wave_costs *costs = &space->setting->scheme.costs;
    int32_t longest = 0;
    for (int32_t length = 1; (i -= down) >= 0 && (j -= across) >= 0; length++) {
        cost -= costs->extend;
        if (!is_within(&space->waves, i, j, cost)) /* too dear even to lie inside the gap */
            break;
        if (is_within(&space->waves, i, j, cost - costs->open))
            longest = length;
    }
    return longest;
}

/* How many matches back from a cell H would be exactly 0, where a local traceback stops. */
static int32_t matches_to_zero(const wave_costs *costs, int32_t i, int32_t j, int32_t cost)
{
    if (costs->skip == 0)
        return 0;
    const int32_t letters = i + j - cost / costs->skip;
    return cost % costs->skip || letters % 2 ? INT32_MAX : letters / 2;
}

adiag_status transition_trace(const shortcut_space *space, const wave_search *search,
                              cigar_builder *cigar, growable *runs, adiag_error *error)
{
    const mask_pair *part = &search->part;
    const wave_costs *costs = &space->setting->scheme.costs;
    int32_t i = search->end_i, j = search->end_j;
    int32_t cost = search->total - (int32_t)cost_of_ending(part, costs->skip, i, j);
    const int32_t cheapest = MIN(costs->mismatch, costs->open + costs->extend);
    TRY(cigar_reserve(cigar, runs, 2 * (size_t)(cost / cheapest) + 3, error));
    while (i > 0 && j > 0) {
        const int32_t most =
            MIN(MIN(i, j), part->local ? matches_to_zero(costs, i, j, cost) : INT32_MAX);
        const int32_t matches = space->setting->kernels->matches_before(part, i, j, most);
        cigar_prepend(cigar, '=', matches);
        i -= matches;
        j -= matches;
        if (matches == most)
            break;
        int32_t gap = 0;
        if (is_within(&space->waves, i - 1, j - 1, cost - costs->mismatch)) {
            cigar_prepend(cigar, 'X', 1);
            i--, j--;
        } else if ((gap = longest_gap(space, i, j, cost, 0, 1))) {
            cigar_prepend(cigar, 'D', gap);
            j -= gap;
        } else if ((gap = longest_gap(space, i, j, cost, 1, 0))) {
            cigar_prepend(cigar, 'I', gap);
            i -= gap;
        } else {
            return lost_path(error);
        }
        cost -= gap ? costs->open + gap * costs->extend : costs->mismatch;
    }
    if (j == 0 && !(part->free_ends & ADIAG_FREE_QUERY_START))
        cigar_prepend(cigar, 'I', i);
    if (i == 0 && !(part->free_ends & ADIAG_FREE_TARGET_START))
        cigar_prepend(cigar, 'D', j);
    return ADIAG_OK;
}

int32_t count_mismatches(const shortcut_space *space, const mask_pair *part, int32_t most)
{
    int32_t count = 0;
    for (int32_t left = part->m; count <= most; count++, left--) {
        left -= space->setting->kernels->matches_before(part, left, left, left);
        if (left == 0)
            break;
    }
    return count;
}

adiag_status prepend_diagonal(const shortcut_space *space, const mask_pair *whole, int32_t length,
                              cigar_builder *cigar, growable *runs, adiag_error *error)
{
    while (length > 0) {
        if (!cigar->first || cigar->first - (adiag_run *)runs->data < 2)
            TRY(cigar_reserve(cigar, runs, 2, error));
        const int32_t matches =
            space->setting->kernels->matches_before(whole, cigar->i, cigar->j, length);
        cigar_prepend(cigar, '=', matches);
        cigar_prepend(cigar, 'X', matches < length);
        length -= matches + 1;
    }
    return ADIAG_OK;
}
