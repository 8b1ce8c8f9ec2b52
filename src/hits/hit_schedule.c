/* Cuts unknown windows into the overlapping ones that the next round aligns.
 *
 * Where the seed count has left regions, only their surroundings are aligned, as far as an
 * alignment that touches a region can reach. The rest lies dormant, until a hit stands so near that
 * a better alignment there could take its letters.
 *
 *     region                 ====
 *     windows    [ dormant  ]    [ dormant          ]
 *                       [------------] */
#include "hits/hit_axis.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* The first windows are long, so that their overlaps cost little. What a hit leaves of one is
     * cut finer, so that a crowded window is not aligned whole for each of its hits. */
    OVERLAPS_PER_FIRST_STEP = 16,
    SHORTEST_FIRST_STEP = 8192,
    PARTS_BESIDE_HIT = 8,
    OVERLAPS_PER_STEP = 4
};

adiag_status insert_window(hit_axis *axis, hit_window *previous, const hit_window *parent,
                           axis_span part, hit_window **added, adiag_error *error)
{
    const size_t failed_bytes = failed_words(axis) * sizeof(uint64_t);
    hit_window *window = allocate_zeroed(1, sizeof *window + failed_bytes, error);
    if (!window)
        return ADIAG_ERROR_MEMORY;
    hit_window **link = previous ? &previous->next : &axis->first;
    *window = (hit_window){previous, *link, axis, part.start, part.end, .state = WINDOW_UNKNOWN};
    if (window->next)
        window->next->previous = window;
    *added = *link = window;
    if (!parent)
        return ADIAG_OK;
    window->best = parent->best;
    window->best.cigar = NULL;
    memcpy(window->failed, parent->failed, failed_bytes);
    for (size_t at = 0; at < parent->islands.count; at++)
        TRY(APPEND(window->islands, parent->islands.at[at], error));
    return ADIAG_OK;
}

void remove_window(hit_schedule *self, hit_window *window)
{
    *(window->previous ? &window->previous->next : &window->axis->first) = window->next;
    if (window->next) {
        window->next->previous = window->previous;
        window->next->same_stretch &= window->same_stretch;
    }
    window->state = WINDOW_REMOVED;
    window->next = self->removed;
    self->removed = window;
}

void free_removed(hit_schedule *self)
{
    while (self->removed) {
        hit_window *window = self->removed;
        self->removed = window->next;
        free((adiag_run *)window->best.cigar);
        free(window->islands.at);
        free(window);
    }
}

/* Makes the window's part from `start` on an unknown window of its own. The two overlap. */
static adiag_status cut_window(hit_window *window, size_t start, hit_window **rest,
                               adiag_error *error)
{
    TRY(insert_window(window->axis, window, window, (axis_span){start, window->end}, rest, error));
    (*rest)->same_stretch = true;
    (*rest)->beside_hit = window->beside_hit;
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
            TRY(cut_window(window, window->start + step, &rest, error));
        TRY(APPEND(self->unknown, window, error));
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
        TRY(cut_window(window, part.start - reach, &window, error));
    }
    if (part.end + reach < window->end) {
        TRY(cut_window(window, MAX(part.end, window->start), after, error));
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
