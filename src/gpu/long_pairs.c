/* Pairs that fit the device together are filled in one launch, which finds their ends and saves
 * checkpoints for the traceback. */
#include "gpu/long_pairs.h"

#include "base/numbers.h"
#include "base/sort.h"
#include "base/status.h"
#include "gpu/bound.h"
#include "gpu/traceback.h"

enum { MOST_JOBS = 1 << 16 };

static const double MOST_LAUNCH_CELLS = 1e13;

/* A local end cell's row is known only once its tile has been filled again. */
static bool needs_checkpoints(const gpu_call *self, const long_pairs *list)
{
    return list->wanted->task >= (self->scheme.local ? TASK_END_CELL : TASK_PATH);
}

/* An alignment that ends on a border where it may start has no columns, and is all zeros. */
static path path_to(const scoring_scheme *scheme, int32_t score, int32_t row, int32_t column)
{
    const bool empty =
        score == 0 && (scheme->local || (row == 0 && is_free(scheme, ADIAG_FREE_TARGET_START)) ||
                       (column == 0 && is_free(scheme, ADIAG_FREE_QUERY_START)));
    return empty ? (path){0} : (path){score, .query_end = row, .target_end = column};
}

static pair_facts facts_of(const long_pairs *list, size_t at)
{
    const pair_facts *known = list->wanted->known;
    return known ? known[list->chosen[at]] : (pair_facts){.least_score = ANY_SCORE};
}

/* The job that fills a pair. It ends at the pair's end cell, if that is known. */
static wave_job job_for(const gpu_call *self, const long_pairs *list, size_t at,
                        const wave_shape *shape)
{
    const pair_facts known = facts_of(list, at);
    const pair subject = cut_at_end(list->wanted->pairs[list->chosen[at]], &known);
    wave_job work = whole_wave_job(self, &subject, shape);
    work.goal = ends_inside(&known)                ? WAVE_KNOWN_CELL
                : list->wanted->task == TASK_SCORE ? WAVE_FIND_SCORE
                                                   : WAVE_FIND_END;
    work.start =
        (path_cursor){work.area.rows, work.area.columns, known.least_score, 0, CURSOR_IN_H};
    if (self->work->prune)
        set_bound(&self->scheme, known.least_score, &work);
    return work;
}

static adiag_status trace_together(const gpu_call *self, const long_pairs *list,
                                   const traceback_jobs *wholes, const wave_outcome *ends,
                                   arena *memory, adiag_error *error)
{
    const bool end_only = list->wanted->task == TASK_END_CELL;
    for (size_t at = 0; at < list->count; at++) {
        path *result = &list->wanted->paths[list->chosen[at]];
        const size_t most = most_runs(wholes->jobs[at].area.rows, wholes->jobs[at].area.columns);
        wave_traceback *traceback = wholes->tracebacks[at] =
            arena_take(memory, 1, sizeof *traceback + most * sizeof(adiag_run), error);
        if (!traceback)
            return ADIAG_ERROR_MEMORY;
        adiag_run *runs_end = (adiag_run *)(traceback + 1) + most;
        *traceback =
            (wave_traceback){ends[at].at,
                             !self->scheme.local || wholes->jobs[at].goal == WAVE_KNOWN_CELL,
                             end_only,
                             {result->query_end, result->target_end, runs_end, runs_end},
                             result};
        if (result->query_end + result->target_end == 0)
            traceback->at.state = CURSOR_DONE;
        /* The fill may have raised its bound as far as this. */
        score_bound *bound = &wholes->jobs[at].bound;
        bound->least = bound->least == ANY_SCORE ? ANY_SCORE : result->score;
    }
    TRY(trace_through(self, wholes, error));
    cigar_pool pool = {.store = list->wanted->runs};
    for (size_t at = 0; at < list->count && !end_only; at++) {
        wave_traceback *done = wholes->tracebacks[at];
        if (done->result->query_end + done->result->target_end > 0)
            TRY(cigar_finish_pooled(&done->cigar, self->work->scheme, &pool, done->result, error));
    }
    return ADIAG_OK;
}

static adiag_status align_together(gpu_call *self, const long_pairs *list, arena *memory,
                                   adiag_error *error)
{
    const wave_request request = wave_request_of(self);
    const bool traced = needs_checkpoints(self, list);
    traceback_jobs wholes;
    TRY(allocate_traceback_jobs(&wholes, list->count, memory, error));
    wave_launch planned = {WAVE_FILL, base_wave_shape(&request), wholes.jobs, list->count,
                           .prune = true};
    for (size_t at = 0; at < list->count; at++)
        wholes.jobs[at] = job_for(self, list, at, &planned.shape);
    planned.shape = plan_wave_shape(&request, wholes.jobs, list->count);
    planned.sharing = plan_sharing(&planned.shape, wholes.jobs, list->count);
    for (size_t at = 0; at < list->count; at++) {
        wave_job *work = &wholes.jobs[at];
        *work = job_for(self, list, at, &planned.shape);
        wholes.tiles[at] = plan_tiling(&planned.shape, &work->area, room_for_launch(self));
        plan_schedule(&planned.shape, WAVE_FILL, traced ? &wholes.tiles[at] : NULL, planned.sharing,
                      work);
        planned.cells +=
            list->counted ? (uint64_t)cells_in_pair(&list->wanted->pairs[list->chosen[at]]) : 0;
    }
    if (traced)
        TRY(allocate_checkpoints(self, &wholes, error));

    wave_results ends;
    TRY(run_wave(self, &planned, memory, &ends, error));
    for (size_t at = 0; at < list->count; at++) {
        const path_cursor end = ends.outcomes[at].at;
        const wave_job *work = &wholes.jobs[at];
        const bool score_only =
            list->wanted->task == TASK_SCORE || end.h < facts_of(list, at).least_score;
        list->wanted->paths[list->chosen[at]] =
            score_only
                ? (path){.score = end.h}
                : path_to(self->work->scheme, end.h, end.row - work->padded_rows, end.column);
        const uint64_t filled =
            (uint64_t)(work->area.rows - work->padded_rows) * (uint64_t)work->area.columns -
            ends.outcomes[at].pruned_cells;
        if (self->work->prune)
            self->pruned_cells +=
                (double)((uint64_t)cells_in_pair(&list->wanted->pairs[list->chosen[at]]) - filled);
    }
    return traced ? trace_together(self, list, &wholes, ends.outcomes, memory, error) : ADIAG_OK;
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
        const pair *subject = &list->wanted->pairs[list->chosen[count]];
        wave_region area = job_for(self, list, count, &base).area;
        area.rows += WAVE_MOST_PADDING;
        area.band += area.band ? 3 * WAVE_MOST_PADDING : 0;
        const tiling tiles = plan_tiling(&base, &area, room);
        bytes += wave_job_bytes(&base, &area, WAVE_FILL) +
                 (needs_checkpoints(self, list) ? tiling_bytes(&tiles) : 0);
        cells += (double)cells_in_pair(subject);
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
    sort_item *keys = arena_take(memory, list->count, sizeof *keys, error);
    uint32_t *sorted = arena_take(memory, list->count, sizeof *sorted, error);
    if (!keys || !sorted)
        return ADIAG_ERROR_MEMORY;
    for (size_t at = 0; at < list->count; at++) {
        const pair *subject = &list->wanted->pairs[list->chosen[at]];
        keys[at] =
            (sort_item){(uint32_t)subject->target.length + (uint32_t)subject->query.length / 4,
                        list->chosen[at]};
    }
    TRY(radix_sort(NULL, keys, list->count, error));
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
