/* One number, as people write it in a table. */
#ifndef IO_ARRAYS_NUMERAL_H
#define IO_ARRAYS_NUMERAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

#endif
