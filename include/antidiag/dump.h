/* A rectangle of one pair's dynamic programming matrix. */
#ifndef ANTIDIAG_DUMP_H
#define ANTIDIAG_DUMP_H

#include <antidiag/context.h>
#include <antidiag/scoring.h>

typedef enum adiag_show {
    ADIAG_SHOW_H,
    ADIAG_SHOW_E,
    ADIAG_SHOW_F,
    ADIAG_SHOW_TRACE,   /* 0 stop, 1 diagonal, 2 E, 3 F */
    ADIAG_SHOW_DIAGONAL /* i + j - 1, and 0 on the border */
} adiag_show;

/* Rows are query letters and columns target letters; 0 is the border and the ranges are inclusive.
 * Each value written is the maximum of a block of row_step by column_step cells. */
typedef struct adiag_window {
    size_t size;
    adiag_show show;
    size_t first_row, last_row;
    size_t first_column, last_column;
    size_t row_step, column_step;
    bool reference; /* compute with the scalar reference, whatever the context's device */
} adiag_window;
#define ADIAG_WINDOW_INIT                                           \
    {                                                               \
        sizeof(adiag_window), ADIAG_SHOW_H, 0, 0, 0, 0, 1, 1, false \
    }

/* Writes ceil(rows / row_step) rows of ceil(columns / column_step) values, -INFINITY where a state
 * cannot be reached. */
ADIAG_CHECKED adiag_status adiag_dump(adiag_context *context, const adiag_scoring *scoring,
                                      const adiag_sequence *query, const adiag_sequence *target,
                                      const adiag_window *window, double *values,
                                      adiag_error *error);

#endif
