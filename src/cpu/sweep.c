/* A DP region is cut into strips of rows, and a strip into tiles for the striped kernel. Each strip
 * goes from left to right, at least a tile behind the one above, so that threads can share them:
 *
 *     # # # # # # > .
 *     # # # # > . . .      One row of the matrix is shared: a strip reads a tile's top from it
 *     # # # > . . . .      and puts the bottom in its place.
 *
 * A strip jumps over the columns in which the one above left it nothing live (strip.c).
 *
 * More strips are open than there are threads, and a thread whose strip is held up takes another.
 * Were each to keep a strip, all would go at the pace of the slowest. */
#include "cpu/sweep.h"

#include <math.h>
#include <pthread.h>

enum {
    TALLEST = 128,  /* vectors of bytes in a tile's column, which should stay in the first cache */
    WIDEST = 2048,  /* columns in a tile */
    SHORTEST = 512, /* below these sizes a tile costs more at its edges than it gains */
    NARROWEST = 256,
    LAG_TO_SWITCH = 4,       /* tiles by which another strip must lag for a thread to change */
    CELLS_EACH = 1 << 21,    /* repay a thread's waking */
    KEPT_CELLS = 1200 << 10, /* in one grid */
    OPEN_STRIPS = 2,         /* for each thread */
    SPREAD = 50000           /* between a tile's values, with room to spare in 16 bits */
};

typedef struct sweep_state {
    const sweep *pass;
    int32_t shape[2], largest[2]; /* of a whole tile: for now, and at most */
    int threads;
    boundary_cell *row;   /* NULL when there is only one strip */
    pthread_mutex_t lock; /* for the rest, the best end cell, and the strips that are not busy */
    pthread_cond_t moved;
    tile_strip *strips;        /* a ring of those open, which finish in order */
    strip_bottom finished_row; /* what the first of those has above it */
    int32_t slots, finished, opened, next_row;
    bool stopped;
} sweep_state;

/* ---- Sizes ---- */

/* A tile in 32 bits, with its boundaries, takes at most half of the scratch. */
static int32_t tallest_tile(const cpu_call *call)
{
    const scoring_scheme *scheme = call->work->scheme;
    const size_t row_bytes =
        4 * tile_vectors(&call->scores, 0, 1) + 4 * (1 + OPEN_STRIPS) * sizeof(boundary_cell);
    const int32_t in_16_bits = SPREAD / MAX(scheme->highest + 2 * scheme->extend, 1);
    const int32_t useful = MIN(MAX(in_16_bits, SHORTEST), TALLEST * call->simd->vector);
    const size_t rows = MIN(call->scratch / 2 / row_bytes, (size_t)useful);
    return (int32_t)rows / WIDEST_VECTOR * WIDEST_VECTOR;
}

/* The columns that the other half holds. */
static int32_t widest_grid(const cpu_call *call, int32_t rows)
{
    const size_t height = ROUND_UP((size_t)rows, WIDEST_VECTOR / 4) + WIDEST_VECTOR / 4;
    const size_t columns = call->scratch / 2 / (4 * height + 2 * sizeof(boundary_cell));
    return (int32_t)MIN(columns, KEPT_CELLS / height);
}

bool sweep_keeps_whole(const cpu_call *call, int32_t rows, int32_t columns)
{
    return rows <= tallest_tile(call) && columns <= widest_grid(call, rows);
}

int sweep_threads(int threads, int32_t rows, int32_t columns)
{
    const int64_t by_shape = MIN(rows / SHORTEST, columns / NARROWEST / 2);
    const int64_t useful = MIN(by_shape, (int64_t)rows * columns / CELLS_EACH);
    return (int)MAX(MIN(useful, threads), 1);
}

size_t sweep_budget(const cpu_call *call, int32_t rows, int32_t columns)
{
    return rows > tallest_tile(call) ? line_bytes(columns) : 0;
}

/* `live` is how many columns of a row can be live, which is all that the threads have to share. */
static void choose_shape(sweep_state *state, int32_t live)
{
    const sweep *pass = state->pass;
    const cpu_call *call = pass->dp->call;
    const int32_t rows = extent(&pass->part, ROWS), columns = extent(&pass->part, COLUMNS);
    int32_t height = tallest_tile(call), width = MIN(height, WIDEST);
    state->threads = sweep_threads(pass->dp->threads, rows, live);
    if (pass->visit && sweep_keeps_whole(call, rows, columns)) {
        state->threads = 1;
        width = columns;
    }
    state->slots = state->threads > 1 ? OPEN_STRIPS * state->threads : 1;
    height = MIN(height, MAX(DIVIDE_UP(rows, state->slots), SHORTEST));
    if (state->threads > 1 && live < columns) /* a strip then lags by its height too */
        height = MIN(height, MAX(live / state->slots, SHORTEST));
    const int32_t strips = DIVIDE_UP(rows, height);
    if (state->threads > 1) {
        /* Narrow tiles lose time at their edges, and wide ones leave threads idle at the start and
         * the end. Here the two losses are equal. */
        const double balanced = sqrt((double)ROW_COST * strips * live) / state->threads;
        width = MIN(width, MAX(MIN((int32_t)balanced, live / state->slots), NARROWEST));
    }
    state->shape[ROWS] = state->largest[ROWS] = ROUND_UP(DIVIDE_UP(rows, strips), WIDEST_VECTOR);
    state->shape[COLUMNS] = state->largest[COLUMNS] = MIN(width, columns);
}

/* In a band, a strip lags the one above by a tile's height and width. Tiles shrink as the band
 * narrows, so that there stays one for each thread. */
static void fit_shape_to_band(sweep_state *state)
{
    const interval live = state->finished_row.live;
    if (state->threads == 1 || is_empty(live) ||
        live.last - live.first > extent(&state->pass->part, COLUMNS) / 2)
        return;
    const int32_t share = (live.last - live.first) / state->slots / WIDEST_VECTOR * WIDEST_VECTOR;
    state->shape[ROWS] = MIN(MAX(share, SHORTEST), state->largest[ROWS]);
    state->shape[COLUMNS] = MIN(MAX(share / 2, NARROWEST), state->largest[COLUMNS]);
}

/* Where a tile that starts at `position` ends. */
static int32_t next_stop(const sweep_state *state, int axis, int32_t position)
{
    const sweep *pass = state->pass;
    int32_t size = MIN(state->shape[axis], pass->part.end[axis] - position);
    if (pass->lines && pass->axis == axis)
        size = MIN(size, pass->spacing - (position - pass->part.start[axis]) % pass->spacing);
    return position + size;
}

/* ---- Strips ---- */

/* Sets the next tile's last column, and says whether it is shown. */
static bool cut_tile(const sweep_state *state, tile_strip *self)
{
    const sweep *pass = state->pass;
    const int32_t start = self->part.start[COLUMNS], end = next_stop(state, COLUMNS, start);
    self->part.end[COLUMNS] = end;
    if (!pass->visit || self->part.end[ROWS] <= pass->shown[ROWS])
        return false;
    const bool shown = start >= pass->shown[COLUMNS];
    const int32_t limit = shown ? start + widest_grid(pass->dp->call, extent(&self->part, ROWS))
                                : pass->shown[COLUMNS];
    self->part.end[COLUMNS] = MIN(end, limit);
    return shown;
}

static tile_strip *strip_at(const sweep_state *state, int32_t number)
{
    return &state->strips[number % state->slots];
}

static void open_strips(sweep_state *state)
{
    const dp_region *all = &state->pass->part;
    const int32_t rows = state->largest[ROWS] + 1, columns = state->largest[COLUMNS] + 1;
    while (state->opened - state->finished < state->slots && state->next_row < all->end[ROWS]) {
        tile_strip *next = strip_at(state, state->opened);
        boundary_cell *boundaries =
            state->pass->dp->spaces->boundaries.at + (next - state->strips) * 2 * (rows + columns);
        const strip_bottom nothing = {
            .line = {.cells = state->row,
                     .origin = all->start[COLUMNS],
                     .stored = EMPTY_INTERVAL,
                     .floor = score_floor(state->pass->dp->call->work->scheme)},
            .live = EMPTY_INTERVAL,
            .reached = all->start[COLUMNS]};
        *next = (tile_strip){.pass = state->pass,
                             .number = state->opened++,
                             .part = {.start = {state->next_row, all->start[COLUMNS]}},
                             .below = nothing,
                             .published = nothing,
                             .left = boundaries,
                             .right = boundaries + rows,
                             .top = boundaries + rows + rows,
                             .bottom = boundaries + rows + rows + columns};
        next->part.end[ROWS] = state->next_row = next_stop(state, ROWS, state->next_row);
        next->shown = cut_tile(state, next);
    }
}

static const strip_bottom *row_above(const sweep_state *state, const tile_strip *self)
{
    return self->number == state->finished ? &state->finished_row
                                           : &strip_at(state, self->number - 1)->published;
}

/* Lower goes first. A thread prefers the strip that it had, whose column is in its cache, and then
 * the highest. Once all are open it takes the tile furthest from the last, so that they end
 * together. */
static int32_t turn_of(const sweep_state *state, const tile_strip *self, int32_t had)
{
    if (state->next_row < state->pass->part.end[ROWS])
        return self->number == had ? -1 : self->number;
    const int32_t diagonal = self->number + self->part.start[COLUMNS] / state->shape[COLUMNS];
    return self->number == had ? diagonal - LAG_TO_SWITCH : diagonal;
}

/* Waits for a strip whose next tile is ready, and says whether there are others. NULL when the
 * sweep is over. */
static tile_strip *claim_tile(sweep_state *state, int32_t had, bool *others)
{
    for (open_strips(state); !state->stopped && state->finished < state->opened;) {
        tile_strip *chosen = NULL;
        for (int32_t number = state->finished; number < state->opened; number++) {
            tile_strip *next = strip_at(state, number);
            /* A busy strip's tile may be changing at this moment. */
            if (next->busy || row_above(state, next)->reached < next->part.end[COLUMNS])
                continue;
            *others = chosen != NULL;
            if (!chosen || turn_of(state, next, had) < turn_of(state, chosen, had))
                chosen = next;
        }
        if (chosen) {
            chosen->busy = true;
            chosen->above = *row_above(state, chosen);
            if (state->pass->best)
                chosen->best = *state->pass->best;
            return chosen;
        }
        pthread_cond_wait(&state->moved, &state->lock);
    }
    return NULL;
}

static void finish_tile(sweep_state *state, tile_strip *self)
{
    const sweep *pass = state->pass;
    if (pass->best)
        offer_end(pass->best, self->best.score, self->best.at[ROWS], self->best.at[COLUMNS]);
    self->published = self->below;
    self->busy = false;
    self->part.start[COLUMNS] = self->part.end[COLUMNS];
    if (self->part.start[COLUMNS] < pass->part.end[COLUMNS]) {
        self->shown = cut_tile(state, self);
    } else {
        state->finished_row = self->below;
        state->finished++;
        fit_shape_to_band(state);
    }
}

static adiag_status do_tiles(void *shared, size_t index, int worker, adiag_error *error)
{
    (void)index;
    sweep_state *state = shared;
    adiag_status status = ADIAG_OK;
    bool others = false;
    pthread_mutex_lock(&state->lock);
    for (tile_strip *next = NULL; (next = claim_tile(state, next ? next->number : -1, &others));) {
        pthread_mutex_unlock(&state->lock);
        if (others) /* whoever wakes does the same */
            pthread_cond_signal(&state->moved);
        next->space = &state->pass->dp->spaces[worker];
        status = strip_advance(next, error);
        pthread_mutex_lock(&state->lock);
        state->stopped |= status != ADIAG_OK;
        finish_tile(state, next);
    }
    pthread_mutex_unlock(&state->lock);
    pthread_cond_broadcast(&state->moved);
    return status;
}

adiag_status sweep_run(const sweep *self, adiag_error *error)
{
    const dp_region *part = &self->part;
    sweep_state state = {.pass = self,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .moved = PTHREAD_COND_INITIALIZER,
                         .next_row = part->start[ROWS]};
    const boundary *top = &part->sides[COLUMNS];
    state.finished_row = (strip_bottom){
        *top, live_cells(&self->goal, top, COLUMNS, part->start[ROWS], positions(part, COLUMNS)),
        part->end[COLUMNS]};
    choose_shape(&state, self->dp->threads > 1 && !self->visit
                             ? live_width(&self->goal, part, COLUMNS)
                             : extent(part, COLUMNS));
    workspace *space = self->dp->spaces;
    const size_t lines = 2 * (line_bytes(state.shape[ROWS]) + line_bytes(state.shape[COLUMNS]));
    TRY(growable_renew(&space->boundaries.memory, (size_t)state.slots * lines, error));
    TRY(RESERVE(space->strips, (size_t)state.slots, error));
    state.strips = space->strips.at;
    FREED_BY(list_free) GROWABLE(boundary_cell) row = {0};
    if (next_stop(&state, ROWS, part->start[ROWS]) < part->end[ROWS])
        TRY(RESERVE(row, (size_t)extent(part, COLUMNS) + 1, error));
    state.row = row.at;
    return workers_run(state.threads > 1 ? self->dp->call->pool : NULL, (size_t)state.threads,
                       do_tiles, &state, error);
}
