/* Turns a parcel into output: picks its rows, formats runs of them on all threads, and writes the
 * runs in order. */
#ifndef PIPELINE_FORMATTER_H
#define PIPELINE_FORMATTER_H

#include "pipeline/result_batch.h"

/* The caller fills in the first three and zeroes the rest, which is reused from parcel to parcel.
 */
typedef struct formatter {
    alignment_report *report;
    row_filter filter;
    size_t threads;
    struct press *presses; /* one for each thread */
    byte_buffer rows, cuts;
} formatter;

adiag_status format_and_write(formatter *self, const result_batch *results, adiag_error *error);
void formatter_free(formatter *self);

#endif
