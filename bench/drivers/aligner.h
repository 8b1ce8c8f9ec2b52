/* What each driver supplies: one aligner, which the common loop runs and times. */
#ifndef DRIVERS_ALIGNER_H
#define DRIVERS_ALIGNER_H

#include "input.h"

typedef struct job {
    const command *request; /* for the fields that only one aligner knows */
    const input *input;
    const adiag_scoring *scoring;
    adiag_align_options options;
    bool search; /* keep each query's ten best, not every pair */
} job;

typedef struct outcome {
    double score_sum;
    size_t reversed;
    double kernel_seconds;
    double filled_cells, ruled_out_cells;
    size_t device_peak;
    bool gave_up; /* for want of memory, so that the other fields mean nothing */
    const char *engine;
    const char *check; /* how the aligner has checked itself, if it has */
} outcome;

typedef struct aligner aligner;

aligner *aligner_open(const job *work);
/* The timed part: all pairs. */
void aligner_run(aligner *self);
/* What the last run found. With `last`, this is the time to check it. */
outcome aligner_collect(aligner *self, bool last);
void aligner_close(aligner *self);

#endif
