#include "gpu/gpu.h"

#include "base/status.h"
#include "gpu/batch.h"
#include "gpu/dump.h"
#include "gpu/rank.h"

#include <stdlib.h>

typedef struct gpu_engine {
    engine base;
    device *gpu;
    resident_codes loaded;
} gpu_engine;

/* One of the three kinds. */
typedef struct gpu_request {
    const align_request *pairs;
    const ranking *ranks;
    const gpu_targets *held; /* of those, or NULL */
    const pair *dumped;
    const rectangle *part;
} gpu_request;

/* Starts again, in less memory, if another process has taken what the call counted on. */
static adiag_status serve(engine *base, const job *work, gpu_request wanted, adiag_error *error)
{
    const gpu_engine *self = (gpu_engine *)base;
    const resident_codes resident = wanted.held   ? wanted.held->codes
                                    : work->codes ? (resident_codes){0}
                                                  : self->loaded;
    gpu_call call;
    adiag_status status;
    do {
        status = gpu_call_begin(&call, self->gpu, work, resident, error);
        call.held = wanted.held;
        if (status == ADIAG_OK)
            status = wanted.pairs   ? sieve_any_pairs(&call, wanted.pairs, error)
                     : wanted.ranks ? rank_targets(&call, wanted.ranks, error)
                                    : dump_rectangle(&call, wanted.dumped, wanted.part, error);
        device_release(call.gpu, call.mark);
    } while (status == ADIAG_ERROR_MEMORY && device_refit(call.gpu));
    base->pruned_cells += call.pruned_cells;
    base->ruled_out_cells += call.ruled_out_cells;
    return status;
}

static adiag_status align(engine *base, const job *work, const align_request *wanted,
                          adiag_error *error)
{
    return serve(base, work, (gpu_request){.pairs = wanted}, error);
}

adiag_status gpu_rank_held(engine *base, const job *work, const gpu_targets *held,
                           const ranking *wanted, adiag_error *error)
{
    return serve(base, work, (gpu_request){.ranks = wanted, .held = held}, error);
}

static adiag_status rank(engine *base, const job *work, const ranking *wanted, adiag_error *error)
{
    return gpu_rank_held(base, work, NULL, wanted, error);
}

static adiag_status dump(engine *base, const job *work, const pair *subject, const rectangle *part,
                         adiag_error *error)
{
    return serve(base, work, (gpu_request){.dumped = subject, .part = part}, error);
}

adiag_status gpu_load_codes(engine *base, size_t count, host_copier write, void *user,
                            adiag_error *error)
{
    gpu_engine *self = (gpu_engine *)base;
    self->loaded.count = count;
    TRY(gpu_allocate(self->gpu, count, (void *)&self->loaded.at, error));
    return device_upload_from(self->gpu, self->loaded.at, count, write, user, error);
}

static void destroy(engine *base)
{
    free(base);
}

adiag_status gpu_engine_create(device *gpu, engine **created, adiag_error *error)
{
    gpu_engine *self = allocate(1, sizeof *self, error);
    if (!self)
        return ADIAG_ERROR_MEMORY;
    const card model = {device_about(gpu)->multiprocessors, device_about(gpu)->shared_memory};
    const size_t pairs_per_warp = 2 * WARP / BATCH_MIN_GROUP;
    *self = (gpu_engine){
        {align, rank, dump, destroy, (size_t)card_warps(&model) * pairs_per_warp, 0, 0},
        .gpu = gpu};
    *created = &self->base;
    return ADIAG_OK;
}
