/* Aligns a list of pairs: by the shortcuts where they pay, and what is left on the engines. */
#ifndef PAIRS_PAIRS_H
#define PAIRS_PAIRS_H

#include "pairs/pair_list.h"

adiag_status align_pairs(const call *owner, const pair_list *list, adiag_error *error);

/* Counts the cells of a given list. */
double given_cells(const call *owner, const pair_list *list);

/* A producer: every pair of the batch, in order. */
adiag_status align_batch(const call *owner, adiag_results *results, adiag_error *error);

#endif
