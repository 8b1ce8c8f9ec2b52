/* The values of a scoring matrix, fetched in row blocks of bounded size and checked if asked. */
#ifndef PIPELINE_MATRIX_BLOCKS_H
#define PIPELINE_MATRIX_BLOCKS_H

#include "io/plots/shown_matrix.h"
#include "pipeline/resources.h"

typedef struct matrix_source {
    const run_resources *resources;
    const shown_matrix *matrix; /* only its scoring and sequences are read */
    bool verify;                /* against the scalar reference */
} matrix_source;

/* The values of a whole rectangle, pooled or not. */
adiag_status matrix_fetch(const matrix_source *self, const adiag_window *area, double *values,
                          adiag_error *error);

/* Gives the values of a rectangle that is not pooled to a sink, in order and in runs. `before` is
 * the number that it has had. The sink may be NULL. */
typedef adiag_status (*row_block_sink)(const matrix_source *source, const double *values,
                                       size_t count, size_t before, adiag_error *error);
adiag_status matrix_stream(const matrix_source *self, const adiag_window *area, row_block_sink sink,
                           adiag_error *error);

#endif
