/* The options of the commands that compare sequences: scoring, mode, regions, --literal and the
 * two arguments. */
#ifndef CLI_PAIR_OPTIONS_H
#define CLI_PAIR_OPTIONS_H

#include "cli/invocation.h"

/* The library's options on one topic. */
void add_topic(syntax *words, adiag_topic topic, input_settings *self);

/* As parse_command, with these options too. It sets up `self`. */
void parse_pair_command(syntax *words, input_settings *self, common_options *common, int argc,
                        char **argv);

#endif
