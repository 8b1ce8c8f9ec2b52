/* The seed count the other way round, for an assembly against a database of genes: the queries are
 * indexed, and each target, which must be covered, is cut into seeds. */
#ifndef SEARCH_SEEDED_TARGETS_H
#define SEARCH_SEEDED_TARGETS_H

#include "search/shortlist.h"

/* For a call whose hits divide the query. It lists all of the call's queries, or none. */
adiag_status list_by_seeds_of_targets(const call *owner, shortlists *lists, adiag_error *error);

#endif
