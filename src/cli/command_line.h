/* A command lists its options in a `syntax`, each with the field that takes its value, and argp
 * reads the arguments by that list. */
#ifndef CLI_COMMAND_LINE_H
#define CLI_COMMAND_LINE_H

#include "pipeline/inputs.h"

#include <argp.h>

/* Takes its own arguments, with "antidiag NAME" first, and returns only if all went well. */
typedef void subcommand(int argc, char **argv);
subcommand run_align, run_search, run_matrix, run_minmax, run_sobel, run_pi, run_info;

enum { MOST_OPTIONS = 96 };

/* Stores an option's value, or refuses it with usage_error. A switch has NULL for its text. */
typedef void option_taker(const char *option, const char *text, void *field);

/* The command fills in the fields above the blank line and zeroes the rest. */
typedef struct syntax {
    const char *usage, *help; /* as argp's args_doc and doc */
    const char **arguments;   /* takes those that are no options */
    size_t most_arguments;

    size_t count;
    int group; /* in the help, of the options that are added next */
    struct argp_option rows[MOST_OPTIONS];
    struct {
        const char *name;
        option_taker *take;
        void *field;
    } takers[MOST_OPTIONS];
} syntax;

/* `name` has its two dashes. `value` is what the help calls the value, and NULL for a switch. */
void add_option(syntax *self, const char *name, const char *value, option_taker *take, void *field,
                const char *help);
/* A short name for the option that was added last. */
void add_letter(syntax *self, char letter);
void add_heading(syntax *self, int group, const char *heading);

/* Adds the options of every command, and returns only if the command line is right. */
void parse_command(syntax *self, invocation *work, int argc, char **argv);
/* The same for a command that compares sequences, with the options for those. It sets up `self`. */
void parse_pair_command(syntax *words, inputs *self, invocation *work, int argc, char **argv);
/* The library's options on one topic. */
void add_topic(syntax *words, adiag_topic topic, inputs *self);

/* The program's whole command line, as it was given, ending in NULL. */
extern char *const *command_line;

/* ---- Values. A bad one ends the program with a line that names the option. ---- */

/* A whole number, which may be written like 1e12. */
uint64_t parse_count(const char *option, const char *text, uint64_t lowest, uint64_t highest);

/* Into a bool, a string, a uint64_t of at least 1, and a decimal_mark. */
option_taker take_switch, take_text, take_positive, take_decimal_mark;
#define DECIMAL_HELP "The decimal mark in text: auto (default), point or comma"

/* The index of a name, as read_word finds it. */
size_t parse_choice(const char *what, const char *text, const char *const *names, size_t count);
size_t parse_listed(const char *what, const char *text, name_list list);
/* The format that is given, or else that of the path's extension, or else the first. */
size_t choose_format(const char *given, const char *path, const char *const *names, size_t count);

#endif
