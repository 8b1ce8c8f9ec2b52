/* The pipeline of align and search. The stages run at once, and each holds a bounded amount:
 *
 *     query reader  \
 *                    > a driver, calling the library  >  writer  >  formatting threads  >  output
 *     target reader /
 *
 * A driver (pairings.c, placements.c) cuts the readers' blocks into batches. A piece is one block
 * of targets that do not all fit in one.
 */
#ifndef PIPELINE_PIPELINE_H
#define PIPELINE_PIPELINE_H

#include "pipeline/writer.h"

/* The caller fills in the fields above the blank line and zeroes the rest. */
typedef struct pipeline {
    invocation *run;
    inputs in;
    adiag_align_options how; /* its filter is the one below */
    adiag_filter filter;
    alignment_report report;

    adiag_advice advice;
    block_reader readers[2];
    block_limits batch; /* what one library call gets */
    bool targets_counted;
    bool targets_rewind; /* they can be read again */
    bool repeating;      /* see repeat_cells */
    writer writer;
    result_batch in_hand;       /* that of the running call */
    GROWABLE(adiag_pair) pairs; /* a driver's list for its next call */
    kept_targets kept;
} pipeline;

static const block_limits whole_input = {SIZE_MAX, SIZE_MAX, MIN_RING, SIZE_MAX};

typedef void pipeline_driver(pipeline *self);

/* One for each way in which a command pairs its sequences: every query with every target, as in a
 * search too; record i with record i; each pair in one file; and each query of DNA with the targets
 * together, for a format that takes placements. */
pipeline_driver compare_each_with_each, align_paired, align_all_vs_all, place_on_targets;

/* Lets the driver make and send its results, and ends the output. */
void pipeline_run(pipeline *self, pipeline_driver *drive);

/* ---- For the drivers ---- */

/* Limits for pieces of about this many letters, or as many as the memory budget allows. */
block_limits piece_limits(const pipeline *self, size_t letters, size_t ring);
/* Starts the target reader. Targets that several passes will need are kept in memory if they fit;
 * for a single pass they come in pieces within `single`. */
void start_targets(pipeline *self, bool several_passes, block_limits single);

typedef void piece_visitor(pipeline *self, block_slice piece, void *state);

/* One pass over the targets; the first also tells the report of them. The visitor may be NULL. */
void visit_targets(pipeline *self, piece_visitor *visit, void *state);

/* Refuses --circular for a region. */
void check_circle(const pipeline *self, row_side target);
/* Begins or ends some calls whose cells are counted in others. They are left out of the run's
 * figures, its progress and its advice. */
void repeat_cells(pipeline *self, bool begin);
/* What the library is to get of these records. It marks their circles in `how`. */
adiag_batch begin_call(pipeline *self, const result_batch *records, adiag_align_options *how);
/* Aligns or searches the records. If the rows are many, the sink gets all but their last part. */
adiag_results *call_library(pipeline *self, const result_batch *records, adiag_sink sink,
                            void *user);
/* The same, with all rows sent to the writer. */
void call_and_send(pipeline *self, result_batch records);

/* The same where the targets come in pieces (pieces.c). align then takes one query at a time. */
void align_in_pieces(pipeline *self, block_slice query);
void search_in_pieces(pipeline *self, block_slice queries);

/* A header lists the targets, and the row of a query that has no alignment names an only one. */
static inline bool needs_targets_first(const report_format *format)
{
    return format->targets || format->shows_unaligned_queries;
}

#endif
