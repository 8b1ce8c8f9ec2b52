/* The alignments of one library call, with the records that it takes to write them. */
#ifndef PIPELINE_RESULT_BATCH_H
#define PIPELINE_RESULT_BATCH_H

#include "pipeline/inputs.h"
#include "pipeline/kept_targets.h"
#include "pipeline/reader.h"

/* Some consecutive records of a block. */
typedef struct block_slice {
    input_block *block;
    size_t first, count;
} block_slice;

typedef struct result_batch {
    block_slice sides[2];      /* QUERY and TARGET, which the alignments' indices count in */
    kept_targets *kept;        /* the targets instead, after a search in pieces */
    adiag_results *alignments; /* by query; may be NULL */
    bool paired;               /* query i meets only target i */
    /* A call with very many hits gives them in parts. All but the last are unfinished, and only
     * borrow `kept`. The queries before `first_query` have had rows in an earlier part. */
    bool unfinished;
    size_t first_query;
    /* The one query's targets come in pieces, and another batch has its primary or unaligned row.
     */
    bool lacks_primary;
} result_batch;

static inline block_slice whole_block(input_block *block)
{
    return (block_slice){block, 0, block->records.count};
}

/* The slice's share of its whole input. */
progress_span slice_share(block_slice slice);

adiag_batch result_batch_input(const result_batch *self);
/* For adiag_align_options. */
const bool *result_batch_circles(const result_batch *self);
/* Frees the alignments and `kept`; the blocks are only borrowed. */
void result_batch_free(result_batch *self);

/* These indices count in the batch. */
static inline row_side result_query(const result_batch *self, size_t index)
{
    return row_side_of(&self->sides[QUERY].block->records, self->sides[QUERY].first + index);
}

static inline row_side result_target(const result_batch *self, size_t index)
{
    if (self->kept)
        return kept_target(self->kept, index)->side;
    return row_side_of(&self->sides[TARGET].block->records, self->sides[TARGET].first + index);
}

/* Whether a row's size is independent of its sequences' lengths. */
static inline bool has_small_rows(const adiag_align_options *how)
{
    return how->score_only || how->detail == ADIAG_DETAIL_TOTALS;
}

#endif
