#include "runtime/engine_set.h"

#include "base/numbers.h"
#include "base/status.h"
#include "cpu/cpu.h"
#include "gpu/gpu.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    /* Larger chunks keep no engine busier, and fresh memory is slow to touch. */
    MOST_CODES = 256 << 20,
    MOST_ENTRIES = 1 << 20,
    FEWEST_ENTRIES = 64,
    ENTRY_BYTES = 2 * CHUNK_MEMBER_BYTES + 4 * sizeof(pair),
    USUAL_SLOTS_PER_CARD = 6,
    MOST_SLOTS_PER_CARD = 16,
    SMALL_PAIRS_PER_SLOT = 1 << 15 /* that repay its opening */
};

/* The least for a slot: enough for a full card of tracebacks of 1,000 by 1,000 letters, or of small
 * pairs. */
static const size_t usual_budget = (size_t)7 << 30, small_pairs_budget = (size_t)2 << 30;

static chunk_limits limits_within(size_t bytes)
{
    const size_t entries = MIN(bytes / 2 / ENTRY_BYTES, MOST_ENTRIES);
    return (chunk_limits){MIN(bytes / 2, MOST_CODES), MAX(entries, FEWEST_ENTRIES)};
}

static adiag_status add_slots(engine_set *self, size_t count, size_t most, adiag_error *error)
{
    self->slots = allocate_zeroed(most, sizeof *self->slots, error);
    if (!self->slots)
        return ADIAG_ERROR_MEMORY;
    self->count = self->opened = count;
    return workers_create((int)most, &self->drivers, error);
}

adiag_status engine_set_open_cpu(engine_set *self, const char *simd, workers *pool, size_t budget,
                                 adiag_error *error)
{
    TRY(add_slots(self, 1, 1, error));
    const size_t for_chunks = budget / CPU_CALLER_DIVISOR;
    self->limits = limits_within(for_chunks);
    return cpu_engine_create(simd, pool, budget - for_chunks, &self->slots->engine, error);
}

adiag_status engine_set_open_gpus(engine_set *self, const int *indices, size_t count, workers *pool,
                                  size_t host_budget, size_t gpu_budget, adiag_error *error)
{
    TRY(add_slots(self, count, MOST_SLOTS_PER_CARD * count, error));
    self->limits = limits_within(host_budget / count);
    self->most_codes = self->limits.codes;
    self->most_per_card =
        MIN(MIN(host_budget / (2 * (size_t)MOST_CODES), (size_t)workers_count(pool)) / count,
            MOST_SLOTS_PER_CARD);
    for (size_t at = 0; at < count; at++) {
        engine_slot *slot = &self->slots[at];
        TRY(device_open(indices[at], gpu_budget, &slot->gpu, error));
        device_borrow_workers(slot->gpu, pool);
        TRY(gpu_engine_create(slot->gpu, &slot->engine, error));
    }
    return ADIAG_OK;
}

size_t engine_set_refit(engine_set *self)
{
    size_t least = SIZE_MAX;
    for (size_t at = 0; at < self->count; at++) {
        (void)device_refit(self->slots[at].gpu);
        least = MIN(least, device_available(self->slots[at].gpu));
    }
    self->limits.codes = MIN(self->most_codes, least / 4);
    return least;
}

static size_t slots_per_card(const engine_set *self, size_t small_pairs)
{
    const size_t for_small = small_pairs / self->count / SMALL_PAIRS_PER_SLOT;
    const size_t least = for_small > USUAL_SLOTS_PER_CARD ? small_pairs_budget : usual_budget;
    size_t slots = MIN(MAX(for_small, USUAL_SLOTS_PER_CARD), self->most_per_card);
    for (size_t at = 0; slots > 1 && at < self->count; at++)
        slots = MIN(slots, 1 + device_lendable(self->slots[at].gpu) / least);
    return slots;
}

static adiag_status open_siblings(engine_set *self, size_t count, workers *pool, adiag_error *error)
{
    for (; self->opened < count; self->opened++) {
        engine_slot *slot = &self->slots[self->opened];
        if (!slot->gpu)
            TRY(device_open_sibling(self->slots[self->opened % self->count].gpu, &slot->gpu,
                                    error));
        device_borrow_workers(slot->gpu, pool);
        TRY(gpu_engine_create(slot->gpu, &slot->engine, error));
    }
    return ADIAG_OK;
}

static adiag_status give_threads(engine_slot *slot, int threads, adiag_error *error)
{
    if (slot->share && workers_count(slot->share) == threads)
        return ADIAG_OK;
    workers_free(slot->share);
    return workers_create(threads, &slot->share, error);
}

adiag_status engine_set_overlapped(engine_set *self, workers *pool, size_t small_pairs,
                                   engine_set *overlapped, adiag_error *error)
{
    const size_t each = slots_per_card(self, small_pairs), count = each * self->count;
    *overlapped = *self;
    if (each <= 1)
        return ADIAG_OK;
    TRY(open_siblings(self, count, pool, error));
    for (size_t at = 0; at < self->count; at++)
        device_lend(self->slots[at].gpu, each - 1);
    for (size_t at = 0; at < count; at++)
        TRY(give_threads(&self->slots[at], DIVIDE_UP(workers_count(pool), (int)count), error));
    overlapped->count = count;
    return ADIAG_OK;
}

void engine_set_free(engine_set *self)
{
    for (size_t at = 0; at < self->opened; at++) {
        engine_slot *slot = &self->slots[at];
        if (slot->engine)
            slot->engine->destroy(slot->engine);
        if (at < self->count)
            device_close(slot->gpu);
        workers_free(slot->share);
        chunk_free(&slot->chunk);
        window_set_free(&slot->windows);
        free(slot->queries.at);
        free(slot->targets.at);
        free(slot->query_places.at);
        free(slot->target_indices.at);
        free(slot->least_scores.at);
        free(slot->hits.at);
    }
    workers_free(self->drivers);
    free(self->slots);
    *self = (engine_set){0};
}

typedef struct shared_run {
    chunk_operations work;
    engine_slot *slots;
    pthread_mutex_t planning;
    /* Under that lock: */
    size_t chunks, failed_chunk;
    adiag_status status;
    adiag_error *error;
} shared_run;

static adiag_status run_slot(void *shared, size_t index, int worker, adiag_error *unused)
{
    (void)worker, (void)unused;
    shared_run *self = shared;
    adiag_error error = {{0}};
    pthread_mutex_lock(&self->planning);
    for (bool more = true; more && self->status == ADIAG_OK;) {
        const size_t number = self->chunks++;
        adiag_status status =
            self->work.plan(self->work.shared, &self->slots[index], &more, &error);
        pthread_mutex_unlock(&self->planning);
        if (status == ADIAG_OK && more)
            status = self->work.perform(self->work.shared, &self->slots[index], &error);
        pthread_mutex_lock(&self->planning);
        if (status != ADIAG_OK && number < self->failed_chunk) {
            self->failed_chunk = number;
            self->status = FAIL(self->error, status, "%s", error.message);
        }
    }
    pthread_mutex_unlock(&self->planning);
    return ADIAG_OK;
}

adiag_status engine_set_share_out(const engine_set *engines, chunk_operations work,
                                  adiag_error *error)
{
    shared_run all = {work, engines->slots, PTHREAD_MUTEX_INITIALIZER, .failed_chunk = SIZE_MAX,
                      .error = error};
    TRY(workers_run(engines->drivers, engines->count, run_slot, &all, error));
    return all.status;
}
