/* Pairs that fit the device together are filled in one launch, which finds their ends and saves
 * checkpoints for the traceback. */
#include "gpu/long_pairs.h"

#include "base/numbers.h"
#include "base/status.h"
#include "gpu/keys.h"
#include "gpu/traceback.h"

enum { MOST_JOBS = 1 << 16 };

static const double MOST_LAUNCH_CELLS = 1e13;

static adiag_status start_traceback(const gpu_call *self, const wave_job *work, path_cursor end,
                                    path *result, arena *memory, wave_traceback **started,
                                    adiag_error *error)
{
    const size_t most = most_runs(work->area.rows, work->area.columns);
    wave_traceback *traceback =
        arena_take(memory, 1, sizeof *traceback + most * sizeof(adiag_run), error);
    if (!traceback)
        return ADIAG_ERROR_MEMORY;
    if (self->scheme.local && end.h == 0)
        end = (path_cursor){work->padding, 0, 0, 0, CURSOR_DONE};
    adiag_run *runs_end = (adiag_run *)(traceback + 1) + most;
    result->query_end = end.row - work->padding;
    result->target_end = end.column;
    *traceback = (wave_traceback){
        end, !self->scheme.local, {result->query_end, end.column, runs_end, runs_end}, result};
    *started = traceback;
    return ADIAG_OK;
}

static adiag_status trace_together(const gpu_call *self, const long_pairs *list,
                                   const traceback_jobs *wholes, const wave_outcome *ends,
                                   arena *memory, adiag_error *error)
{
    for (size_t at = 0; at < list->count; at++)
        TRY(start_traceback(self, &wholes->jobs[at], ends[at].at, &list->paths[list->chosen[at]],
                            memory, &wholes->tracebacks[at], error));
    TRY(trace_through(self, wholes, error));
    for (size_t at = 0; at < list->count; at++) {
        wave_traceback *traceback = wholes->tracebacks[at];
        TRY(cigar_finish(&traceback->cigar, self->work->scheme, list->runs, traceback->result,
                         error));
    }
    return ADIAG_OK;
}

static adiag_status align_together(gpu_call *self, const long_pairs *list, arena *memory,
                                   adiag_error *error)
{
    const wave_request request = wave_request_of(self);
    traceback_jobs wholes;
    TRY(allocate_traceback_jobs(&wholes, list->count, memory, error));
    wave_launch planned = {WAVE_FILL, base_wave_shape(&request), wholes.jobs, list->count,
                           .prune = self->work->prune && self->scheme.local};
    for (size_t at = 0; at < list->count; at++)
        wholes.jobs[at] = whole_wave_job(self, &list->pairs[list->chosen[at]], &planned.shape);
    planned.shape = plan_wave_shape(&request, wholes.jobs, list->count);
    for (size_t at = 0; at < list->count; at++) {
        const pair *subject = &list->pairs[list->chosen[at]];
        wave_job *work = &wholes.jobs[at];
        *work = whole_wave_job(self, subject, &planned.shape);
        work->goal = list->runs ? WAVE_FIND_END : WAVE_FIND_SCORE;
        wholes.tiles[at] = plan_tiling(&planned.shape, &work->area, room_for_launch(self));
        plan_schedule(&planned.shape, WAVE_FILL, list->runs ? &wholes.tiles[at] : NULL,
                      list->count == 1, work);
        planned.cells += list->counted ? cells_in(subject) : 0;
    }
    if (list->runs)
        TRY(allocate_checkpoints(self, &wholes, error));

    wave_results ends;
    TRY(run_wave(self, &planned, memory, &ends, error));
    for (size_t at = 0; at < list->count; at++) {
        list->paths[list->chosen[at]] = (path){.score = ends.outcomes[at].at.h};
        self->pruned_cells += (double)ends.outcomes[at].pruned_cells;
    }
    return list->runs ? trace_together(self, list, &wholes, ends.outcomes, memory, error)
                      : ADIAG_OK;
}

/* How many of the first pairs to fill in one launch, whatever shape is chosen for it. */
static size_t count_together(const gpu_call *self, const long_pairs *list)
{
    const wave_request request = wave_request_of(self);
    const wave_shape base = base_wave_shape(&request);
    const size_t room = room_for_launch(self);
    size_t bytes = 0;
    double cells = 0;
    size_t count = 0;
    for (; count < MIN(list->count, MOST_JOBS); count++) {
        const pair *subject = &list->pairs[list->chosen[count]];
        const wave_region area = {.rows = subject->query.length + WAVE_MOST_PADDING,
                                  .columns = subject->target.length};
        const tiling tiles = plan_tiling(&base, &area, room);
        bytes += wave_job_bytes(&base, &area, WAVE_FILL) + (list->runs ? tiling_bytes(&tiles) : 0);
        cells += (double)cells_in(subject);
        if (bytes > MIN(room / 2, WAVE_LARGEST_LAUNCH) || cells > MOST_LAUNCH_CELLS)
            break;
    }
    return MAX(count, 1);
}

static adiag_status align_in_turn(gpu_call *self, long_pairs rest, adiag_error *error)
{
    while (rest.count > 0) {
        long_pairs together = rest;
        together.count = count_together(self, &rest);
        arena memory = {0};
        const size_t mark = device_mark(self->gpu);
        const adiag_status status = align_together(self, &together, &memory, error);
        device_release(self->gpu, mark);
        arena_free(&memory);
        TRY(status);
        rest.chosen += together.count;
        rest.count -= together.count;
    }
    return ADIAG_OK;
}

/* The longest start first, so that short ones fill the gaps at the end. */
static adiag_status sort_by_length(long_pairs *list, arena *memory, adiag_error *error)
{
    keyed *keys = arena_take(memory, list->count, sizeof *keys, error);
    uint32_t *sorted = arena_take(memory, list->count, sizeof *sorted, error);
    if (!keys || !sorted)
        return ADIAG_ERROR_MEMORY;
    for (size_t at = 0; at < list->count; at++) {
        const pair *subject = &list->pairs[list->chosen[at]];
        keys[at] = (keyed){(uint32_t)subject->target.length + (uint32_t)subject->query.length / 4,
                           list->chosen[at]};
    }
    TRY(sort_keyed(keys, list->count, error));
    for (size_t at = 0; at < list->count; at++)
        sorted[at] = keys[at].index;
    list->chosen = sorted;
    return ADIAG_OK;
}

adiag_status align_long_pairs(gpu_call *self, const long_pairs *list, adiag_error *error)
{
    arena memory = {0};
    long_pairs sorted = *list;
    adiag_status status = sort_by_length(&sorted, &memory, error);
    if (status == ADIAG_OK)
        status = align_in_turn(self, sorted, error);
    arena_free(&memory);
    return status;
}
