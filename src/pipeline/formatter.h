/* Turns a batch of results into output: picks its rows, formats pages of them on all threads, and
 * writes the pages in order. */
#ifndef PIPELINE_FORMATTER_H
#define PIPELINE_FORMATTER_H

#include "base/memory.h"
#include "base/workers.h"
#include "pipeline/result_batch.h"

typedef struct chosen_row {
    const adiag_alignment *alignment;
    size_t query;
} chosen_row;

/* Starts as {0}. Its memory is reused from batch to batch. */
typedef struct formatter {
    alignment_report *report;
    const adiag_align_options *how;
    workers *pool;
    report_page *pages; /* one for each thread */
    GROWABLE(chosen_row) rows;
    GROWABLE(report_row) parts; /* the same rows in full, under a split */
    GROWABLE(size_t) cuts;      /* page k is rows cuts[k] to cuts[k + 1] */
    size_t next_query;          /* the number after that of the last query that has had a row */
} formatter;

adiag_status formatter_start(formatter *self, alignment_report *report,
                             const adiag_align_options *how, int threads, adiag_error *error);
/* NULL results stand for the pages that follow the last row. */
adiag_status format_and_write(formatter *self, const result_batch *results, adiag_error *error);
/* Writes what follows the last row. */
adiag_status formatter_end(formatter *self, adiag_error *error);
void formatter_free(formatter *self);

#endif
