/* Aligns a list of pairs on the engines: picks the device, cuts the list into chunks that fit the
 * budget, and writes the results. */
#ifndef PAIRS_FILL_H
#define PAIRS_FILL_H

#include "pairs/pair_list.h"

/* With `chosen`, only the alignments of those numbers are made. The list's count, least scores and
 * cells are then theirs. */
adiag_status fill_pairs(const pair_list *list, const size_t *chosen, adiag_error *error);

#endif
