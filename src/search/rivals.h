/* The mapping quality of a query's primary row, from the exact score of its best rival: an
 * alignment on another target or strand, or too far to one side to be a variant of the row. */
#ifndef SEARCH_RIVALS_H
#define SEARCH_RIVALS_H

#include "search/listing.h"

/* The most by which a rival may score less, and still lower the quality. */
int32_t telling_lead(const adiag_scoring *scoring);

/* Whether a further rival could change the row. Only a primary row has a quality to lose. */
static inline bool may_lose_more(const adiag_alignment *row)
{
    return row->mapping_quality || row->lead;
}

/* Lowers the quality of each list's primary row for the rivals among the call's targets. The rows
 * count targets from `first_target` before them. */
adiag_status weigh_rivals(listing *groups, size_t first_target, adiag_error *error);

#endif
