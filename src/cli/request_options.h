/* The library's options, as argp children whose input is an input_settings. */
#ifndef CLI_REQUEST_OPTIONS_H
#define CLI_REQUEST_OPTIONS_H

#include <argp.h>

/* Those of the scoring, of every command that aligns, and of search alone. */
extern const struct argp scoring_argp, finding_argp, ranking_argp;

/* Fills them in, before any is used. */
void list_request_options(void);

#endif
