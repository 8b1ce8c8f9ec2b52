/* The stages of align_rows, and how they read and write a list's rows. */
#ifndef PAIRS_STAGES_H
#define PAIRS_STAGES_H

#include "pairs/pairs.h"
#include "shortcuts/shortcuts.h"

/* A pair that HAS_HOLES or is IN_SOME_LAP. */
typedef struct narrowed_pair {
    struct narrowed_pair *next;
    size_t index; /* in its list */
    shortcut_result result;
    size_t hole_count;
    hole holes[];
} narrowed_pair;

/* What the shortcuts leave of a list. At first `rest` is all of it. */
typedef struct leftovers {
    pair_list rest; /* and these two are for fill_pairs */
    size_t *chosen;
    narrowed_pair *holed, *lapped;
    arena *memory;
} leftovers;

/* Tries the shortcuts on all threads, before any engine is chosen. */
adiag_status pass_shortcuts(const pair_list *list, leftovers *left, adiag_error *error);

/* Fills the rectangles that the anchors left to the engines, and joins them into their pairs. */
adiag_status fill_holes(const pair_list *list, const narrowed_pair *holed, adiag_error *error);

/* Aligns a list on the engines. With `chosen`, only the rows of those numbers are made. The list's
 * count, least scores and cells are then theirs. */
adiag_status fill_pairs(const pair_list *list, const size_t *chosen, adiag_error *error);

/* The query is on its first or only strand. */
typedef struct slice_pair {
    slice query, target;
} slice_pair;

static inline slice_pair slices_at(const pair_list *list, size_t index)
{
    const call *owner = list->owner;
    if (list->known == KNOWN_NOTHING) {
        const size_t targets = owner->batch.target_count;
        const adiag_pair which = owner->batch.pairs
                                     ? owner->batch.pairs[index]
                                     : (adiag_pair){index / targets, index % targets};
        return (slice_pair){query_slice(owner, which.query), target_slice(owner, which.target)};
    }
    const adiag_alignment *row = &list->rows[index];
    slice_pair both = {query_slice(owner, row->query), target_slice(owner, row->target)};
    const bool reverse = list->known == KNOWN_PAIR ? both.query.reverse : row->reverse;
    if (list->sliced)
        both = (slice_pair){aligned_query(row, both.query.whole),
                            aligned_target(row, both.target.whole)};
    both.query.reverse = reverse;
    return both;
}

static inline double cells_in_slices(slice_pair both)
{
    return (double)both.query.length * (double)both.target.length;
}

static inline size_t strands_in(const pair_list *list)
{
    return list->known >= KNOWN_STRAND ? 1 : strand_count(list->owner);
}

static inline bool may_turn(const pair_list *list)
{
    return list->known < KNOWN_STRAND && list->owner->options.strand == ADIAG_STRAND_AUTO;
}

static inline int32_t least_score_at(const pair_list *list, size_t index)
{
    return list->least_scores ? list->least_scores[index] : ANY_SCORE;
}

static inline arena *runs_of(const pair_list *list)
{
    return list->keeper ? &list->keeper->runs : NULL;
}

/* Writes a row from the path that its slices have, on one strand. */
static inline void complete_row(const pair_list *list, size_t index, bool reverse, path found)
{
    slice_pair both = slices_at(list, index);
    both.query.reverse = reverse;
    /* In place: a row that is built elsewhere and copied would slow the shortest pairs. */
    adiag_alignment *row = &list->rows[index];
    *row = (adiag_alignment){.query = (size_t)(both.query.whole - list->owner->batch.queries),
                             .target = (size_t)(both.target.whole - list->owner->batch.targets),
                             .reverse = reverse,
                             .score = unscaled(list->scoring, found.score)};
    if (found.run_count) {
        row->cigar = found.runs;
        row->cigar_length = found.run_count;
        set_spans(row, slice_part(both.query, (size_t)found.query_start, (size_t)found.query_end),
                  slice_part(both.target, (size_t)found.target_start, (size_t)found.target_end));
    } else if (list->sliced && !list->keeper) {
        set_spans(row, both.query, both.target);
    }
}

#endif
