/* Writes a batch of results on a thread of its own, while the next one is being aligned. */
#ifndef PIPELINE_WRITER_H
#define PIPELINE_WRITER_H

#include "pipeline/formatter.h"

/* The caller sets up the formatter and zeroes the rest. */
typedef struct writer {
    formatter formatter;
    result_batch results;
    pthread_t thread;
    bool busy;
    adiag_status status;
    adiag_error error;
} writer;

/* Waits for the batch before, then takes this one over and holds its blocks. On a failure the
 * batch stays the caller's. */
adiag_status writer_send(writer *self, result_batch *results, adiag_error *error);
/* Waits until all that was sent has been written. */
adiag_status writer_wait(writer *self, adiag_error *error);

#endif
