/* Scoring every query against every target, without keeping a record for each pair.
 *
 * Targets of ordinary length go to the engines in blocks (score_blocks.h). The others, all of them
 * where there are few, and queries that dwarf them are aligned as pairs, which can be cut in
 * windows. So are sequences so alike that the shortcuts spare most of their cells. */
#ifndef SEARCH_SCORE_ALL_H
#define SEARCH_SCORE_ALL_H

#include "search/score_listener.h"

adiag_status score_all(const call *owner, const score_listener *listener, adiag_error *error);

adiag_status score_into(const call *owner, double *scores, adiag_error *error);

/* Every pair of the batch, in order. Scores alone of many targets come faster from
 * ranking them all. */
adiag_status align_every_pair(const call *self, adiag_results *results, adiag_error *error);

#endif
