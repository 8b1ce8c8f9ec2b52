/* Aligns one pair by tiles. */
#ifndef CPU_SINGLE_H
#define CPU_SINGLE_H

#include "cpu/workspace.h"

/* The least `room` that a pair of this size needs. */
size_t single_room(const setting *call, int32_t rows, int32_t columns);

adiag_status single_align(const problem *task, path *result, adiag_error *error);

/* What a bundle has found out about a pair. */
typedef struct trace_clues {
    ending end;
    int32_t vagueness; /* if not 0, the end is in any row, and up to so many columns earlier */
    rim *lines;        /* checkpoints across the columns, as a sweep leaves them, or NULL */
    int32_t spacing;
} trace_clues;

adiag_status single_trace(const problem *task, const trace_clues *clues, path *result,
                          adiag_error *error);

#endif
