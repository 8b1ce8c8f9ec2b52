/* The second half of ADIAG_STRAND_AUTO. A pair that aligns well forward is passed over. */
#ifndef PAIRS_TURNING_H
#define PAIRS_TURNING_H

#include "pairs/pair_list.h"

/* Replaces the list's forward rows by reverse ones where core/turning.h says so. */
adiag_status turn_rows(const pair_list *list, adiag_error *error);

#endif
