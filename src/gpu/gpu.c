#include "gpu/batch.h"
#include "gpu/search.h"
#include "gpu/wave.h"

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
    const pair *dumped;
    const rectangle *part;
} gpu_request;

/* Starts again, in less memory, if another process has taken what the call counted on. */
static adiag_status serve(engine *base, const job *work, gpu_request wanted, adiag_error *error)
{
    const gpu_engine *self = (gpu_engine *)base;
    const resident_codes resident = work->held    ? work->held->codes
                                    : work->codes ? (resident_codes){0}
                                                  : self->loaded;
    adiag_status status;
    do {
        gpu_call call = {self->gpu, work, &(arena){0}, .error = error};
        GPU_SCOPE(&call);
        status = gpu_call_begin(&call, resident);
        if (status == ADIAG_OK)
            status = wanted.pairs   ? sieve_any_pairs(&call, wanted.pairs)
                     : wanted.ranks ? rank_targets(&call, wanted.ranks)
                                    : dump_rectangle(&call, wanted.dumped, wanted.part);
        base->pruned_cells += status == ADIAG_OK ? call.pruned_cells : 0;
        base->ruled_out_cells += status == ADIAG_OK ? call.ruled_out_cells : 0;
    } while (status == ADIAG_ERROR_MEMORY && device_refit(self->gpu));
    return status;
}

static adiag_status align(engine *base, const job *work, const align_request *wanted,
                          adiag_error *error)
{
    return serve(base, work, (gpu_request){.pairs = wanted}, error);
}

static adiag_status rank(engine *base, const job *work, const ranking *wanted, adiag_error *error)
{
    return serve(base, work, (gpu_request){.ranks = wanted}, error);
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
    TRY(gpu_allocate(&(gpu_call){self->gpu, .error = error}, count, (void *)&self->loaded.at));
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
    const int lanes = card_warps(device_about(gpu)) * 2 * WARP / BATCH_MIN_GROUP;
    *self = (gpu_engine){{align, rank, dump, destroy, .lanes = (size_t)lanes}, .gpu = gpu};
    *created = &self->base;
    return ADIAG_OK;
}
