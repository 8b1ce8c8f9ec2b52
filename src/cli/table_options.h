/* The options of the commands that read a table of numbers. */
#ifndef CLI_TABLE_OPTIONS_H
#define CLI_TABLE_OPTIONS_H

#include "io/arrays/table.h"

#include <argp.h>

/* An argp child whose input is a table_options, which it sets up with no limit on the size. */
extern const struct argp table_argp;

#endif
