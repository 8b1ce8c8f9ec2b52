/* A search scores every pair, and traces only each query's best of those that pass the filter. */
#ifndef SEARCH_TOP_HITS_H
#define SEARCH_TOP_HITS_H

#include "runtime/call.h"

/* A producer. */
adiag_status find_top_hits(const call *self, adiag_results *results, adiag_error *error);

#endif
