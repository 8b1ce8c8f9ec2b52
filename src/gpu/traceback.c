/* Tracebacks go on in rounds. Each launch stores the tile that every unfinished path is in, cut off
 * at its cursor, and traces through it. A few paths would leave most of the card idle, so their
 * launch also stores the tiles that they are heading for. A tile too large to store is itself
 * filled with checkpoints and followed in the same way. */
#include "gpu/wave.h"

enum { MOST_SPECULATIVE = 127, MOST_TILES_ALONG_GAP = 12 };

/* Beyond this, smaller tiles are quicker than more memory. */
static const size_t LARGEST_STORED_TILE = (size_t)512 << 20;

/* Limits on the tiles that one path may have in a launch. */
typedef struct tile_allowance {
    size_t count, bytes;
    int32_t strips;
} tile_allowance;

/* The tile that holds a cell, as far as that cell, in strips of the shape. */
static wave_job tile_under(const wave_job *parent, const wave_shape *shape, path_cursor at)
{
    const tiling *tiles = &parent->tiles;
    const wave_region *outer = &parent->area;
    const size_t down = (size_t)((at.row - outer->top - 1) / tiles->rows);
    const size_t across = (size_t)((at.column - outer->left - 1) / tiles->columns);
    const int32_t top = (int32_t)down * tiles->rows;
    const int32_t left = (int32_t)across * tiles->columns;
    const boundary_word *row =
        down ? parent->saved_rows + (down - 1) * (size_t)tiles->row_pitch : outer->above;
    const boundary_word *column =
        across ? parent->saved_columns + (across - 1) * (size_t)tiles->column_pitch : outer->beside;
    wave_region area = {outer->top + top,
                        outer->left + left,
                        ROUND_UP(at.row - outer->top - top, strip_height(shape)),
                        at.column - outer->left - left,
                        row ? row + left : NULL,
                        column ? column + top : NULL,
                        outer->corner,
                        .band = 0};
    if (area.above && across)
        area.corner = area.above - 1;
    else if (area.beside && down)
        area.corner = area.beside - 1;
    return (wave_job){parent->query,       parent->target, area,
                      parent->padded_rows, parent->bound,  .start = at};
}

/* Lists the other tiles that a path will cross if it keeps near the cursor's diagonal, or in its
 * gap, in the order it would reach them. The cursor's own takes its share of the allowance. */
static wave_job *add_tiles_ahead(const wave_job *parent, const wave_shape *shape, path_cursor at,
                                 tile_allowance left, wave_job *next)
{
    const bool up = at.state != CURSOR_IN_DELETION, back = at.state != CURSOR_IN_INSERTION;
    const int64_t margin = up && back ? parent->tiles.columns / 2 : INT32_MAX;
    const int64_t diagonal = (int64_t)at.column - at.row;
    left.count = MIN(left.count, up && back ? SIZE_MAX : MOST_TILES_ALONG_GAP + 1);
    for (path_cursor corner = at; corner.row > MAX(parent->area.top, parent->padded_rows);) {
        const int64_t rightmost = MIN(corner.row + diagonal + margin, at.column);
        if (rightmost <= parent->area.left)
            break;
        corner.column = (int32_t)rightmost;
        wave_job tile;
        do {
            tile = tile_under(parent, shape, corner);
            tile.goal = WAVE_SPECULATIVE;
            const size_t bytes = wave_job_bytes(shape, &tile.area, WAVE_STORE);
            const int32_t strips = tile.area.rows / strip_height(shape);
            if (left.count == 0 || bytes > left.bytes || strips > left.strips)
                return next;
            left = (tile_allowance){left.count - 1, left.bytes - bytes, left.strips - strips};
            if (!region_holds(&tile.area, &at))
                *next++ = tile;
            corner.column = tile.area.left;
        } while (back && corner.column > MAX(parent->area.left, tile.area.top + diagonal - margin));
        corner.row = up ? tile.area.top : 0;
    }
    return next;
}

/* Lists the tile of each unfinished traceback, and after it the speculative tiles that `each`
 * allows. Returns how many there are in all. */
static size_t plan_round(const wave_job *regions, size_t count, const wave_shape *base,
                         tile_allowance each, wave_job *round)
{
    wave_job *next = round;
    for (const wave_job *work = regions; work < regions + count; work++) {
        wave_traceback *own = work->traceback;
        if (!own || own->at.state == CURSOR_DONE || own->at.column <= work->area.left ||
            own->at.row <= MAX(work->area.top, work->padded_rows))
            continue;
        *next = tile_under(work, base, own->at);
        next->goal = own->row_known ? WAVE_KNOWN_CELL : WAVE_FIND_ROW;
        next->traceback = own;
        next = add_tiles_ahead(work, base, own->at, each, next + 1);
    }
    return (size_t)(next - round);
}

/* Notes where a launch left a traceback. If the end cell's row was still unknown, it is the
 * cursor's plus the query letters that the launch traced. */
static void advance(const wave_job *work, const wave_outcome *outcome, const adiag_run *runs)
{
    wave_traceback *self = work->traceback;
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
static adiag_status launch_jobs(const gpu_call *self, wave_kind kind, wave_job *jobs, size_t count)
{
    wave_launch planned = {kind, base_wave_shape(self), jobs, .count = count};
    plan_tasks(&planned);
    TRY(run_wave(self, &planned));
    for (size_t at = 0; at < count; at++) {
        const wave_outcome *outcome = &planned.outcomes[at];
        if (outcome->at.state == CURSOR_LOST)
            return lost_path(self->error);
        if (jobs[at].traceback)
            advance(&jobs[at], outcome, planned.runs + outcome->first_run);
    }
    return ADIAG_OK;
}

/* Takes the traceback through a tile that is too large to store, or to store quickly. */
static adiag_status subdivide(const gpu_call *self, const wave_shape *base, wave_job *tile)
{
    const size_t room = device_available(self->gpu);
    tile->tiles = plan_tiling(base, &tile->area, room);
    if (tiling_bytes(&tile->tiles) == 0)
        return FAIL(self->error, ADIAG_ERROR_MEMORY,
                    "too little GPU memory: the %zu KiB left of the budget cannot trace %d by "
                    "%d letters",
                    room / 1024, tile->area.rows, tile->area.columns);
    TRY(allocate_checkpoints(self, tile, 1));
    TRY(launch_jobs(self, WAVE_FILL, tile, 1));
    return trace_through(self, tile, 1);
}

/* How many of the first tiles can be stored together in so many bytes. */
static size_t count_storable(const wave_shape *base, const wave_job *tiles, size_t count,
                             size_t room)
{
    size_t fitting = 0;
    for (; fitting < count; fitting++) {
        const size_t bytes = wave_job_bytes(base, &tiles[fitting].area, WAVE_STORE);
        if (bytes > MIN(room, LARGEST_STORED_TILE))
            break;
        room -= bytes;
    }
    return fitting;
}

adiag_status trace_through(const gpu_call *self, const wave_job *regions, size_t count)
{
    const wave_shape base = base_wave_shape(self);
    const size_t room = MIN(device_available(self->gpu), WAVE_LARGEST_LAUNCH);
    wave_job *round = NULL;
    TRY(TAKE_ON_HOST(self, round, count + MOST_SPECULATIVE));
    for (size_t paths; (paths = plan_round(regions, count, &base, (tile_allowance){0}, round));) {
        /* Speculative tiles cost little time for as long as no scheduler has over two warps. */
        const tile_allowance each = {MOST_SPECULATIVE / paths, room / paths,
                                     2 * card_schedulers(&self->card) / (int)paths};
        bool spare = true;
        for (size_t at = 0; at < paths; at++)
            spare = spare && count_storable(&base, &round[at], 1, each.bytes);
        const size_t all = spare ? plan_round(regions, count, &base, each, round) : paths;
        for (size_t first = 0, stored = 0; first < all; first += MAX(stored, 1)) {
            GPU_SCOPE(self);
            stored = spare ? all : count_storable(&base, round + first, all - first, room);
            TRY(stored ? launch_jobs(self, WAVE_STORE, round + first, stored)
                       : subdivide(self, &base, round + first));
        }
    }
    return ADIAG_OK;
}
