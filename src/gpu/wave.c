/* One launch of the wavefront kernel: lays out its memory, runs it and fetches the outcomes. */
#include "gpu/wave.h"

wave_job whole_wave_job(const gpu_call *self, const pair *subject, const wave_shape *shape)
{
    const int32_t rows = ROUND_UP(subject->query.length, strip_height(shape));
    return (wave_job){.query = self->codes + subject->query.offset,
                      .target = self->codes + subject->target.offset,
                      .padded_rows = rows - subject->query.length,
                      .area = {.rows = rows, .columns = subject->target.length},
                      .bound = {.least = ANY_SCORE}};
}

adiag_status allocate_checkpoints(const gpu_call *self, wave_job *jobs, size_t count)
{
    size_t bytes = 0;
    bool bounded = false;
    for (const wave_job *work = jobs; work < jobs + count; work++) {
        bytes += tiling_bytes(&work->tiles);
        bounded = bounded || work->bound.least != ANY_SCORE;
    }
    boundary_word *next = NULL;
    /* The tiling has counted on all that is left, so only a card with plenty may round up. */
    const bool plenty = device_available(self->gpu) / 64 > MAX(bytes, (size_t)16 << 20);
    TRY(plenty ? gpu_allocate(self, bytes, (void *)&next)
               : device_allocate(self->gpu, bytes, (void *)&next, self->error));
    for (wave_job *work = jobs; work < jobs + count; work++) {
        work->saved_rows = next;
        work->saved_columns = work->saved_rows + work->tiles.saved_rows;
        next = work->saved_columns + work->tiles.saved_columns;
    }
    return bounded ? device_fill(self->gpu, jobs->saved_rows, DEAD_BYTE, bytes, self->error)
                   : ADIAG_OK;
}

static void *carve(char **memory, size_t bytes)
{
    char *piece = *memory;
    *memory += bytes;
    return piece;
}

/* The cells, then all that the kernel clears, then the runs and the jobs themselves. */
static void lay_out(wave_launch *planned, char *memory)
{
    wave_arguments *arguments = &planned->arguments;
    wave_job *const end = planned->jobs + planned->count;
    const bool stores = planned->kind == WAVE_STORE;
    for (wave_job *work = planned->jobs; stores && work < end; work++)
        work->cells = carve(&memory, stored_cell_bytes(&planned->shape, &work->area));

    arguments->to_clear = (void *)memory;
    arguments->outcomes = carve(&memory, planned->count * sizeof(wave_outcome));
    arguments->pool.used = carve(&memory, sizeof *arguments->pool.used);
    for (wave_job *work = planned->jobs; work < end; work++) {
        work->row = carve(&memory, handover_bytes(&planned->shape, &work->area));
        work->column = work->row + work->area.columns;
        work->corners = work->column + work->area.rows;
        work->column_states = work->corners + work->order.strips;
        work->strip_best = (void *)(work->column_states + work->order.strips);
        work->row_states = (void *)(work->strip_best + work->order.strips);
    }
    arguments->clear_count = (size_t)(memory - (char *)arguments->to_clear) / sizeof(uint64_t);

    for (wave_job *work = planned->jobs; stores && work < end; work++) {
        const size_t runs = most_runs(work->area.rows, work->area.columns);
        work->scratch_runs = carve(&memory, runs * sizeof(adiag_run));
        arguments->pool.capacity += runs;
    }
    arguments->pool.runs = carve(&memory, arguments->pool.capacity * sizeof(adiag_run));
    arguments->jobs = (void *)memory;
}

adiag_status run_wave(const gpu_call *self, wave_launch *planned)
{
    const wave_shape *shape = &planned->shape;
    const size_t count = planned->count, mark = device_mark(self->gpu);
    size_t bytes = 0, strips = 0, runs = 0;
    for (size_t at = 0; at < count; at++) {
        bytes += wave_job_bytes(shape, &planned->jobs[at].area, planned->kind);
        strips += (size_t)planned->jobs[at].order.strips;
    }
    char *space = NULL;
    TRY(gpu_allocate_last(self, bytes, (void *)&space));
    lay_out(planned, space);
    wave_arguments *to = &planned->arguments;
    to->scheme = self->scheme;
    to->job_count = (uint32_t)count;
    to->queue = self->queue;
    TRY(device_upload(self->gpu, (void *)to->jobs, planned->jobs, count * sizeof(wave_job),
                      self->error));

    launch what = {"the wavefront kernel",
                   wave_kernel(planned->kind, shape->rows, shape->packed),
                   to,
                   .threads = WARP,
                   .shared_bytes = wave_shared_bytes(shape, self->scheme.padding),
                   .cooperative = true};
    TRY(device_capacity(self->gpu, &what, &what.blocks, self->error));
    what.blocks = MIN(MIN(what.blocks, shape->warps), (int)MIN(strips, FEWEST_TAGS - 1));
    TRY(gpu_run(self, what, to->tasks, planned->cells));

    TRY(gpu_fetch(self, self->memory, to->outcomes, count * sizeof(wave_outcome),
                  (void *)&planned->outcomes));
    for (size_t at = 0; at < count; at++)
        runs += planned->outcomes[at].run_count;
    TRY(gpu_fetch(self, self->memory, to->pool.runs, runs * sizeof(adiag_run),
                  (void *)&planned->runs));
    device_release(self->gpu, mark);
    return ADIAG_OK;
}
