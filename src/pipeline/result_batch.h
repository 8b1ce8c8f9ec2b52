/* The alignments of one library call, with the records that it takes to write them. */
#ifndef PIPELINE_RESULT_BATCH_H
#define PIPELINE_RESULT_BATCH_H

#include "io/alignments/report.h"
#include "pipeline/inputs.h"
#include "pipeline/reader.h"
#include "pipeline/running_top.h"

/* Some consecutive records of a block. */
typedef struct block_slice {
    input_block *block;
    size_t first, count;
} block_slice;

typedef struct result_batch {
    block_slice sides[2];      /* QUERY and TARGET, which the alignments' indices count in */
    running_top *top;          /* the targets instead, after a search in pieces */
    adiag_results *alignments; /* by query; without them, the scores in `top` or nothing */
    bool triangle;             /* query i meets only the targets after the i-th */
    /* For a query whose targets span several batches: the number of its best one. */
    bool knows_primary;
    size_t primary;
} result_batch;

static inline block_slice whole_block(input_block *block)
{
    return (block_slice){block, 0, block->records.count};
}

adiag_batch result_batch_input(const result_batch *self);
size_t result_count(const result_batch *self);
const adiag_alignment *result_alignment(const result_batch *self, size_t index);
/* `query` counts in the batch. A NULL alignment gives the row of an unmapped query. */
report_row result_row(const result_batch *self, size_t query, const adiag_alignment *alignment);
/* Whether an alignment passes the filter and the format has a row for it. */
bool result_is_shown(const result_batch *self, const adiag_alignment *alignment,
                     const alignment_report *report, const adiag_filter *filter);
/* Frees the alignments and `top`; the blocks are only borrowed. */
void result_batch_free(result_batch *self);

#endif
