/* Tries the shortcuts on a list of pairs, on all threads, before any engine is chosen. */
#ifndef PAIRS_SHORTCUT_PASS_H
#define PAIRS_SHORTCUT_PASS_H

#include "pairs/pair_list.h"

/* Makes every alignment of the list: the engines get the holes, and the pairs that are left. */
adiag_status align_list(const pair_list *list, adiag_error *error);

/* Whether the shortcuts spare most of the cells of most pairs, by a sample of the call's batch. */
adiag_status shortcuts_suit(const call *owner, bool *suit, adiag_error *error);

#endif
