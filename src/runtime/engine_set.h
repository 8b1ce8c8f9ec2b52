/* The engines that share a call: the CPU's, or one for each GPU. */
#ifndef RUNTIME_ENGINE_SET_H
#define RUNTIME_ENGINE_SET_H

#include "device/device.h"
#include "runtime/chunk.h"
#include "runtime/window_set.h"

/* An engine and the memory in which its work is prepared, kept from call to call. */
typedef struct engine_slot {
    engine *engine;
    device *gpu;    /* NULL for the CPU */
    workers *share; /* of the context's threads, for when slots overlap */
    chunk chunk;

    /* Of a list of pairs: the range that it has yet to align, and the chunk's. */
    size_t first, end;
    window_set windows;

    /* Of queries by targets. */
    ranking block;
    const size_t *columns; /* the targets' indices in the batch */
    GROWABLE(span) queries, targets;
    GROWABLE(size_t) query_places, target_indices;
    GROWABLE(int32_t) least_scores;
    GROWABLE(hit) hits;
} engine_slot;

/* The most that one chunk should hold. */
typedef struct chunk_limits {
    size_t codes;
    size_t entries; /* pairs, windows or sequences */
} chunk_limits;

/* Starts as {0}, and may be freed after a failure to open. */
typedef struct engine_set {
    engine_slot *slots;
    size_t count;
    size_t opened;        /* those, and then any further slots on the same cards */
    size_t most_per_card; /* slots that the host has threads and memory for */
    workers *drivers;     /* a thread for each slot */
    size_t most_codes;    /* that the host has memory for */
    chunk_limits limits;
} engine_set;

/* The budget is for the host, and for each GPU where there is one, 0 being what it has free. */
adiag_status engine_set_open_cpu(engine_set *self, const char *simd, workers *pool, size_t budget,
                                 adiag_error *error);
adiag_status engine_set_open_gpus(engine_set *self, const int *indices, size_t count, workers *pool,
                                  size_t host_budget, size_t gpu_budget, adiag_error *error);
void engine_set_free(engine_set *self);

/* Fits the set to what other processes leave of its GPUs. Returns the least bytes available. */
size_t engine_set_refit(engine_set *self);

/* How much of some work one chunk may take, so that every engine has a part. Two chunks each let a
 * fast card make up for a slow one. */
static inline double chunk_share(const engine_set *self, double work)
{
    return self->count == 1 ? (double)INFINITY : work / (2 * (double)self->count);
}

/* Gives a copy of the set with several slots on each card, which open on first use, or else the set
 * as it is. One chunk's encoding, planning and copies then overlap another's kernels. A few slots
 * keep a card busy, except with small pairs, of which the caller tells how many it has. */
adiag_status engine_set_overlapped(engine_set *self, workers *pool, size_t small_pairs,
                                   engine_set *overlapped, adiag_error *error);

/* Has every engine take chunks until none is left. `plan` runs for one slot at a time, and sets
 * `more` if it has left work in the slot for `perform`. If several chunks fail, the earliest one's
 * error is returned. */
typedef struct chunk_operations {
    adiag_status (*plan)(void *shared, engine_slot *slot, bool *more, adiag_error *error);
    adiag_status (*perform)(void *shared, engine_slot *slot, adiag_error *error);
    void *shared;
} chunk_operations;
adiag_status engine_set_share_out(const engine_set *engines, chunk_operations work,
                                  adiag_error *error);

#endif
