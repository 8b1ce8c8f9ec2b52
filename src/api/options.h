/* The arguments of a call that aligns: their checks, and the defaults of its options. */
#ifndef API_OPTIONS_H
#define API_OPTIONS_H

#include "runtime/call.h"

enum { DEFAULT_TOP = 10 };

/* Checks a call's arguments, and the limits on its sequences and scores. `self` comes with its
 * context and scoring, and with `searching`, `triangle` and `database` if they apply. */
adiag_status call_prepare(call *self, const adiag_batch *batch, const adiag_align_options *options,
                          adiag_error *error);
/* Sets the call's options and filter, from its scoring and whether it is searching. */
adiag_status settle_options(call *self, const adiag_align_options *options, adiag_error *error);

/* The name, if that option was given, or NULL. */
const char *if_given(const adiag_request *request, const char *name);
/* The name of a filter's first limit in percent that is above 0 and below `under`, or NULL. */
const char *percent_in_use(const adiag_filter *filter, double under, double *value);

#endif
