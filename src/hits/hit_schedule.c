#include "hits/hit_schedule.h"

#include "base/status.h"

enum {
    /* The first windows are long, so that their overlaps cost little. What a hit leaves of one is
     * cut finer, so that a crowded window is not aligned whole for each of its hits. */
    OVERLAPS_PER_FIRST_STEP = 16,
    SHORTEST_FIRST_STEP = 8192,
    PARTS_BESIDE_HIT = 8,
    OVERLAPS_PER_STEP = 4
};

adiag_status append_window(window_list *list, hit_window *window, adiag_error *error)
{
    TRY(growable_reserve(&list->windows.memory, list->count + 1, sizeof(hit_window *), error));
    list->windows.at[list->count++] = window;
    return ADIAG_OK;
}

/* Makes the window's part from `start` on an unknown window of its own. The two overlap. */
static adiag_status cut_window(hit_schedule *self, hit_window *window, size_t start,
                               hit_window **rest, adiag_error *error)
{
    TRY(insert_window(&self->pool, window->axis, window, start, window->end, window->failed, rest,
                      error));
    (*rest)->same_stretch = true;
    (*rest)->beside_hit = window->beside_hit;
    (*rest)->best = window->best;
    window->end = start + window->axis->longest;
    return ADIAG_OK;
}

static adiag_status schedule_all(hit_schedule *self, hit_window *window, adiag_error *error)
{
    const size_t overlap = window->axis->longest;
    size_t step = MAX((self->protein ? OVERLAPS_PER_STEP : OVERLAPS_PER_FIRST_STEP) * overlap,
                      SHORTEST_FIRST_STEP);
    if (window->beside_hit)
        step = MAX(MIN(step, (window->end - window->start) / PARTS_BESIDE_HIT),
                   OVERLAPS_PER_STEP * overlap);
    for (hit_window *rest = NULL; window && window->start < self->horizon;
         window = rest, rest = NULL) {
        if (window->end - window->start > step + 2 * overlap)
            TRY(cut_window(self, window, window->start + step, &rest, error));
        TRY(append_window(&self->unknown, window, error));
    }
    return ADIAG_OK;
}

/* Schedules a part with its surroundings, and leaves dormant what is before and after. `*after`
 * gets the latter, or NULL. */
static adiag_status schedule_part(hit_schedule *self, hit_window *window, axis_span part,
                                  hit_window **after, adiag_error *error)
{
    const size_t reach = window->axis->longest;
    *after = NULL;
    if (part.start > window->start + reach) {
        window->state = WINDOW_DORMANT;
        TRY(cut_window(self, window, part.start - reach, &window, error));
    }
    if (part.end + reach < window->end) {
        TRY(cut_window(self, window, MAX(part.end, window->start), after, error));
        (*after)->state = WINDOW_DORMANT;
    }
    window->state = WINDOW_UNKNOWN;
    return schedule_all(self, window, error);
}

adiag_status wake_window(hit_schedule *self, hit_window *window, axis_span part, adiag_error *error)
{
    return schedule_part(self, window, part, &(hit_window *){NULL}, error);
}

adiag_status schedule_window(hit_schedule *self, hit_window *window, adiag_error *error)
{
    const hit_axis *axis = window->axis;
    if (axis->region_count == 0)
        return schedule_all(self, window, error);
    const target_region *next = axis->regions, *const end = next + axis->region_count;
    for (size_t count = axis->region_count; count > 1; count -= count / 2)
        next += next[count / 2].start <= window->start ? count / 2 : 0;
    window->state = WINDOW_DORMANT;
    while (window && next < end && next->start < window->end) {
        axis_span part = {MAX(next->start, window->start), MIN(next->end, window->end)};
        next++;
        if (part.start + axis->shortest > part.end)
            continue;
        for (; next < end && next->start < MIN(part.end + 2 * axis->longest, window->end); next++)
            part.end = next->end;
        TRY(schedule_part(self, window, part, &window, error));
    }
    return ADIAG_OK;
}
