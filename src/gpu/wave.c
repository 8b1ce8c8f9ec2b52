#include "gpu/wave.h"

#include "base/numbers.h"
#include "base/status.h"
#include "gpu/schedule.h"

wave_request wave_request_of(const gpu_call *self)
{
    return (wave_request){self->work->scheme, self->scheme.padding, self->model};
}

wave_job whole_wave_job(const gpu_call *self, const pair *subject, const wave_shape *shape)
{
    const int32_t rows = ROUND_UP(subject->query.length, strip_height(shape));
    return (wave_job){.query = self->codes + subject->query.offset,
                      .target = self->codes + subject->target.offset,
                      .padded_rows = rows - subject->query.length,
                      .area = {.rows = rows, .columns = subject->target.length},
                      .bound = {.least = ANY_SCORE}};
}

size_t room_for_launch(const gpu_call *self)
{
    const size_t available = device_available(self->gpu);
    return available - MIN(available, DEVICE_GRAIN);
}

static void *carve(char **memory, size_t bytes)
{
    char *piece = *memory;
    *memory += bytes;
    return piece;
}

/* The cells, then all that the kernel clears, then the runs and the jobs themselves. */
static void lay_out(const wave_launch *planned, char *memory, wave_arguments *arguments)
{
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
        work->first_task = arguments->tasks;
        arguments->tasks += tasks_in(&work->order);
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

static void number_tasks(const wave_launch *planned, wave_arguments *arguments)
{
    uint32_t panels = 0;
    for (size_t at = 0; planned->sharing == WAVE_BY_PANEL && at < planned->count; at++) {
        panels = MAX(panels, (uint32_t)planned->jobs[at].order.panels);
        arguments->panel_tasks =
            MAX(arguments->panel_tasks, (uint32_t)planned->jobs[at].order.strips);
    }
    const uint32_t interleaved =
        panels ? panels * arguments->panel_tasks * arguments->job_count
               : interleaved_tasks(&planned->shape, planned->jobs, planned->count);
    arguments->interleaved = interleaved > 0;
    arguments->tasks = MAX(arguments->tasks, interleaved);
}

static adiag_status fetch_results(device *gpu, const wave_arguments *arguments, arena *memory,
                                  wave_results *results, adiag_error *error)
{
    results->outcomes = arena_take(memory, arguments->job_count, sizeof(wave_outcome), error);
    if (!results->outcomes)
        return ADIAG_ERROR_MEMORY;
    TRY(device_download(gpu, results->outcomes, arguments->outcomes,
                        arguments->job_count * sizeof(wave_outcome), error));
    size_t runs = 0;
    for (uint32_t at = 0; at < arguments->job_count; at++)
        runs += results->outcomes[at].run_count;
    results->runs = arena_take(memory, runs, sizeof(adiag_run), error);
    if (!results->runs)
        return ADIAG_ERROR_MEMORY;
    return device_download(gpu, results->runs, arguments->pool.runs, runs * sizeof(adiag_run),
                           error);
}

static adiag_status launch_wave(const gpu_call *self, const wave_launch *planned, arena *memory,
                                wave_results *results, adiag_error *error)
{
    const wave_shape *shape = &planned->shape;
    size_t bytes = sizeof(unsigned long long);
    size_t strips = 0;
    for (size_t at = 0; at < planned->count; at++) {
        bytes += wave_job_bytes(shape, &planned->jobs[at].area, planned->kind);
        strips += (size_t)planned->jobs[at].order.strips;
    }
    char *space = NULL;
    TRY(gpu_allocate_last(self->gpu, bytes, (void *)&space, error));
    wave_arguments arguments = {.scheme = self->scheme,
                                .job_count = (uint32_t)planned->count,
                                .queue = self->queue,
                                .prune = planned->prune,
                                .part = planned->part};
    lay_out(planned, space, &arguments);
    number_tasks(planned, &arguments);
    TRY(device_upload(self->gpu, (void *)arguments.jobs, planned->jobs,
                      planned->count * sizeof(wave_job), error));

    launch what = {"the wavefront kernel",
                   wave_kernel(planned->kind, shape->rows, shape->packed),
                   &arguments,
                   .threads = WARP,
                   .shared_bytes = wave_shared_bytes(shape, self->scheme.padding),
                   .cooperative = true};
    TRY(device_capacity(self->gpu, &what, &what.blocks, error));
    what.blocks = MIN(MIN(what.blocks, shape->warps), (int)MIN(strips, FEWEST_TAGS - 1));
    const task_queue queue = {self->queue, arguments.tasks, planned->cells, self->work->monitor};
    TRY(device_run_queue(self->gpu, &what, &queue, error));
    return fetch_results(self->gpu, &arguments, memory, results, error);
}

adiag_status run_wave(const gpu_call *self, const wave_launch *planned, arena *memory,
                      wave_results *results, adiag_error *error)
{
    const size_t mark = device_mark(self->gpu);
    const adiag_status status = launch_wave(self, planned, memory, results, error);
    device_release(self->gpu, mark);
    return status;
}
