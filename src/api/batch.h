/* Checks the arguments of a call that aligns, and the limits on its sequences and scores. */
#ifndef API_BATCH_H
#define API_BATCH_H

#include "dispatch/call.h"

adiag_status call_prepare(call *self, adiag_context *context, const adiag_scoring *scoring,
                          const adiag_batch *batch, const adiag_align_options *options,
                          adiag_error *error);

#endif
