/* All against all: the pairs above the diagonal of a batch's queries by targets. */
#ifndef SEARCH_ALL_VS_ALL_H
#define SEARCH_ALL_VS_ALL_H

#include "runtime/call.h"

/* Narrows the call's counts of pairs and cells to those pairs. */
void measure_triangle(call *self);

/* For such a call without a filter: one row for each pair, in order. */
adiag_status align_triangle(const call *self, adiag_results *results, adiag_error *error);

#endif
