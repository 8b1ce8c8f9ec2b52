/* Fills the rectangles that the anchors left to the engines, and joins them into their pairs. */
#ifndef PAIRS_HOLES_H
#define PAIRS_HOLES_H

#include "pairs/pair_list.h"
#include "shortcuts/shortcuts.h"

typedef struct holed_pair {
    size_t index;      /* in its list */
    size_t first_hole; /* among its thread's */
    shortcut_result partial;
} holed_pair;

/* One thread's pairs, and their holes in the same order. */
typedef struct holed_pairs {
    GROWABLE(holed_pair) pairs;
    size_t count;
    const hole *holes;
    size_t hole_count;
} holed_pairs;

/* Completes those alignments of the list. */
adiag_status fill_holes(const pair_list *list, const holed_pairs *threads, size_t thread_count,
                        adiag_error *error);

#endif
