/* Pairs on circles whose alignment is known to lie in some lap of a span. Each lap that the target
 * has becomes a row of its own, and the best of them is the pair's. */
#ifndef PAIRS_LAPS_H
#define PAIRS_LAPS_H

#include "pairs/pair_list.h"
#include "shortcuts/shortcuts.h"

/* Starts as {0}. */
typedef struct lap_rows {
    GROWABLE(adiag_alignment) rows;
    GROWABLE(int32_t) least_scores;
    GROWABLE(size_t) places; /* of their pairs in the list; a pair's laps are together */
    size_t count;
    double cells;
} lap_rows;

/* For a result of IN_SOME_LAP. */
adiag_status add_laps(lap_rows *self, const pair_list *list, size_t place,
                      const shortcut_result *result, adiag_error *error);

pair_list list_of_laps(const lap_rows *self, const pair_list *list);

/* Once those are aligned, completes the list's rows. */
void take_best_laps(const lap_rows *self, const pair_list *list);

void lap_rows_free(lap_rows *self);

#endif
