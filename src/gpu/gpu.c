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

static adiag_status begin(engine *base, const job *work, gpu_call *call, adiag_error *error)
{
    const gpu_engine *self = (gpu_engine *)base;
    return gpu_call_begin(call, self->gpu, work, work->codes ? (resident_codes){0} : self->loaded,
                          error);
}

static adiag_status end(engine *base, const gpu_call *call, adiag_status status)
{
    device_release(call->gpu, call->mark);
    base->pruned_cells += call->pruned_cells;
    return status;
}

static adiag_status align(engine *base, const job *work, const align_request *wanted,
                          adiag_error *error)
{
    gpu_call call;
    adiag_status status = begin(base, work, &call, error);
    if (status == ADIAG_OK)
        status = align_any_pairs(&call, wanted, error);
    return end(base, &call, status);
}

adiag_status gpu_rank_held(engine *base, const job *work, const gpu_targets *held,
                           const ranking *wanted, adiag_error *error)
{
    gpu_call call;
    adiag_status status = gpu_call_begin(&call, ((gpu_engine *)base)->gpu, work,
                                         held ? held->codes : (resident_codes){0}, error);
    call.held = held;
    if (status == ADIAG_OK)
        status = rank_targets(&call, wanted, error);
    return end(base, &call, status);
}

static adiag_status rank(engine *base, const job *work, const ranking *wanted, adiag_error *error)
{
    return gpu_rank_held(base, work, NULL, wanted, error);
}

static adiag_status dump(engine *base, const job *work, const pair *subject, const rectangle *part,
                         adiag_error *error)
{
    gpu_call call;
    adiag_status status = begin(base, work, &call, error);
    if (status == ADIAG_OK)
        status = dump_rectangle(&call, subject, part, error);
    return end(base, &call, status);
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
        {align, rank, dump, destroy, (size_t)card_warps(&model) * pairs_per_warp, 0}, .gpu = gpu};
    *created = &self->base;
    return ADIAG_OK;
}
