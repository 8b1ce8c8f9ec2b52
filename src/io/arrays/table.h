/* Reads tables of numbers for minmax and sobel, from text, .npy or a picture. */
#ifndef IO_ARRAYS_TABLE_H
#define IO_ARRAYS_TABLE_H

#include "io/scanner.h"

#include <antidiag/compute.h>

/* Starts as {0}. */
typedef struct table {
    adiag_type type;
    size_t rows, columns;
    byte_buffer values;
    /* Text is read as doubles, and an integer past 2^53 is its value plus its residue. These are
     * int16_t, up to the last value that has one. */
    byte_buffer residues;
} table;

void table_free(table *self);
adiag_array table_array(const table *self);
/* Exact for every type. */
long double table_value(const table *self, size_t index);

typedef enum decimal_mark { DECIMAL_AUTO, DECIMAL_POINT, DECIMAL_COMMA } decimal_mark;

typedef struct table_options {
    decimal_mark decimal;
    size_t max_values;   /* more are refused, by the header where there is one */
    bool takes_pictures; /* PNG and PGM, as grey levels */
    int threads;         /* for BGZF */
    void (*warn)(void *user, const char *message);
    void *user;
    /* NULL to read the table whole. Else it is given whole rows of at least `piece_values` values,
     * and then any that are left. */
    void (*take)(void *user, const table *rows);
    size_t piece_values;
} table_options;

/* The format is told from the content. A file with no values is an error. The caller frees the
 * rows, also after a failure. */
adiag_status table_read(const char *path, const table_options *options, table *rows,
                        adiag_error *error);

/* ---- One number, as people write it in a table ---- */

typedef enum numeral_mark {
    MARK_NONE,
    MARK_POINT,
    MARK_COMMA,
    MARK_UNSURE_COMMA /* as in 1,234, where it may separate thousands */
} numeral_mark;

typedef struct numeral {
    double value;    /* NaN for nan, NA, N/A, #N/A and an empty text */
    int16_t residue; /* what a 64-bit integer lost in becoming `value` */
    numeral_mark mark;
    bool too_large; /* for a double */
} numeral;

/* False if the text is not a number. A comma is taken for the decimal mark. */
bool numeral_parse(const char *text, size_t length, numeral *number);

typedef struct numeral_text {
    char digits[32];
} numeral_text;

/* A whole number in full if its type holds it exactly; else with the digits that it takes to read
 * it back, as a float if `single` and else as a double. */
numeral_text numeral_format(long double value, bool single);

/* ---- The formats behind table_read ---- */

#define NPY_MAGIC "\x93NUMPY"

typedef void table_reader(scanner *in, const table_options *options, table *rows);
table_reader table_text_read, npy_read, pgm_read, png_file_read;

/* Refuses a header that claims no values, or more than max_values. False after any failure. */
bool table_check_size(scanner *in, const table *claimed, const table_options *options);
/* Gives the rows so far to `take`, and forgets them. */
void table_hand_over(scanner *in, const table_options *options, table *rows);

/* The values follow row by row, as they lie in memory. `kind` is a code such as "f8" or "u1". */
void npy_write_header(FILE *out, const char *kind, size_t rows, size_t columns);

#endif
