/* Names and text from an input, made fit for a terminal. */
#ifndef BASE_PRINTABLE_H
#define BASE_PRINTABLE_H

#include <stdbool.h>
#include <stddef.h>

enum { ESCAPE_GROWTH = 4 }; /* the most bytes that one byte becomes */

/* The bytes in the UTF-8 character that starts a terminated string, or 0 if none does. */
size_t utf8_length(const char *string);
/* Whether the string starts with one, of ASCII or of Unicode's second set. */
bool is_control_code(const char *string);

/* Copies a string, with \xNN for each byte of a control code and each byte that is
 * not UTF-8. Returns the end of the copy, where it needs room for one byte more. */
char *put_printable(char *out, const char *string);

typedef struct short_path {
    char text[201];
} short_path;

/* A path as messages give it. A long one loses its start, which leaves room for the cause. */
short_path shorten_path(const char *path);

#endif
