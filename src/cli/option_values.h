/* The values of options. A bad one ends the program with a line that names the option. */
#ifndef CLI_OPTION_VALUES_H
#define CLI_OPTION_VALUES_H

#include "base/words.h"

double parse_number(const char *option, const char *text);
/* A whole number, which may be written like 1e12. */
uint64_t parse_count(const char *option, const char *text, uint64_t lowest, uint64_t highest);
/* Bytes, or K, M, G or T of them in powers of 1024. */
size_t parse_size(const char *option, const char *text);

/* The index of a name, as read_word finds it. */
size_t parse_choice(const char *what, const char *text, const char *const *names, size_t count);
size_t parse_listed(const char *what, const char *text, name_list list);

/* For an argp help filter: the text, then the names. NULL when memory is out. */
char *help_with_names(const char *text, name_list list);

#endif
