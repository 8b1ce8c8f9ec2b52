/* Settling which strand and which window of a pair hold its alignment.
 *
 * A pair that has two strands, or a sequence cut into windows, has several windows. They are
 * scored, and the first of the best is the winner, the only one traced, from its known score.
 * Forward windows come first.
 *
 * Engines are fastest along a target, so a long query's windows are scored transposed: with the
 * two sequences swapped. The tie rule is not symmetric, so tracing is never transposed. The rule
 * also puts the end's column before its row, so among a query's tied windows the ends decide. */
#ifndef RUNTIME_WINDOW_SET_H
#define RUNTIME_WINDOW_SET_H

#include "base/workers.h"
#include "core/candidate.h"
#include "core/scoring.h"
#include "shortcuts/windows.h"

typedef struct chunk_pair {
    uint32_t first, count; /* windows: narrowed to the better strand, then to the tied windows */
    uint32_t winner;
    int32_t least_score;
    pair_facts best; /* of the windows: its score and, if asked for, its end */
    int32_t shift;   /* where the winning window starts */
    bool reverse, empty, transposed;
} chunk_pair;

typedef LIST(pair) pair_array;

/* The pairs of one chunk. Starts as {0} and keeps its memory from one use to the next. */
typedef struct window_set {
    const adiag_scoring *scoring;
    size_t strands;
    arena *runs; /* NULL for scores alone */
    LIST(chunk_pair) pairs;
    pair_array windows[2]; /* as they are, and transposed */
    pair_array winners;
    bool bounded;               /* some pair has a least score */
    GROWABLE(pair_facts) known; /* for the next request */
    GROWABLE(path) paths;       /* from the last request */

    /* The caller sets these once the pairs are added. */
    engine *engine;
    workers *pool;
    job work;
} window_set;

/* Empties the set, and makes room for `most` pairs. */
adiag_status window_set_begin(window_set *self, const adiag_scoring *scoring, size_t strands,
                              arena *runs, size_t most, adiag_error *error);

/* `strands` has the pair once for each strand; `reverse` tells of the first. */
adiag_status window_set_add(window_set *self, const window_policy *policy, const pair *strands,
                            bool reverse, int32_t least_score, adiag_error *error);

static inline size_t window_count(const window_set *self)
{
    return self->windows[false].count + self->windows[true].count;
}

/* On the CPU. A pair whose strands all get their islands counts as empty from then on. */
adiag_status window_set_sift(window_set *self, size_t index, sifting wanted, adiag_error *error);

/* Chooses the winners, and traces them if CIGARs are wanted. */
adiag_status window_set_settle(window_set *self, adiag_error *error);

/* Then: a pair's path, in its whole sequences. Not for an empty pair. */
path window_set_path(const window_set *self, const chunk_pair *one);

void window_set_free(window_set *self);

#endif
