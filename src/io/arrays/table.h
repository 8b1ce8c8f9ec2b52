/* Reads tables of numbers for minmax and sobel, from text or .npy, some rows at a time. */
#ifndef IO_ARRAYS_TABLE_H
#define IO_ARRAYS_TABLE_H

#include "io/stream.h"

#include <antidiag/compute.h>
#include <stdio.h>

/* Starts as {0}. Reading into a used table reuses its memory. */
typedef struct table {
    adiag_type type;
    size_t rows, columns;
    void *values;
    /* Text is read as doubles, and an integer past 2^53 is its value plus its residue. NULL until
     * one needs it. */
    int16_t *residues;
    size_t capacity; /* values */
} table;

/* Makes room for `count` values of the table's type, which must not change afterwards. */
adiag_status table_reserve(table *self, size_t count, adiag_error *error);
void table_free(table *self);
adiag_array table_array(const table *self);
/* Exact for every type. */
long double table_value(const table *self, size_t index);

typedef enum decimal_mark { DECIMAL_AUTO, DECIMAL_POINT, DECIMAL_COMMA } decimal_mark;

typedef struct table_options {
    decimal_mark decimal;
    size_t max_values; /* more are refused, by the header where there is one */
    void (*warn)(void *user, const char *message);
    void *user;
    /* NULL to read the table whole. Else it is given whole rows of at least `piece_values` values,
     * and then any that are left. */
    adiag_status (*take)(void *user, const table *rows, adiag_error *error);
    size_t piece_values;
} table_options;

/* A file with no values is an error. The caller frees the rows, also after a failure. */
typedef adiag_status table_reader(stream *input, const table_options *options, table *rows,
                                  adiag_error *error);

/* Text or .npy, told from the content. */
table_reader table_read;

/* ---- The formats behind that ---- */

#define NPY_MAGIC "\x93NUMPY"

table_reader table_text_read, npy_read;

/* The values follow row by row, as they lie in memory. `kind` is a code such as "f8" or "u1". */
void npy_write_header(FILE *out, const char *kind, size_t rows, size_t columns);

/* The refusal of a header that claims more than max_values. */
adiag_status table_check_size(const stream *input, uint64_t rows, uint64_t columns,
                              const table_options *options, adiag_error *error);

#endif
