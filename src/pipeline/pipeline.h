/* The pipeline of align and search. The stages run at once, and each holds a bounded amount:
 *
 *     query reader  \
 *                    > a driver, calling the library  >  writer  >  formatting threads  >  output
 *     target reader /
 *
 * A driver (pairings.h, search.h) cuts the readers' blocks into batches. This file has what the
 * drivers share.
 */
#ifndef PIPELINE_PIPELINE_H
#define PIPELINE_PIPELINE_H

#include "pipeline/inputs.h"
#include "pipeline/writer.h"

typedef struct pipeline_settings {
    adiag_align_options how;
    adiag_filter filter;
    const report_format *format;
    bool search, compressed;
    bool strand_hint; /* warn if the reverse strand would score higher */
    char *const *command_line;
} pipeline_settings;

/* The caller fills in the first three and zeroes the rest. */
typedef struct pipeline {
    const pipeline_settings *settings;
    run_resources *run;
    inputs in;
    block_reader readers[2];
    block_limits batch; /* what one library call gets */
    bool targets_counted;
    bool few_pass; /* --min-score dropped most of the last batch */
    alignment_report report;
    writer writer;
    GROWABLE(adiag_pair) pairs;
    char advice[512]; /* a warning that follows the output */
} pipeline;

typedef adiag_status (*pipeline_driver)(pipeline *self, adiag_error *error);
/* Sees one block of queries, or one piece of the targets. */
typedef adiag_status (*block_visitor)(pipeline *self, input_block *block, void *state,
                                      adiag_error *error);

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
/* One pass over the targets; the first also tells the report of them. The visitor may be NULL. */
adiag_status visit_targets(pipeline *self, block_visitor visit, void *state, adiag_error *error);
/* A --part may have no queries, and its SAM header must still list the targets. */
adiag_status visit_for_header(pipeline *self, adiag_error *error);

/* Room for a list of pairs, valid until the next call. */
adiag_status reserve_pairs(pipeline *self, size_t count, adiag_pair **pairs, adiag_error *error);
/* Aligns a batch's listed pairs, or with NULL all of them. */
adiag_status align_results(pipeline *self, const adiag_align_options *how, result_batch *results,
                           const adiag_pair *pairs, size_t count, adiag_error *error);
/* The same for pairs whose cells have been counted once, or are not part of the result. */
adiag_status align_again(pipeline *self, const adiag_align_options *how, result_batch *results,
                         const adiag_pair *pairs, size_t count, adiag_error *error);
/* Sends the batch to the writer if `status` is OK, and else frees it. */
adiag_status send_results(pipeline *self, result_batch *results, adiag_status status,
                          adiag_error *error);

#endif
