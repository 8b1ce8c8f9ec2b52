/* The values of options. A bad one ends the program with a line that names the option. */
#ifndef CLI_OPTION_VALUES_H
#define CLI_OPTION_VALUES_H

#include "base/words.h"
#include "cli/command_line.h"

double parse_number(const char *option, const char *text);
/* A whole number, which may be written like 1e12. */
uint64_t parse_count(const char *option, const char *text, uint64_t lowest, uint64_t highest);

/* Into a bool, a string, a uint64_t of at least 1, a size_t of bytes (or K, M, G or T of them in
 * powers of 1024), and a decimal_mark. */
option_taker take_switch, take_text, take_positive, take_size, take_decimal_mark;
#define DECIMAL_HELP "The decimal mark in text: auto (default), point or comma"

/* The index of a name, as read_word finds it. */
size_t parse_choice(const char *what, const char *text, const char *const *names, size_t count);
size_t parse_listed(const char *what, const char *text, name_list list);

#endif
