/* Cuts unknown windows into the overlapping ones that the next round aligns.
 *
 * Where the seed count has left regions, only their surroundings are aligned, as far as an
 * alignment that touches a region can reach. The rest lies dormant, until a hit stands so near that
 * a better alignment there could take its letters.
 *
 *     region                 ====
 *     windows    [ dormant  ]    [ dormant          ]
 *                       [------------] */
#ifndef HITS_HIT_SCHEDULE_H
#define HITS_HIT_SCHEDULE_H

#include "hits/hit_axis.h"

typedef struct window_list {
    GROWABLE(hit_window *) windows;
    size_t count;
} window_list;

adiag_status append_window(window_list *list, hit_window *window, adiag_error *error);

/* Starts as zeros but for `protein`. */
typedef struct hit_schedule {
    window_pool pool;
    window_list unknown; /* to be aligned in the next round */
    size_t horizon;      /* windows that start from here on are left for later */
    bool protein;        /* whose windows often pass a coarse fill by chance, and so start short */
} hit_schedule;

adiag_status schedule_window(hit_schedule *self, hit_window *window, adiag_error *error);

/* Schedules the part of a dormant window that holds all that overlaps this span. */
adiag_status wake_window(hit_schedule *self, hit_window *window, axis_span part,
                         adiag_error *error);

#endif
