/* The options of a call that aligns: their defaults, and which of them go together. */
#ifndef API_OPTIONS_H
#define API_OPTIONS_H

#include "runtime/call.h"

enum { DEFAULT_TOP = 10 };

/* Sets the call's options and filter, from its scoring and whether it is searching. */
adiag_status settle_options(call *self, const adiag_align_options *options, adiag_error *error);

#endif
