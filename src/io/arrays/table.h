/* Reads tables of numbers for minmax and sobel, from text or .npy, some rows at a time. */
#ifndef IO_ARRAYS_TABLE_H
#define IO_ARRAYS_TABLE_H

#include "io/stream.h"

#include <antidiag/compute.h>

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
} table_options;

/* What each format's reader begins with. */
typedef struct table_reader table_reader;
struct table_reader {
    /* Replaces `rows` with whole rows of at least `wanted` values, or with all that are left. After
     * the end there are 0 rows. A file with no values is an error. */
    adiag_status (*read)(table_reader *self, size_t wanted, table *rows, adiag_error *error);
    void (*close)(table_reader *self);
};

typedef enum table_format {
    TABLE_TEXT,
    TABLE_NPY,
    TABLE_PNG,
    TABLE_PGM,
    TABLE_OTHER_NETPBM
} table_format;

/* Told from the content. */
table_format table_format_of(const stream *input);

/* Takes text and .npy. The stream and the options must outlive the reader. */
adiag_status table_open(stream *input, const table_options *options, table_reader **reader,
                        adiag_error *error);
adiag_status table_text_open(stream *input, const table_options *options, table_reader **reader,
                             adiag_error *error);

/* The refusal of a header that claims more than max_values. */
adiag_status table_check_size(const stream *input, uint64_t rows, uint64_t columns,
                              const table_options *options, adiag_error *error);

#endif
