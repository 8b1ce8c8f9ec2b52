/* Running argp over a command's arguments, and remembering them as they were given. */
#ifndef CLI_COMMAND_LINE_H
#define CLI_COMMAND_LINE_H

#include <argp.h>

/* Returns only if the command line is right; parsers refuse it with usage_error. An argument that
 * no parser takes is refused here. */
void parse_command_line(const struct argp *argp, int argc, char **argv, void *input);

/* The program's whole command line, as it was given, ending in NULL. */
void set_command_line(char *const *words);
char *const *command_line(void);

#endif
