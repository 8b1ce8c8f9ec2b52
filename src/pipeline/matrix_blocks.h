/* The values of a scoring matrix, fetched in row blocks of bounded size and checked if asked. */
#ifndef PIPELINE_MATRIX_BLOCKS_H
#define PIPELINE_MATRIX_BLOCKS_H

#include "io/plots/matrix_view.h"
#include "pipeline/resources.h"

typedef struct matrix_source {
    const run_resources *resources;
    const matrix_view *view; /* only its scoring and sequences are read */
    bool verify;             /* against the scalar reference */
} matrix_source;

/* The values of a whole window, pooled or not. */
adiag_status matrix_fetch(const matrix_source *self, const adiag_window *window, double *values,
                          adiag_error *error);

/* Gives the values of a window that is not pooled to a sink, in order and in runs. `before` is the
 * number that it has had. The sink may be NULL. */
typedef adiag_status (*row_block_sink)(const matrix_source *source, const double *values,
                                       size_t count, size_t before, adiag_error *error);
adiag_status matrix_stream(const matrix_source *self, const adiag_window *window,
                           row_block_sink sink, adiag_error *error);

#endif
