/* A rectangle of a scoring matrix: the borders come from the rules, and the rest from an engine. */
#ifndef RUNTIME_DUMP_H
#define RUNTIME_DUMP_H

#include "runtime/call.h"

/* For a checked rectangle, and a call of one pair that has not begun. */
adiag_status dump_pair(call *self, const adiag_window *area, double *values, adiag_error *error);

#endif
