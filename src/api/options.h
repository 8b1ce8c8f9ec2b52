/* The options of a call that aligns: their defaults, and which of them go together. */
#ifndef API_OPTIONS_H
#define API_OPTIONS_H

#include "runtime/call.h"

enum { DEFAULT_TOP = 10 };

/* Sets the call's options and filter, from its scoring and whether it is searching. */
adiag_status settle_options(call *self, const adiag_align_options *options, adiag_error *error);

/* The name of the first limit that a filter sets, or NULL. */
const char *limit_in_use(const adiag_filter *filter);
/* The same for those in percent, which are read off the columns, above 0 and below `under`. */
const char *percent_in_use(const adiag_filter *filter, double under, double *value);

#endif
