/* Aligns each group's candidates from the highest bound down, twice as many in each round, until no
 * other can change its best targets. */
#ifndef SEARCH_ROUNDS_H
#define SEARCH_ROUNDS_H

#include "search/listing.h"
#include "search/ranker.h"

adiag_status rank_in_rounds(listing *groups, ranker *ranks, adiag_error *error);

#endif
