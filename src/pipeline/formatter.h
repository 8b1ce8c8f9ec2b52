/* Turns a batch of results into output: picks its rows, formats pages of them on all threads, and
 * writes the pages in order. */
#ifndef PIPELINE_FORMATTER_H
#define PIPELINE_FORMATTER_H

#include "base/workers.h"
#include "pipeline/result_batch.h"

/* Starts as {0}. Its memory is reused from batch to batch. */
typedef struct formatter {
    alignment_report *report;
    row_filter filter;
    workers *pool;
    report_page *pages; /* one for each thread */
    struct chosen_row *rows;
    size_t *cuts; /* page k is rows cuts[k] to cuts[k + 1] */
    size_t capacity;
} formatter;

adiag_status formatter_start(formatter *self, alignment_report *report, row_filter filter,
                             int threads, adiag_error *error);
adiag_status format_and_write(formatter *self, const result_batch *results, adiag_error *error);
void formatter_free(formatter *self);

#endif
