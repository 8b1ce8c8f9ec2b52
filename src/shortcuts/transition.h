/* Diagonal transition: an exact alignment in time that grows with its cost, not with the matrix.
 * docs/algorithm.md shows why it gives the tie rule's path. */
#ifndef SHORTCUTS_TRANSITION_H
#define SHORTCUTS_TRANSITION_H

#include "shortcuts/workspace.h"

/* The highest cost that can be searched in so much time; negative if none. */
int32_t affordable_cost(const wave_costs *costs, const mask_pair *part, double time);

/* Looks for the best alignment among those of at most `most_cost`. With `by_pace` it gives up as
 * soon as that looks unlikely. */
adiag_status transition_search(shortcut_space *space, const mask_pair *part, int32_t most_cost,
                               bool by_pace, wave_search *search, adiag_error *error);

/* Prepends the path that the last search found to a CIGAR that stands at its end. The path is
 * complete, with a gap along a border that is not free. */
adiag_status transition_trace(const shortcut_space *space, const wave_search *search,
                              cigar_builder *cigar, growable *runs, adiag_error *error);

/* On the main diagonal of a square; stops at one more than `most`. */
int32_t count_mismatches(const shortcut_space *space, const mask_pair *part, int32_t most);

/* Prepends so many columns of one diagonal, to a CIGAR whose cell is one of `whole`. */
adiag_status prepend_diagonal(const shortcut_space *space, const mask_pair *whole, int32_t length,
                              cigar_builder *cigar, growable *runs, adiag_error *error);

#endif
