/* The options of the commands that compare sequences: scoring, mode, regions, --literal and the
 * two arguments. */
#ifndef CLI_PAIR_OPTIONS_H
#define CLI_PAIR_OPTIONS_H

#include "pipeline/inputs.h"

#include <argp.h>

/* An argp child whose input is an input_settings, which it sets up. */
extern const struct argp pair_argp;

#endif
