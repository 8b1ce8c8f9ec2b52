/* The pipeline of align and search. The stages run at once, and each holds a bounded amount:
 *
 *     query reader  \
 *                    > a driver, calling the library  >  writer  >  formatting threads  >  output
 *     target reader /
 *
 * A driver (pairings.c, search.c) cuts the readers' blocks into batches. This file has what the
 * drivers share. A piece is one block of targets that do not all fit in one.
 */
#ifndef PIPELINE_PIPELINE_H
#define PIPELINE_PIPELINE_H

#include "pipeline/formatter.h"

/* Writes a batch of results on a thread of its own, while the next one is being aligned. */
typedef struct writer {
    formatter formatter;
    result_batch results;
    pthread_t thread;
    bool busy;
    adiag_status status;
    adiag_error error;
} writer;

/* The caller fills in the fields above the blank line and zeroes the rest. */
typedef struct pipeline {
    run_resources *run;
    inputs in;
    adiag_align_options how; /* its filter is the one below */
    adiag_filter filter;
    alignment_report report;
    const adiag_request *request; /* as given; NULL if no advice is wanted */
    adiag_advice advice;

    block_reader readers[2];
    block_limits batch; /* what one library call gets */
    bool targets_counted;
    bool targets_rewind; /* they can be read again */
    writer writer;
    size_t rows_sent;
    GROWABLE(adiag_pair) pairs; /* a driver's list for its next call */
} pipeline;

typedef struct library_call {
    adiag_status (*function)(adiag_context *, const adiag_scoring *, const adiag_batch *,
                             const adiag_align_options *, adiag_results **, adiag_error *);
    adiag_align_options how;
    const adiag_pair *pairs; /* may be NULL */
    size_t pair_count;
    bool repeated; /* its cells are counted in another call */
} library_call;

static const block_limits whole_input = {SIZE_MAX, SIZE_MAX, MIN_RING, SIZE_MAX};

typedef adiag_status (*pipeline_driver)(pipeline *self, adiag_error *error);
/* Sees one block of queries, or one piece of the targets. */
typedef adiag_status (*block_visitor)(pipeline *self, input_block *block, void *state,
                                      adiag_error *error);

/* The drivers, one for each way in which a command pairs its sequences: every query with every
 * target, record i with record i, each pair in one file, and the best targets of each query. */
adiag_status align_each_with_each(pipeline *self, adiag_error *error);
adiag_status align_paired(pipeline *self, adiag_error *error);
adiag_status align_all_vs_all(pipeline *self, adiag_error *error);
adiag_status search_database(pipeline *self, adiag_error *error);
/* Each query of DNA on the targets together, for a format that takes placements. */
adiag_status place_on_targets(pipeline *self, adiag_error *error);

/* Lets the driver make and send its results, and ends the output. */
adiag_status pipeline_run(pipeline *self, pipeline_driver drive, adiag_error *error);
/* Closes the inputs too. False if a reader is stuck in a read, and the process must end. */
bool pipeline_close(pipeline *self);

/* Limits for pieces of about this many letters, or as many as the memory budget allows. */
block_limits piece_limits(const pipeline *self, size_t letters, size_t ring);
/* Starts the target reader. Targets that several passes will need are kept in memory if they fit;
 * for a single pass they come in pieces within `single`. */
adiag_status start_targets(pipeline *self, bool several_passes, block_limits single,
                           adiag_error *error);
/* After start_targets: all the targets, which the report is told of, or NULL if they come in
 * pieces. */
adiag_status take_whole_targets(pipeline *self, input_block **whole, adiag_error *error);
/* One pass over the targets; the first also tells the report of them. The visitor may be NULL. */
adiag_status visit_targets(pipeline *self, block_visitor visit, void *state, adiag_error *error);
/* A --part may have no queries, and its SAM header must still list the targets. */
adiag_status visit_for_header(pipeline *self, adiag_error *error);

/* Sees every batch before it is aligned. */
void gather_advice(pipeline *self, const result_batch *records, const adiag_batch *batch);

/* Refuses --circular for a region. */
adiag_status check_circle(const pipeline *self, row_side target, adiag_error *error);
/* Leaves the cells since `before` out of the run's figures. */
void note_repeated_cells(run_resources *run, const adiag_usage *before);
/* Makes a call on the batch's records, and gives the batch its alignments. */
adiag_status call_library(pipeline *self, const library_call *call, result_batch *results,
                          adiag_error *error);
/* The same, and sends them to the writer, in parts if there are very many. */
adiag_status call_and_send(pipeline *self, library_call call, result_batch results,
                           adiag_error *error);
/* Sends the batch to the writer if `status` is OK, and else frees it. */
adiag_status send_results(pipeline *self, result_batch *results, adiag_status status,
                          adiag_error *error);

#endif
