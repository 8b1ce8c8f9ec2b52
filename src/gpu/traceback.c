/* Tracebacks go on in rounds. Each launch stores the tile that every unfinished path is in, cut off
 * at its cursor, and traces through it. A few paths would leave most of the card idle, so their
 * launch also stores the tiles that they are heading for. A tile too large to store is itself
 * filled with checkpoints and followed in the same way. */
#include "gpu/traceback.h"

#include "base/numbers.h"
#include "base/status.h"
#include "gpu/tiles.h"

enum { MOST_SPECULATIVE = 127 };

/* Beyond this, smaller tiles are quicker than more memory. */
static const size_t LARGEST_STORED_TILE = (size_t)512 << 20;

adiag_status allocate_traceback_jobs(traceback_jobs *self, size_t count, arena *memory,
                                     adiag_error *error)
{
    *self = (traceback_jobs){arena_take(memory, count, sizeof *self->jobs, error),
                             arena_take(memory, count, sizeof(wave_traceback *), error),
                             arena_take(memory, count, sizeof *self->tiles, error), count};
    return self->jobs && self->tracebacks && self->tiles ? ADIAG_OK : ADIAG_ERROR_MEMORY;
}

static traceback_jobs slice_of(const traceback_jobs *all, size_t first, size_t count)
{
    return (traceback_jobs){all->jobs + first, all->tracebacks + first, all->tiles + first, count};
}

/* Notes where a launch left a traceback. If the end cell's row was still unknown, it is the
 * cursor's plus the query letters that the launch traced. */
static void advance(wave_traceback *self, const wave_job *work, const wave_outcome *outcome,
                    const adiag_run *runs)
{
    if (!self->row_known) {
        int32_t row = outcome->at.row - work->padded_rows;
        for (uint32_t at = 0; at < outcome->run_count; at++)
            row += runs[at].op == 'D' ? 0 : (int32_t)runs[at].length;
        self->cigar.i = self->result->query_end = row;
    }
    self->row_known = true;
    self->at = outcome->at;
    self->at.state = self->end_only ? CURSOR_DONE : self->at.state;
    for (uint32_t at = outcome->run_count; at-- > 0;)
        cigar_prepend(&self->cigar, runs[at].op, (int32_t)runs[at].length);
}

/* Launches, and passes the outcomes on to the tracebacks. */
static adiag_status launch_jobs(const gpu_call *self, const traceback_jobs *list, wave_kind kind,
                                adiag_error *error)
{
    const wave_request request = wave_request_of(self);
    const wave_launch planned = {kind, base_wave_shape(&request), list->jobs, .count = list->count};
    for (size_t at = 0; at < list->count; at++)
        plan_schedule(&planned.shape, kind, kind == WAVE_FILL ? &list->tiles[at] : NULL,
                      list->count == 1 ? WAVE_ALONE : WAVE_SHARED, &list->jobs[at]);
    arena memory = {0};
    wave_results results;
    adiag_status status = run_wave(self, &planned, &memory, &results, error);
    for (size_t at = 0; at < list->count && status == ADIAG_OK; at++) {
        const wave_outcome *outcome = &results.outcomes[at];
        if (list->jobs[at].goal == WAVE_SPECULATIVE)
            continue;
        advance(list->tracebacks[at], &list->jobs[at], outcome, results.runs + outcome->first_run);
        if (outcome->at.state == CURSOR_LOST)
            status = lost_path(error);
    }
    arena_free(&memory);
    return status;
}

adiag_status allocate_checkpoints(const gpu_call *self, const traceback_jobs *list,
                                  adiag_error *error)
{
    size_t bytes = 0;
    bool bounded = false;
    for (size_t at = 0; at < list->count; at++) {
        bytes += tiling_bytes(&list->tiles[at]);
        bounded = bounded || list->jobs[at].bound.least != ANY_SCORE;
    }
    boundary_word *next = NULL;
    /* The tiling has counted on all that is left, so only a card with plenty may round up. */
    const bool plenty = device_available(self->gpu) / 64 > MAX(bytes, (size_t)16 << 20);
    TRY((plenty ? gpu_allocate : device_allocate)(self->gpu, bytes, (void *)&next, error));
    if (bounded)
        TRY(device_fill(self->gpu, next, DEAD_BYTE, bytes, error));
    for (size_t at = 0; at < list->count; at++) {
        list->jobs[at].saved_rows = next;
        list->jobs[at].saved_columns = next + list->tiles[at].saved_rows;
        next += list->tiles[at].saved_rows + list->tiles[at].saved_columns;
    }
    return ADIAG_OK;
}

static bool is_inside(const wave_traceback *self, const wave_job *work)
{
    return self->at.state != CURSOR_DONE && self->at.row > MAX(work->area.top, work->padded_rows) &&
           self->at.column > work->area.left;
}

static adiag_status trace_without_checkpoints(const gpu_call *self, const traceback_jobs *list,
                                              adiag_error *error);

/* Lists the tile of each unfinished traceback, and after it the speculative tiles that `each`
 * allows. */
static void plan_round(const traceback_jobs *list, const wave_shape *base, tile_allowance each,
                       traceback_jobs *round)
{
    round->count = 0;
    for (size_t at = 0; at < list->count; at++) {
        wave_traceback *traceback = list->tracebacks[at];
        if (!is_inside(traceback, &list->jobs[at]))
            continue;
        wave_job *tile = &round->jobs[round->count];
        *tile = tile_under(&list->jobs[at], &list->tiles[at], base, traceback->at);
        tile->goal = traceback->row_known ? WAVE_KNOWN_CELL : WAVE_FIND_ROW;
        round->tracebacks[round->count++] = traceback;
        if (each.count > 0)
            round->count +=
                tiles_ahead(&list->jobs[at], &list->tiles[at], base, traceback->at, each, tile + 1);
    }
}

/* Adds speculative tiles to a round that has none, and returns whether there are any. They cost
 * little time for as long as no scheduler has more than two warps. */
static bool look_ahead(const gpu_call *self, const traceback_jobs *list, const wave_shape *base,
                       traceback_jobs *round)
{
    const size_t tracebacks = round->count;
    const tile_allowance each = {MOST_SPECULATIVE / tracebacks,
                                 MIN(room_for_launch(self), WAVE_LARGEST_LAUNCH) / tracebacks,
                                 2 * card_schedulers(&self->model) / (int)tracebacks};
    for (const wave_job *tile = round->jobs; tile < round->jobs + tracebacks; tile++)
        if (wave_job_bytes(base, &tile->area, WAVE_STORE) > MIN(each.bytes, LARGEST_STORED_TILE))
            return false;
    plan_round(list, base, each, round);
    return round->count > tracebacks;
}

adiag_status trace_through(const gpu_call *self, const traceback_jobs *list, adiag_error *error)
{
    const wave_request request = wave_request_of(self);
    const wave_shape base = base_wave_shape(&request);
    arena memory = {0};
    traceback_jobs round;
    adiag_status status =
        allocate_traceback_jobs(&round, list->count + MOST_SPECULATIVE, &memory, error);
    while (status == ADIAG_OK) {
        plan_round(list, &base, (tile_allowance){0}, &round);
        if (round.count == 0)
            break;
        status = look_ahead(self, list, &base, &round)
                     ? launch_jobs(self, &round, WAVE_STORE, error)
                     : trace_without_checkpoints(self, &round, error);
    }
    arena_free(&memory);
    return status;
}

static adiag_status subdivide(const gpu_call *self, const traceback_jobs *one, adiag_error *error)
{
    TRY(allocate_checkpoints(self, one, error));
    TRY(launch_jobs(self, one, WAVE_FILL, error));
    return trace_through(self, one, error);
}

/* Takes each traceback through its region, which has no checkpoints yet. */
static adiag_status trace_without_checkpoints(const gpu_call *self, const traceback_jobs *list,
                                              adiag_error *error)
{
    const wave_request request = wave_request_of(self);
    const wave_shape base = base_wave_shape(&request);
    const size_t room = room_for_launch(self);
    for (size_t first = 0, end = 0; first < list->count; first = MAX(end, first + 1)) {
        size_t bytes = 0;
        for (end = first; end < list->count; end++) {
            const size_t more = wave_job_bytes(&base, &list->jobs[end].area, WAVE_STORE);
            bytes += more;
            if (more > LARGEST_STORED_TILE || bytes > MIN(room, WAVE_LARGEST_LAUNCH))
                break;
        }
        const traceback_jobs part = slice_of(list, first, MAX(end - first, 1));
        if (end == first)
            *part.tiles = plan_tiling(&base, &part.jobs->area, room);
        if (end == first && tiling_bytes(part.tiles) == 0 && bytes > room)
            return FAIL(error, ADIAG_ERROR_MEMORY,
                        "too little GPU memory: the %zu KiB left of the budget cannot trace %d by "
                        "%d letters",
                        room / 1024, part.jobs->area.rows, part.jobs->area.columns);
        const size_t mark = device_mark(self->gpu);
        const adiag_status status = end == first && tiling_bytes(part.tiles) > 0
                                        ? subdivide(self, &part, error)
                                        : launch_jobs(self, &part, WAVE_STORE, error);
        device_release(self->gpu, mark);
        TRY(status);
    }
    return ADIAG_OK;
}
