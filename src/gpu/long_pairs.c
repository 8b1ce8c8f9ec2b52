/* Pairs that fit the device together are filled in one launch, which finds their ends and saves
 * checkpoints for the traceback. */
#include "base/sort.h"
#include "gpu/wave.h"

enum { MOST_JOBS = 1 << 16 };

static const double MOST_LAUNCH_CELLS = 1e13;

/* A local end cell's row is known only once its tile has been filled again. */
static bool needs_checkpoints(const gpu_call *self, engine_task task)
{
    return task >= (self->scheme.local ? TASK_END_CELL : TASK_PATH);
}

/* An alignment that ends on a border where it may start has no columns, and is all zeros. */
static path path_to(const scoring_scheme *scheme, int32_t score, int32_t row, int32_t column)
{
    const bool empty =
        score == 0 && (scheme->local || (row == 0 && is_free(scheme, ADIAG_FREE_TARGET_START)) ||
                       (column == 0 && is_free(scheme, ADIAG_FREE_QUERY_START)));
    return empty ? (path){0} : (path){score, .query_end = row, .target_end = column};
}

/* The job that fills a pair. It ends at the pair's end cell, if that is known. */
static wave_job job_for(const gpu_call *self, const align_request *wanted, size_t index,
                        const wave_shape *shape)
{
    const pair_facts known =
        wanted->known ? wanted->known[index] : (pair_facts){.least_score = ANY_SCORE};
    const pair subject = cut_at_end(wanted->pairs[index], &known);
    wave_job work = whole_wave_job(self, &subject, shape);
    work.goal = ends_inside(&known)          ? WAVE_KNOWN_CELL
                : wanted->task == TASK_SCORE ? WAVE_FIND_SCORE
                                             : WAVE_FIND_END;
    work.start =
        (path_cursor){work.area.rows, work.area.columns, known.least_score, 0, CURSOR_IN_H};
    if (self->work->prune)
        set_bound(&self->scheme, known.least_score, &work);
    return work;
}

/* Gives the result as far as the fill has found it, and the job a traceback if more is needed. */
static adiag_status conclude_fill(const gpu_call *self, engine_task task, wave_job *work,
                                  path_cursor end, path *result)
{
    *result = task == TASK_SCORE || end.h < work->start.h
                  ? (path){.score = end.h}
                  : path_to(self->work->scheme, end.h, end.row - work->padded_rows, end.column);
    if (!needs_checkpoints(self, task) || result->query_end + result->target_end == 0)
        return ADIAG_OK;
    const size_t most = most_runs(work->area.rows, work->area.columns);
    work->traceback =
        arena_take(self->memory, 1, sizeof(wave_traceback) + most * sizeof(adiag_run), self->error);
    if (!work->traceback)
        return ADIAG_ERROR_MEMORY;
    adiag_run *runs_end = (adiag_run *)(work->traceback + 1) + most;
    *work->traceback = (wave_traceback){end,
                                        !self->scheme.local || work->goal == WAVE_KNOWN_CELL,
                                        task == TASK_END_CELL,
                                        {result->query_end, result->target_end, runs_end, runs_end},
                                        result};
    /* The fill may have raised its bound as far as this. */
    work->bound.least = work->bound.least == ANY_SCORE ? ANY_SCORE : result->score;
    return ADIAG_OK;
}

static adiag_status align_together(gpu_call *self, const align_request *wanted,
                                   const sort_item *chosen, size_t count)
{
    GPU_SCOPE(self);
    const bool traced = needs_checkpoints(self, wanted->task);
    wave_job *jobs = NULL;
    TRY(TAKE_ON_HOST(self, jobs, count));
    wave_launch planned = {WAVE_FILL, base_wave_shape(self), jobs, count, .arguments.prune = true};
    for (size_t at = 0; at < count; at++)
        jobs[at] = job_for(self, wanted, chosen[at].index, &planned.shape);
    planned.shape = plan_wave_shape(self, jobs, count);
    for (size_t at = 0; at < count; at++) {
        jobs[at] = job_for(self, wanted, chosen[at].index, &planned.shape);
        if (traced)
            jobs[at].tiles =
                plan_tiling(&planned.shape, &jobs[at].area, device_available(self->gpu));
        planned.cells += (uint64_t)cells_in_pair(&wanted->pairs[chosen[at].index]);
    }
    if (traced)
        TRY(allocate_checkpoints(self, jobs, count));
    plan_tasks(&planned);
    TRY(run_wave(self, &planned));

    uint64_t filled = 0;
    for (size_t at = 0; at < count; at++) {
        const wave_outcome *end = &planned.outcomes[at];
        wave_job *work = &jobs[at];
        TRY(conclude_fill(self, wanted->task, work, end->at, &wanted->paths[chosen[at].index]));
        filled += (uint64_t)(work->area.rows - work->padded_rows) * (uint64_t)work->area.columns -
                  end->pruned_cells;
    }
    self->pruned_cells += self->work->prune ? (double)(planned.cells - filled) : 0;
    TRY(trace_through(self, jobs, count));
    cigar_pool pool = {.store = wanted->runs};
    for (const wave_job *work = jobs; work < jobs + count; work++)
        if (work->traceback && wanted->task == TASK_PATH)
            TRY(cigar_finish(&work->traceback->cigar, self->work->scheme, &pool,
                             work->traceback->result, self->error));
    return ADIAG_OK;
}

/* How many of the first pairs to fill in one launch, whatever shape is chosen for it. */
static size_t count_together(const gpu_call *self, const align_request *wanted,
                             const sort_item *chosen, size_t most)
{
    const wave_shape base = base_wave_shape(self);
    const size_t room = device_available(self->gpu);
    size_t bytes = 0;
    double cells = 0;
    size_t count = 0;
    for (; count < MIN(most, MOST_JOBS); count++) {
        wave_region area = job_for(self, wanted, chosen[count].index, &base).area;
        area.rows += WAVE_MOST_PADDING;
        area.band += area.band ? 3 * WAVE_MOST_PADDING : 0;
        const tiling tiles = plan_tiling(&base, &area, room);
        bytes += wave_job_bytes(&base, &area, WAVE_FILL) +
                 (needs_checkpoints(self, wanted->task) ? tiling_bytes(&tiles) : 0);
        cells += (double)cells_in_pair(&wanted->pairs[chosen[count].index]);
        if (bytes > MIN(room / 2, WAVE_LARGEST_LAUNCH) || cells > MOST_LAUNCH_CELLS)
            break;
    }
    return MAX(count, 1);
}

adiag_status align_long_pairs(gpu_call *self, const align_request *wanted, const uint32_t *chosen,
                              size_t count)
{
    /* The longest start first, so that short ones fill the gaps at the end. */
    sort_item *sorted = NULL;
    TRY(TAKE_ON_HOST(self, sorted, count));
    for (size_t at = 0; at < count; at++) {
        const pair *subject = &wanted->pairs[chosen[at]];
        sorted[at] = (sort_item){
            (uint32_t)subject->target.length + (uint32_t)subject->query.length / 4, chosen[at]};
    }
    TRY(radix_sort(NULL, sorted, count, self->error));
    for (size_t first = 0, together = 0; first < count; first += together) {
        together = count_together(self, wanted, sorted + first, count - first);
        TRY(align_together(self, wanted, sorted + first, together));
    }
    return ADIAG_OK;
}
