/* A context owns the threads and the engines, starts its GPUs in the background, and chooses the
 * device for each fill by what it would cost. */
#ifndef RUNTIME_CONTEXT_H
#define RUNTIME_CONTEXT_H

#include "runtime/engine_set.h"
#include "shortcuts/workspace.h"

#include <pthread.h>

enum { MOST_GPUS = 64 };

typedef enum gpu_state { GPUS_IDLE, GPUS_STARTING, GPUS_SETTLED } gpu_state;

/* While the GPUs are starting, the starter owns `engines`, `status` and `error`. */
typedef struct gpu_set {
    gpu_state state;
    int indices[MOST_GPUS];
    size_t count;
    pthread_t starter;
    double started_at;
    bool finished; /* atomic */
    engine_set engines;
    adiag_status status;
    adiag_error error;
} gpu_set;

typedef struct shortcut_tools {
    const instruction_set *kernels; /* NULL if shortcuts are off */
    shortcut_space *spaces;         /* one for each thread */
    forced_shortcuts forced;
    double skipped_cells, filled_cells; /* so far */
} shortcut_tools;

struct adiag_context {
    adiag_context_options options; /* with the threads settled */
    size_t budget;                 /* bytes of work space on the host */
    workers *pool;
    const instruction_set *kernels; /* also where shortcuts are off; NULL for the scalar engine */
    shortcut_tools shortcuts;
    adiag_usage usage;      /* a call adds its cells and its seeds' figures */
    double requested_cells; /* of the engines, so far */

    /* The rest is for context.c alone. */
    engine_set cpu;
    gpu_set gpus;
    double thread_speed;
    double forgone_seconds; /* that a running GPU would have saved */
    double calls_left;      /* like the running one, with it; 0 if unknown */
    monitor monitor;
    double call_started_at;
    bool used_cpu, used_gpu;
    char engine_name[384];
};

/* The options have been checked. */
adiag_status context_create(const adiag_context_options *options, adiag_context **created,
                            adiag_error *error);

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

/* Stops the clock and returns `status`, the call's outcome. */
adiag_status context_end(adiag_context *context, adiag_status status);

#endif
