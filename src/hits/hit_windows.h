/* Finds the best alignment in each of many windows, which go to the engines as one batch. */
#ifndef HITS_HIT_WINDOWS_H
#define HITS_HIT_WINDOWS_H

#include "hits/hit_axis.h"

/* Where a row of a batch came from. */
typedef struct window_row {
    hit_window *window;
    size_t pair; /* of its job's */
} window_row;

/* Starts as zeros but for the first three fields, and keeps its memory from round to round. */
typedef struct window_aligner {
    const call *owner;
    double share; /* of the call's progress, that is yet to be reported */
    double cells; /* of the first round; how many rounds follow is not known */
    size_t count;
    GROWABLE(window_row) sources;
    GROWABLE(adiag_alignment) rows;
    GROWABLE(int32_t) least_scores;
    GROWABLE(adiag_sequence) stretches;
    GROWABLE(uint32_t) stretch_table;
} window_aligner;

/* Aligns unknown windows as one batch, and leaves each either empty or with its best alignment. */
adiag_status align_windows(window_aligner *self, hit_window *const *unknown, size_t count,
                           adiag_error *error);
void window_aligner_free(window_aligner *self);

#endif
