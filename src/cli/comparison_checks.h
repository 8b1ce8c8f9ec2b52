/* The defaults of align and search that depend on other options, and the options that contradict
 * each other. */
#ifndef CLI_COMPARISON_CHECKS_H
#define CLI_COMPARISON_CHECKS_H

#include "cli/comparison_options.h"

/* Before anything is open. Returns only if the options agree. */
void settle_comparison(comparison_options *self);
/* The rest, once the inputs have told their alphabet. `filter` gets the filter in force. */
adiag_status settle_with_scoring(const comparison_options *self, const adiag_scoring *scoring,
                                 adiag_filter *filter, adiag_error *error);

/* The name of an option that leaves out rows, or NULL if none was given. */
const char *given_filter(const comparison_options *self);

#endif
