/* The engines that share a call: the CPU's, or one for each GPU. */
#ifndef DISPATCH_ENGINE_SET_H
#define DISPATCH_ENGINE_SET_H

#include "device/device.h"
#include "dispatch/chunk.h"

/* An engine and the memory in which its work is prepared, kept from call to call. */
typedef struct station {
    engine *engine;
    device *gpu; /* NULL for the CPU */
    piece piece;
    growable items, trials, turned_trials, finals, outcomes;
} station;

/* The most that one piece should hold. */
typedef struct room {
    size_t codes;
    size_t entries; /* pairs, windows or sequences */
} room;

/* Starts as {0}, and may be freed after a failure to open. */
typedef struct crew {
    station *stations;
    size_t count;
    workers *drivers; /* a thread for each station */
    room room;
    bool prune;
} crew;

/* The budget is for the host, and for each GPU where there is one, 0 being what it has free. */
adiag_status crew_open_cpu(crew *self, const char *simd, workers *pool, size_t budget,
                           adiag_error *error);
adiag_status crew_open_gpus(crew *self, const int *indices, size_t count, workers *pool,
                            size_t host_budget, size_t gpu_budget, adiag_error *error);
void crew_free(crew *self);

#endif
