/* Scoring every query against every target, without keeping a record for each pair.
 *
 * Targets of ordinary length go to the engines in blocks (score_blocks.c). The others, all of them
 * where there are few, and queries that dwarf them are aligned as pairs, which can be cut in
 * windows. So are sequences so alike that the shortcuts spare most of their cells. */
#ifndef SEARCH_SCORE_ALL_H
#define SEARCH_SCORE_ALL_H

#include "core/candidate.h"
#include "runtime/call.h"

/* With fewer targets than this, the engines score them no faster than as a list of pairs. */
enum { MANY_TARGETS = 256 };

enum { LONGEST_RANKED = 1 << 16 };

/* Whether a target is one for an engine's rank. The others are aligned as pairs. */
static inline bool is_ranked(const call *owner, size_t target)
{
    const size_t length = owner->batch.targets[target].length;
    const bool edits = owner->scoring->scheme.highest == 0; /* one longer would spoil their scan */
    return length > 0 && length <= (edits ? MOST_SCANNED : LONGEST_RANKED);
}

typedef struct ranked_totals {
    size_t count, letters;
} ranked_totals;

/* Of those targets. */
ranked_totals count_ranked(const call *owner);

/* `take` hears of each pair's exact score at most once, in no order, and surely of each query's
 * best `keep`. One query's findings never come from two threads at once. */
typedef struct score_listener {
    void (*take)(void *user, size_t place, const candidate *found);
    void *user;
    const size_t *queries; /* those to be scored, in which `place` counts; NULL for the batch's */
    size_t query_count;
    size_t keep;
    /* For each of them, or NULL; `take` may raise them. A pair below its query's may be heard of
     * with a false score, which is below it too. */
    const int32_t *least_scores;
    bool short_only; /* the targets of over MOST_SCANNED letters are left out */
} score_listener;

static inline size_t query_at(const score_listener *self, size_t place)
{
    return self->queries ? self->queries[place] : place;
}

adiag_status score_all(const call *owner, const score_listener *listener, adiag_error *error);

/* ---- In blocks ---- */

/* An empty query is not ranked, nor one that so dwarfs the targets, by their mean length, that it
 * is better cut in windows. */
bool is_ranked_query(const call *owner, size_t usual_target, size_t query);

/* Scores the ranked targets against the ranked queries, on these engines. */
adiag_status score_blocks(const call *owner, const engine_set *engines,
                          const score_listener *listener, size_t usual_target, adiag_error *error);

/* Scores each query i against the targets after i, and some others beside them. It is for a GPU, no
 * more queries than targets, and sequences that it can rank in one block; else it does nothing. */
adiag_status score_triangle(const call *owner, const score_listener *listener, bool *scored,
                            adiag_error *error);

#endif
