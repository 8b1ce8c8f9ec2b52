/* The progress bar, drawn on a terminal once work has taken a second. */
#ifndef PIPELINE_PROGRESS_H
#define PIPELINE_PROGRESS_H

#include <stdbool.h>

/* Until this is called, nothing is drawn. */
void progress_enable(void);

/* A stretch of some whole that runs from 0 to 1. It is unknown if either end is NaN. */
typedef struct progress_span {
    double from, to;
} progress_span;

/* `inner`, which counts within `outer`, as a span of the whole. */
progress_span span_within(progress_span outer, progress_span inner);

/* The library calls that follow each cover this span of the run; without it, all of it. */
void progress_set_span(progress_span span);
/* An adiag_progress. */
bool progress_callback(void *user, double fraction);

/* Takes the bar off the screen until progress_resume, so that this thread can write there. */
void progress_pause(void);
void progress_resume(void);
/* Takes the bar off the screen; safe in a signal handler. */
void progress_erase(void);

#endif
