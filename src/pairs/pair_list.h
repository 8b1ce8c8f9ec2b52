/* Rows on their way through the shortcuts and the engines. */
#ifndef PAIRS_PAIR_LIST_H
#define PAIRS_PAIR_LIST_H

#include "core/columns.h"
#include "pairs/pairs.h"

typedef struct pair_list {
    const call *owner;
    const adiag_scoring *scoring;
    adiag_alignment *rows;
    size_t count;
    row_knowledge known;
    bool sliced;
    bool one_lap;                /* as in a shortcut_setting */
    arena *runs;                 /* NULL for scores alone */
    bool totals_only;            /* as in a job */
    const int32_t *least_scores; /* as in a row_request */
    const sifting *siftings;     /* likewise */
    double cells;                /* of one strand */
    double pruned_share;         /* of them, that the least scores are expected to save */
} pair_list;

/* The query is on its first or only strand. */
typedef struct slice_pair {
    slice query, target;
} slice_pair;

static inline slice_pair slices_at(const pair_list *list, size_t index)
{
    const call *owner = list->owner;
    if (list->known == KNOWN_NOTHING) {
        const adiag_pair which = pair_of_batch(&owner->batch, index);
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

/* Replaces the list's forward rows by reverse ones where core/turning.h says so. */
adiag_status turn_rows(const pair_list *list, adiag_error *error);

/* Writes a row from the path that its slices have, on one strand. */
static inline void complete_row(const pair_list *list, size_t index, bool reverse,
                                const path *found)
{
    const adiag_batch *batch = &list->owner->batch;
    slice_pair both = slices_at(list, index);
    both.query.reverse = reverse;
    adiag_alignment made = {.query = (size_t)(both.query.whole - batch->queries),
                            .target = (size_t)(both.target.whole - batch->targets),
                            .score = unscaled(list->scoring, found->score),
                            .reverse = reverse};
    if (found->run_count) {
        set_spans(&made,
                  slice_part(both.query, (size_t)found->query_start, (size_t)found->query_end),
                  slice_part(both.target, (size_t)found->target_start, (size_t)found->target_end));
        made.cigar = found->runs;
        made.cigar_length = found->run_count;
    } else if (list->sliced && !list->runs) {
        set_spans(&made, both.query, both.target);
    }
    list->rows[index] = made;
}

#endif
