/* NumPy's file format for one array. */
#ifndef IO_ARRAYS_NPY_H
#define IO_ARRAYS_NPY_H

#include "io/arrays/table.h"

#include <stdio.h>

#define NPY_MAGIC "\x93NUMPY"

/* Takes booleans, integers and floats of either byte order, in up to two dimensions. A vector is
 * one column, as numpy.savetxt has it. */
adiag_status npy_open(stream *input, const table_options *options, table_reader **reader,
                      adiag_error *error);

/* The values follow row by row, as they lie in memory. `kind` is a code such as "f8" or "u1". */
void npy_write_header(FILE *out, const char *kind, size_t rows, size_t columns);

#endif
