/* Signs, gathered during a run, that its options may not be the ones that the user needs. The
 * command line words them after the output. */
#ifndef PIPELINE_ADVICE_H
#define PIPELINE_ADVICE_H

#include "pipeline/result_batch.h"

/* The caller sets the `check_` fields, which say what to look for, and zeroes the rest. */
typedef struct run_advice {
    bool check_strand, check_codes;
    bool check_masks[2]; /* on the sides that have wildcards */
    size_t batches;
    adiag_strand_hint strand; /* a pair that scores higher on the reverse strand */
    short_name strand_pair[2];
    bool has_codes; /* a sequence as short as a primer has ambiguity codes */
    int coded_side;
    short_name coded;
    short_name masked; /* one whose masked letters match everything, or "" */
    bool top_cut;      /* a search left out hits for its limit alone */
} run_advice;

/* Sees every batch before it is aligned, and looks at few enough to cost next to nothing. */
adiag_status advice_examine(run_advice *self, adiag_context *context, const adiag_scoring *scoring,
                            const result_batch *records, const adiag_batch *batch,
                            adiag_error *error);

#endif
