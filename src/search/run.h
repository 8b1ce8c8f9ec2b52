/* Running a checked call: what comes before and after its work, and which work its options ask for.
 */
#ifndef SEARCH_RUN_H
#define SEARCH_RUN_H

#include "runtime/call.h"

/* After a failure there are no results. */
adiag_status call_run(call *self, producer produce, adiag_results **results, adiag_error *error);

/* The producers of adiag_align and adiag_search. */
adiag_status align_each_pair(const call *self, adiag_results *results, adiag_error *error);
adiag_status search_targets(const call *self, adiag_results *results, adiag_error *error);

#endif
