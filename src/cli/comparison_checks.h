/* What the files and formats of align and search need of the other options. */
#ifndef CLI_COMPARISON_CHECKS_H
#define CLI_COMPARISON_CHECKS_H

#include "cli/comparison_options.h"

/* Before anything is open. Returns only if the options agree. */
void settle_comparison(comparison_options *self);
/* The rest, once the inputs have told their alphabet. */
adiag_status settle_with_scoring(const comparison_options *self, const adiag_scoring *scoring,
                                 adiag_request *settled, adiag_error *error);

#endif
