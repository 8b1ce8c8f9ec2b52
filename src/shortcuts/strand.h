/* Tries the shortcuts on one strand of a pair, the cheapest first: its main diagonal, diagonal
 * transition, and then seeds, which give a quick path and its anchors. A rectangle between anchors
 * goes to diagonal transition too, or becomes a hole for the engines. */
#ifndef SHORTCUTS_STRAND_H
#define SHORTCUTS_STRAND_H

#include "shortcuts/shortcuts.h"

/* Starts as LEFT_TO_FILL, with its path and its CIGAR at the last cell. */
typedef struct attempt {
    shortcut_space *space;
    const shortcut_pair *subject;
    mask_pair whole;
    slice query;                 /* on this strand */
    uint8_t marks;               /* the union of its masks */
    double fill_time, seed_time; /* to fill the strand, and to look its seeds up */

    shortcut_outcome outcome;
    int64_t least_score; /* reached, or else of no interest */
    double time_left;    /* for the engines */
    path found;
    cigar_builder cigar;
} attempt;

adiag_status align_strand(attempt *self, adiag_error *error);

/* Tries only to show that a strand falls short, which leaves the other's CIGAR as it is. */
adiag_status rule_out_strand(attempt *self, adiag_error *error);

/* What a fill that is pruned from this score is expected to compute, and how long that takes. */
double live_cell_estimate(const shortcut_setting *setting, const mask_pair *part,
                          int64_t least_score);
double pruned_time(const shortcut_setting *setting, const mask_pair *part, int64_t least_score);

#endif
