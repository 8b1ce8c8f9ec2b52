/* A context owns the threads and the engines, starts its GPUs in the background, and chooses the
 * device for each fill by what it would cost (cost_model.h). */
#ifndef RUNTIME_CONTEXT_H
#define RUNTIME_CONTEXT_H

#include "runtime/engine_set.h"
#include "shortcuts/workspace.h"

enum { MOST_GPUS = 64 };

/* The options have been checked. */
adiag_status context_create(const adiag_context_options *options, adiag_context **created,
                            adiag_error *error);

workers *context_workers(const adiag_context *context);

/* The vector kernels, also where shortcuts are off; NULL for the scalar engine. */
const shortcut_kernels *context_kernels(const adiag_context *context);

/* Bytes of work space on the host. */
size_t context_budget(const adiag_context *context);

typedef struct shortcut_tools {
    const shortcut_kernels *kernels; /* NULL if shortcuts are off */
    shortcut_space *spaces;          /* one for each thread */
    forced_shortcuts forced;
    double skipped_cells, filled_cells; /* so far */
    struct {
        double queries, hits, counted_regions, chained_regions;
    } seeds; /* as in adiag_usage */
} shortcut_tools;
shortcut_tools *context_shortcuts(adiag_context *context);

/* How long the engines that run now, or that were asked for, would take over so much work. */
double context_fill_seconds(const adiag_context *context, double cells, double pairs, bool traced);

/* Starts the clock for a call of so many units of work. The monitor lasts until context_end. */
monitor *context_begin(adiag_context *context, double units);

/* Where to run work that would keep the context's threads busy for `cpu_seconds`: the first GPU,
 * or NULL for the CPU. Waits for the GPU to start when that is asked for or worth it. Call it
 * between context_begin and context_end. */
adiag_status context_device(adiag_context *context, double cpu_seconds, device **gpu,
                            adiag_error *error);

/* The same choice for an alignment of so many cells, which the CPU fills so many times as fast as
 * usual. */
adiag_status context_engines(adiag_context *context, double cells, double cpu_gain, bool traced,
                             engine_set **chosen, adiag_error *error);

/* Adds to adiag_usage: cells of the work, and cells that were asked of the engines. */
void context_count_cells(adiag_context *context, double cells, double requested);

/* Stops the clock and returns `status`, the call's outcome. */
adiag_status context_end(adiag_context *context, adiag_status status);

#endif
