/* Checks the arguments of a call that aligns, and the limits on its sequences and scores. */
#ifndef API_BATCH_H
#define API_BATCH_H

#include "runtime/call.h"

typedef struct length_totals {
    size_t longest;
    double letters;
} length_totals;

/* Checks one side of a batch, which `side` names in messages. */
adiag_status measure_sequences(adiag_context *context, const adiag_sequence *sequences,
                               size_t count, const char *side, length_totals *found,
                               adiag_error *error);

adiag_status call_prepare(call *self, adiag_context *context, const adiag_scoring *scoring,
                          const adiag_batch *batch, const adiag_align_options *options,
                          adiag_error *error);

/* The same for a search. `targets` is NULL, or what measure_sequences has found of them. */
adiag_status search_prepare(call *self, adiag_context *context, const adiag_scoring *scoring,
                            const adiag_batch *batch, const length_totals *targets,
                            const adiag_align_options *options, adiag_error *error);

#endif
