#include "dispatch/engine_set.h"

#include "base/numbers.h"
#include "base/status.h"
#include "cpu/cpu.h"
#include "gpu/gpu.h"

#include <stdlib.h>

enum {
    /* Larger pieces keep no engine busier, and fresh memory is slow to touch. */
    MOST_CODES = 256 << 20,
    MOST_ENTRIES = 1 << 20,
    FEWEST_ENTRIES = 64,
    ENTRY_BYTES = 2 * PIECE_MEMBER_BYTES + 4 * sizeof(pair),
    /* The share of the budget that goes to a CPU's pieces rather than to its engine. */
    CPU_PIECE_DIVISOR = 8
};

static room room_within(size_t bytes)
{
    const size_t entries = MIN(bytes / 2 / ENTRY_BYTES, MOST_ENTRIES);
    return (room){MIN(bytes / 2, MOST_CODES), MAX(entries, FEWEST_ENTRIES)};
}

static adiag_status add_stations(crew *self, size_t count, adiag_error *error)
{
    self->stations = allocate_zeroed(count, sizeof *self->stations, error);
    if (!self->stations)
        return ADIAG_ERROR_MEMORY;
    self->count = count;
    return workers_create((int)count, &self->drivers, error);
}

adiag_status crew_open_cpu(crew *self, const char *simd, workers *pool, size_t budget,
                           adiag_error *error)
{
    TRY(add_stations(self, 1, error));
    const size_t for_pieces = budget / CPU_PIECE_DIVISOR;
    self->room = room_within(for_pieces);
    return cpu_engine_create(simd, pool, budget - for_pieces, &self->stations->engine, error);
}

adiag_status crew_open_gpus(crew *self, const int *indices, size_t count, workers *pool,
                            size_t host_budget, size_t gpu_budget, adiag_error *error)
{
    TRY(add_stations(self, count, error));
    self->room = room_within(host_budget / count);
    for (size_t at = 0; at < count; at++) {
        station *post = &self->stations[at];
        TRY(device_open(indices[at], gpu_budget, &post->gpu, error));
        device_borrow_workers(post->gpu, pool);
        TRY(gpu_engine_create(post->gpu, &post->engine, error));
        self->room.codes = MIN(self->room.codes, device_available(post->gpu) / 4);
    }
    return ADIAG_OK;
}

void crew_free(crew *self)
{
    for (size_t at = 0; at < self->count; at++) {
        station *post = &self->stations[at];
        if (post->engine)
            post->engine->destroy(post->engine);
        if (post->gpu)
            device_close(post->gpu);
        piece_free(&post->piece);
        free(post->items.data);
        free(post->trials.data);
        free(post->turned_trials.data);
        free(post->finals.data);
        free(post->outcomes.data);
    }
    workers_free(self->drivers);
    free(self->stations);
    *self = (crew){0};
}
