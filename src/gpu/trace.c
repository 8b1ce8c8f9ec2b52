/* Tracebacks go on in rounds. Each launch stores the tile that every unfinished path is in, cut off
 * at its cursor, and walks through it. A few paths would leave most of the card idle, so their
 * launch also stores the tiles that they are heading for. A tile too large to store is itself
 * filled with checkpoints and followed in the same way. */
#include "gpu/trace.h"

#include "base/numbers.h"
#include "base/status.h"
#include "gpu/tiles.h"

enum { MOST_STANDBYS = 127 };

/* Beyond this, smaller tiles are quicker than more memory. */
static const size_t LARGEST_STORED_TILE = (size_t)512 << 20;

adiag_status take_visits(visits *self, size_t count, arena *memory, adiag_error *error)
{
    *self = (visits){arena_take(memory, count, sizeof *self->jobs, error),
                     arena_take(memory, count, sizeof(trail *), error),
                     arena_take(memory, count, sizeof *self->tiles, error), count};
    return self->jobs && self->trails && self->tiles ? ADIAG_OK : ADIAG_ERROR_MEMORY;
}

static visits some_visits(const visits *all, size_t first, size_t count)
{
    return (visits){all->jobs + first, all->trails + first, all->tiles + first, count};
}

/* Notes where a launch left a trail. The end is known once its row is. */
static void advance(trail *self, const wave_job *work, const wave_outcome *outcome,
                    const adiag_run *runs)
{
    if (!self->row_known) {
        int32_t row = outcome->at.row - work->padding;
        for (uint32_t at = 0; at < outcome->run_count; at++)
            row += runs[at].op == 'D' ? 0 : (int32_t)runs[at].length;
        self->cigar.i = self->result->query_end = row;
    }
    self->row_known = true;
    self->at = outcome->at;
    for (uint32_t at = outcome->run_count; at-- > 0;)
        cigar_prepend(&self->cigar, runs[at].op, (int32_t)runs[at].length);
}

/* Launches, and passes the outcomes on to the trails. */
static adiag_status visit(const errand *self, const visits *list, wave_kind kind,
                          adiag_error *error)
{
    const wave_request request = wave_request_of(self);
    const wave_launch planned = {kind, base_wave_shape(&request), list->jobs, .count = list->count};
    for (size_t at = 0; at < list->count; at++)
        plan_schedule(&planned.shape, kind, kind == WAVE_FILL ? &list->tiles[at] : NULL,
                      list->count == 1, &list->jobs[at]);
    arena memory = {0};
    wave_results results;
    adiag_status status = run_wave(self, &planned, &memory, &results, error);
    for (size_t at = 0; at < list->count && status == ADIAG_OK; at++) {
        const wave_outcome *outcome = &results.outcomes[at];
        if (list->jobs[at].goal == WAVE_STANDBY)
            continue;
        advance(list->trails[at], &list->jobs[at], outcome, results.runs + outcome->first_run);
        if (outcome->at.state == WALK_LOST)
            status = lost_path(error);
    }
    arena_free(&memory);
    return status;
}

adiag_status allocate_checkpoints(const errand *self, const visits *list, adiag_error *error)
{
    size_t bytes = 0;
    for (size_t at = 0; at < list->count; at++)
        bytes += tiling_bytes(&list->tiles[at]);
    edge *next = NULL;
    /* Exactly so many: the tiling has counted on all that is left. */
    TRY(device_allocate(self->gpu, bytes, (void *)&next, error));
    for (size_t at = 0; at < list->count; at++) {
        list->jobs[at].saved_rows = next;
        list->jobs[at].saved_columns = next + list->tiles[at].saved_rows;
        next += list->tiles[at].saved_rows + list->tiles[at].saved_columns;
    }
    return ADIAG_OK;
}

static bool is_inside(const trail *self, const wave_job *work)
{
    return self->at.state != WALK_DONE && self->at.row > MAX(work->area.top, work->padding) &&
           self->at.column > work->area.left;
}

static adiag_status cross(const errand *self, const visits *list, adiag_error *error);

/* Lists the tile of each trail that is not through, and after it the standbys that `each` allows.
 * A trail in a gap is not heading along a diagonal, and gets none. */
static void plan_round(const visits *list, const wave_shape *base, tile_allowance each,
                       visits *round)
{
    round->count = 0;
    for (size_t at = 0; at < list->count; at++) {
        trail *walker = list->trails[at];
        if (!is_inside(walker, &list->jobs[at]))
            continue;
        wave_job *tile = &round->jobs[round->count];
        *tile = tile_under(&list->jobs[at], &list->tiles[at], base, walker->at);
        tile->goal = walker->row_known ? WAVE_KNOWN_CELL : WAVE_FIND_ROW;
        round->trails[round->count++] = walker;
        if (each.count > 0 && walker->at.state == WALK_IN_H)
            round->count +=
                tiles_ahead(&list->jobs[at], &list->tiles[at], base, walker->at, each, tile + 1);
    }
}

/* Adds standbys to a round that has none, and returns whether there are any. They cost little time
 * for as long as no scheduler has more than two warps. */
static bool look_ahead(const errand *self, const visits *list, const wave_shape *base,
                       visits *round)
{
    const size_t trails = round->count;
    const tile_allowance each = {MOST_STANDBYS / trails,
                                 MIN(room_for_launch(self), WAVE_LARGEST_LAUNCH) / trails,
                                 2 * card_schedulers(&self->model) / (int)trails};
    for (const wave_job *tile = round->jobs; tile < round->jobs + trails; tile++)
        if (wave_job_bytes(base, &tile->area, WAVE_STORE) > MIN(each.bytes, LARGEST_STORED_TILE))
            return false;
    plan_round(list, base, each, round);
    return round->count > trails;
}

adiag_status follow_trails(const errand *self, const visits *list, adiag_error *error)
{
    const wave_request request = wave_request_of(self);
    const wave_shape base = base_wave_shape(&request);
    arena memory = {0};
    visits round;
    adiag_status status = take_visits(&round, list->count + MOST_STANDBYS, &memory, error);
    while (status == ADIAG_OK) {
        plan_round(list, &base, (tile_allowance){0}, &round);
        if (round.count == 0)
            break;
        status = look_ahead(self, list, &base, &round) ? visit(self, &round, WAVE_STORE, error)
                                                       : cross(self, &round, error);
    }
    arena_free(&memory);
    return status;
}

static adiag_status subdivide(const errand *self, const visits *one, adiag_error *error)
{
    TRY(allocate_checkpoints(self, one, error));
    TRY(visit(self, one, WAVE_FILL, error));
    return follow_trails(self, one, error);
}

/* Takes each trail through its region, which has no checkpoints yet. */
static adiag_status cross(const errand *self, const visits *list, adiag_error *error)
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
        const visits part = some_visits(list, first, MAX(end - first, 1));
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
                                        : visit(self, &part, WAVE_STORE, error);
        device_release(self->gpu, mark);
        TRY(status);
    }
    return ADIAG_OK;
}
