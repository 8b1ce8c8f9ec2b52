/* Chooses, for one pair, among diagonal transition, anchors, a bound for the fill, and nothing. The
 * choice goes by estimated time and never changes the answer. */
#ifndef SHORTCUTS_SHORTCUTS_H
#define SHORTCUTS_SHORTCUTS_H

#include "shortcuts/seeds.h"

typedef struct shortcut_pair {
    slice query, target;
    shared_target *shared; /* or NULL */
    bool both_strands;
    bool may_turn;       /* by turning_score; a forward result has not been weighed yet */
    int32_t least_score; /* as in pair_facts */
} shortcut_pair;

typedef enum shortcut_outcome {
    LEFT_TO_FILL, /* the path has only a score, a least score that may be ANY_SCORE */
    FALLS_SHORT,  /* of its least score */
    HAS_HOLES,    /* the path lacks the scores and columns of the holes that it added */
    /* On a circle. The path has a least score, and its target span holds every optimal path once it
     * is moved by some number of laps. That span may lie partly outside the target. */
    IN_SOME_LAP,
    SOLVED
} shortcut_outcome;

typedef struct shortcut_result {
    shortcut_outcome outcome;
    bool reverse;
    path found;
    double pruned_cells; /* of one strand, that a pair left to fill is expected to be spared */
} shortcut_result;

/* In the CIGAR of a pair that has holes, a run of this op stands for each. */
enum { HOLE_OP = '?' };

/* Holes are added to space->holes, from the pair's last to its first. A CIGAR is left in the space,
 * until its next use. */
adiag_status try_shortcuts(shortcut_space *space, const shortcut_pair *subject,
                           shortcut_result *result, adiag_error *error);

#endif
