/* The engines that share a call: the CPU's, or one for each GPU. */
#ifndef DISPATCH_ENGINE_SET_H
#define DISPATCH_ENGINE_SET_H

#include "device/device.h"
#include "dispatch/chunk.h"

/* An engine and the memory in which its work is prepared, kept from call to call. */
typedef struct engine_slot {
    engine *engine;
    device *gpu; /* NULL for the CPU */
    chunk chunk;
    growable items, trials, turned_trials, finals, outcomes;
} engine_slot;

/* The most that one piece should hold. */
typedef struct chunk_limits {
    size_t codes;
    size_t entries; /* pairs, windows or sequences */
} chunk_limits;

/* Starts as {0}, and may be freed after a failure to open. */
typedef struct engine_set {
    engine_slot *slots;
    size_t count;
    workers *drivers; /* a thread for each station */
    chunk_limits limits;
    bool prune;
} engine_set;

/* The budget is for the host, and for each GPU where there is one, 0 being what it has free. */
adiag_status engine_set_open_cpu(engine_set *self, const char *simd, workers *pool, size_t budget,
                                 adiag_error *error);
adiag_status engine_set_open_gpus(engine_set *self, const int *indices, size_t count, workers *pool,
                                  size_t host_budget, size_t gpu_budget, adiag_error *error);
void engine_set_free(engine_set *self);

#endif
