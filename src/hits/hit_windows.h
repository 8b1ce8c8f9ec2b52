/* Finds the best alignment in each of many windows, which go to the engines as one list. */
#ifndef HITS_HIT_WINDOWS_H
#define HITS_HIT_WINDOWS_H

#include "hits/hit_axis.h"

/* Where a row of the list came from. */
typedef struct window_row {
    hit_window *window;
    size_t place;       /* among its job's targets */
    const island *area; /* of that target, or NULL */
} window_row;

/* Starts as zeros but for the owner, and keeps its memory from round to round. */
typedef struct window_aligner {
    const call *owner;
    size_t count;
    GROWABLE(window_row) sources;
    GROWABLE(adiag_alignment) rows;
    GROWABLE(int32_t) least_scores;
    GROWABLE(sifting) siftings;
} window_aligner;

/* Aligns unknown windows, and leaves each either empty or with its best alignment. */
adiag_status align_windows(window_aligner *self, hit_window *const *unknown, size_t count,
                           adiag_error *error);
void window_aligner_free(window_aligner *self);

#endif
