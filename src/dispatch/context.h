/* What a call of the public API draws from its context. */
#ifndef DISPATCH_CONTEXT_H
#define DISPATCH_CONTEXT_H

#include "dispatch/engine_set.h"

workers *context_workers(const adiag_context *context);

/* Bytes of work space on the host. */
size_t context_budget(const adiag_context *context);

/* Starts the clock for a call of so many units of work. The monitor lasts until context_end. */
monitor *context_begin(adiag_context *context, double units);

/* Where to run work that would keep the context's threads busy for `cpu_seconds`: the first GPU,
 * or NULL for the CPU. Waits for the GPU to start when that is asked for or worth it. Call it
 * between context_begin and context_end. */
adiag_status context_device(adiag_context *context, double cpu_seconds, device **gpu,
                            adiag_error *error);

/* The same choice for an alignment of so many cells, which count as the context's usage. */
adiag_status context_engines(adiag_context *context, double cells, bool traced, engine_set **chosen,
                             adiag_error *error);

/* Stops the clock and returns `status`, the call's outcome. */
adiag_status context_end(adiag_context *context, adiag_status status);

#endif
