/* Signs, gathered during a run, that its options may not be the ones that the user needs. The
 * command line prints them after the output. */
#ifndef PIPELINE_ADVICE_H
#define PIPELINE_ADVICE_H

#include "pipeline/result_batch.h"

/* The caller fills in the fields above the blank line and zeroes the rest. */
typedef struct run_advice {
    const adiag_request *request; /* NULL if no advice is wanted */
    bool check_masks[2];          /* on the sides that have wildcards */

    adiag_advice found; /* the library's */
    short_name masked;  /* one whose masked letters match everything, or "" */
    bool top_cut;       /* a search left out hits for its limit alone */
} run_advice;

/* Sees every batch before it is aligned. */
void advice_examine(run_advice *self, const adiag_scoring *scoring, const result_batch *records,
                    const adiag_batch *batch);

#endif
