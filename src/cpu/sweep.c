/* A DP region is cut into strips of rows, and a strip into tiles for the striped kernel. Each strip
 * goes from left to right, at least a tile behind the one above, so that threads can share them:
 *
 *     # # # # # # > .
 *     # # # # > . . .      One row of the matrix is shared: a strip reads a tile's top from it
 *     # # # > . . . .      and puts the bottom in its place.
 *
 * More strips are open than there are threads, and a thread whose strip is held up takes another.
 * Were each to keep a strip, all would go at the pace of the slowest.
 *
 * Tiles meet in 32 bits, and each is filled in the narrowest lanes that its own values allow. */
#include "cpu/sweep.h"

#include "base/status.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    TALLEST = 128,  /* vectors of bytes in a tile's column, which should stay in the first cache */
    WIDEST = 2048,  /* columns in a tile */
    SHORTEST = 512, /* below these sizes a tile costs more at its edges than it gains */
    NARROWEST = 256,
    ROW_COST = 128,          /* cells that take as long as the two ends of a tile's row */
    LOYALTY = 4,             /* tiles by which another strip must lag for a thread to change */
    CELLS_EACH = 1 << 21,    /* repay a thread's waking */
    KEPT_CELLS = 1200 << 10, /* in one grid */
    OPEN_STRIPS = 2,         /* for each thread */
    SPREAD = 50000           /* between a tile's values, with room to spare in 16 bits */
};

typedef struct tile_strip tile_strip;

typedef struct sweep_state {
    const sweep *plan;
    int32_t shape[2]; /* of a whole tile */
    int threads;
    boundary_cell *row;   /* NULL when there is only one strip */
    pthread_mutex_t lock; /* for the rest, the best end cell, and the strips that are not busy */
    pthread_cond_t moved;
    tile_strip *strips; /* a ring of those open, which finish in order */
    int32_t slots, finished, opened, next_row;
    bool stopped;
} sweep_state;

struct tile_strip {
    const sweep_state *state;
    workspace *space; /* of the thread that has it */
    int32_t number;
    dp_region part; /* the next tile; its start moves on only under the lock */
    bool busy, shown;
    boundary_cell *left, *right, *top, *bottom;
    end_cell best;
};

typedef struct score_range {
    int32_t low, high;
} score_range;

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

static void choose_shape(sweep_state *state)
{
    const sweep *plan = state->plan;
    const cpu_call *call = plan->task->call;
    const int32_t rows = extent(&plan->part, ROWS), columns = extent(&plan->part, COLUMNS);
    int32_t height = tallest_tile(call), width = MIN(height, WIDEST);
    state->threads = sweep_threads(plan->task->threads, rows, columns);
    if (plan->visit && sweep_keeps_whole(call, rows, columns)) {
        state->threads = 1;
        width = columns;
    }
    state->slots = state->threads > 1 ? OPEN_STRIPS * state->threads : 1;
    height = MIN(height, MAX(DIVIDE_UP(rows, state->slots), SHORTEST));
    const int32_t strips = DIVIDE_UP(rows, height);
    if (state->threads > 1) {
        /* Narrow tiles lose time at their edges, and wide ones leave threads idle at the start and
         * the end. Here the two losses are equal. */
        const double balanced = sqrt((double)ROW_COST * strips * columns) / state->threads;
        width = MIN(width, MAX(MIN((int32_t)balanced, columns / state->slots), NARROWEST));
    }
    state->shape[ROWS] = ROUND_UP(DIVIDE_UP(rows, strips), WIDEST_VECTOR);
    state->shape[COLUMNS] = MIN(width, columns);
}

/* Where a tile that starts at `position` ends. */
static int32_t next_stop(const sweep_state *state, int axis, int32_t position)
{
    const sweep *plan = state->plan;
    int32_t size = MIN(state->shape[axis], plan->part.end[axis] - position);
    if (plan->lines && plan->axis == axis)
        size = MIN(size, plan->spacing - (position - plan->part.start[axis]) % plan->spacing);
    return position + size;
}

/* ---- One tile ---- */

static void read_boundary(const boundary *line, int32_t start, int32_t end, boundary_cell *cells)
{
    if (line->cells)
        memcpy(cells, line->cells + (start - line->origin),
               (size_t)(end - start + 1) * sizeof(boundary_cell));
    else
        for (int32_t position = start; position <= end; position++)
            *cells++ = boundary_at(line, position);
}

static score_range widen(score_range known, const boundary_cell *cells, int32_t last)
{
    for (int32_t k = 0; k <= last; k++) {
        known.low = MIN(known.low, MIN(cells[k].h, cells[k].gap));
        known.high = MAX(known.high, MAX(cells[k].h, cells[k].gap));
    }
    return known;
}

/* Every cell is one gap away from the nearer side, which bounds it from below. A tile that is not
 * kept needs only some headroom above, since the kernel stops short of an overflow. */
static void choose_lanes(dp_tile *work, score_range sides)
{
    const scoring_scheme *scheme = work->scores->scheme;
    const int64_t depth = MIN(work->size[ROWS], work->size[COLUMNS]);
    const int64_t low =
        MAX((int64_t)sides.low - scheme->open - depth * scheme->extend, score_floor(scheme));
    for (work->bytes = 1; work->bytes < 4; work->bytes *= 2) {
        const int64_t range = work->scores->tiles.lanes[work->bytes].range;
        const int64_t rise = work->keep ? depth * scheme->highest : MAX(scheme->highest, range / 8);
        if (sides.high + rise - low <= range)
            break;
    }
    work->offset = (int32_t)((work->bytes < 4 ? low : score_floor(scheme)) -
                             work->scores->tiles.lanes[work->bytes].lowest);
}

/* No local alignment that touches the tile can reach the best score so far. */
static bool is_hopeless(const tile_strip *self, score_range sides)
{
    const sweep *plan = self->state->plan;
    const job *work = plan->task->call->work;
    const int64_t matches = MIN(plan->part.end[ROWS] - self->part.start[ROWS],
                                plan->part.end[COLUMNS] - self->part.start[COLUMNS]);
    return work->prune && work->scheme->local && plan->best &&
           sides.high + matches * work->scheme->highest < self->best.score;
}

static void skip_tile(tile_strip *self)
{
    const int32_t rows = extent(&self->part, ROWS), columns = extent(&self->part, COLUMNS);
    memset(self->right, 0, ((size_t)rows + 1) * sizeof(boundary_cell));
    memset(self->bottom, 0, ((size_t)columns + 1) * sizeof(boundary_cell));
    self->space->pruned_cells += self->state->plan->counted ? (double)rows * columns : 0;
}

/* Fills the tile, or as much of it as its lanes can hold. */
static adiag_status fill_tile(tile_strip *self, score_range sides, bool keep, h_grid *kept,
                              adiag_error *error)
{
    const sweep *plan = self->state->plan;
    const cpu_call *call = plan->task->call;
    const scoring_scheme *scheme = call->work->scheme;
    const int32_t *start = self->part.start;
    /* A tie may lie in an earlier column than the best so far. */
    const int32_t to_beat = plan->best && scheme->local ? MAX(self->best.score - 1, 0) : INT32_MAX;
    dp_tile work = {.scores = &call->scores,
                    .letters = {plan->task->letters[ROWS] + start[ROWS],
                                plan->task->letters[COLUMNS] + start[COLUMNS]},
                    .size = {extent(&self->part, ROWS), extent(&self->part, COLUMNS)},
                    .left = self->left,
                    .top = self->top,
                    .right = self->right,
                    .bottom = self->bottom,
                    .keep = keep,
                    .peak = {.score = to_beat}};
    choose_lanes(&work, sides);
    const size_t vector = (size_t)call->simd->vector;
    const size_t height = DIVIDE_UP((size_t)work.size[ROWS] * (size_t)work.bytes, vector);
    const size_t vectors = tile_vectors(work.scores, height, keep ? (size_t)work.size[COLUMNS] : 1);
    TRY(growable_renew(&self->space->scratch, vectors * vector, error));
    work.scratch = self->space->scratch.data;

    self->part.end[COLUMNS] = start[COLUMNS] + call->simd->fill_tile(&work);
    if (work.peak.score > to_beat)
        offer_end(&self->best, work.peak.score, start[ROWS] + work.peak.at[ROWS],
                  start[COLUMNS] + work.peak.at[COLUMNS]);
    *kept = (h_grid){.part = self->part,
                     .cells = work.scratch,
                     .vector = vector,
                     .stride = (height + 1) * vector,
                     .height = (int32_t)height,
                     .striped = true,
                     .bytes = work.bytes,
                     .offset = work.offset,
                     .extend = scheme->extend};
    return ADIAG_OK;
}

/* Looks at the tile's last line across `axis`, whose cells run along the other. */
static void use_line(tile_strip *self, int axis, const boundary_cell *cells)
{
    const sweep *plan = self->state->plan;
    const scoring_scheme *scheme = plan->task->call->work->scheme;
    const int other = !axis;
    const int32_t start = self->part.start[other], count = extent(&self->part, other);
    const int32_t depth = self->part.end[axis] - plan->part.start[axis];
    if (depth < extent(&plan->part, axis)) {
        if (!plan->lines || plan->axis != axis || depth % plan->spacing)
            return;
        const size_t length = (size_t)extent(&plan->part, other) + 1;
        boundary_cell *line = plan->lines + (size_t)(depth / plan->spacing - 1) * length;
        const int32_t along = start - plan->part.start[other], shared = along > 0;
        memcpy(line + along + shared, cells + shared,
               (size_t)(count + 1 - shared) * sizeof(boundary_cell));
    } else if (plan->best && !scheme->local) {
        const int32_t first = ends_free(scheme, other) ? start + 1 : plan->part.end[other];
        int32_t at[2] = {self->part.end[ROWS], self->part.end[COLUMNS]};
        for (at[other] = first; at[other] <= start + count; at[other]++)
            offer_end(&self->best, cells[at[other] - start].h, at[ROWS], at[COLUMNS]);
    }
}

static adiag_status do_tile(tile_strip *self, adiag_error *error)
{
    const bool keep = self->shown;
    const sweep_state *state = self->state;
    const sweep *plan = state->plan;
    const int32_t start = self->part.start[COLUMNS], rows = extent(&self->part, ROWS);
    if (start == plan->part.start[COLUMNS])
        read_boundary(&plan->part.sides[ROWS], self->part.start[ROWS], self->part.end[ROWS],
                      self->left);
    const boundary above = {.cells = state->row, .origin = plan->part.start[COLUMNS]};
    read_boundary(self->number ? &above : &plan->part.sides[COLUMNS], start + 1,
                  self->part.end[COLUMNS], self->top + 1);
    self->top[0] = self->left[0];
    self->part.sides[ROWS] = (boundary){.cells = self->left, .origin = self->part.start[ROWS]};
    self->part.sides[COLUMNS] = (boundary){.cells = self->top, .origin = start};
    score_range sides = widen((score_range){INT32_MAX, INT32_MIN}, self->left, rows);
    sides = widen(sides, self->top, extent(&self->part, COLUMNS));

    h_grid kept;
    if (!keep && is_hopeless(self, sides))
        skip_tile(self);
    else
        TRY(fill_tile(self, sides, keep, &kept, error));
    const int32_t columns = extent(&self->part, COLUMNS);
    self->right[0] = self->top[columns];
    self->bottom[0] = self->left[rows];
    if (state->row)
        memcpy(state->row + (start + 1 - above.origin), self->bottom + 1,
               (size_t)columns * sizeof(boundary_cell));
    use_line(self, ROWS, self->bottom);
    use_line(self, COLUMNS, self->right);
    if (keep)
        TRY(plan->visit(plan->context, &kept, self->best, error));
    const uint64_t cells = plan->counted ? (uint64_t)rows * (uint64_t)columns : 0;
    return monitor_advance(plan->task->call->work->monitor, cells, error);
}

/* ---- Strips ---- */

/* Sets the next tile's last column, and says whether it is shown. */
static bool cut_tile(tile_strip *self)
{
    const sweep *plan = self->state->plan;
    const int32_t start = self->part.start[COLUMNS], end = next_stop(self->state, COLUMNS, start);
    self->part.end[COLUMNS] = end;
    if (!plan->visit || self->part.end[ROWS] <= plan->shown[ROWS])
        return false;
    const bool shown = start >= plan->shown[COLUMNS];
    const int32_t limit = shown ? start + widest_grid(plan->task->call, extent(&self->part, ROWS))
                                : plan->shown[COLUMNS];
    self->part.end[COLUMNS] = MIN(end, limit);
    return shown;
}

static tile_strip *strip_at(const sweep_state *state, int32_t number)
{
    return &state->strips[number % state->slots];
}

static void open_strips(sweep_state *state)
{
    const dp_region *all = &state->plan->part;
    const int32_t rows = state->shape[ROWS] + 1, columns = state->shape[COLUMNS] + 1;
    while (state->opened - state->finished < state->slots && state->next_row < all->end[ROWS]) {
        tile_strip *next = strip_at(state, state->opened);
        boundary_cell *boundaries = state->plan->task->spaces->boundaries.at +
                                    (next - state->strips) * 2 * (rows + columns);
        *next = (tile_strip){.state = state,
                             .number = state->opened++,
                             .part = {.start = {state->next_row, all->start[COLUMNS]}},
                             .left = boundaries,
                             .right = boundaries + rows,
                             .top = boundaries + rows + rows,
                             .bottom = boundaries + rows + rows + columns};
        next->part.end[ROWS] = state->next_row = next_stop(state, ROWS, state->next_row);
        next->shown = cut_tile(next);
    }
}

/* Only for a strip that is not busy: a busy one's tile may be narrowing at this moment. */
static bool is_ready(const sweep_state *state, const tile_strip *self)
{
    return self->number == state->finished ||
           strip_at(state, self->number - 1)->part.start[COLUMNS] >= self->part.end[COLUMNS];
}

/* Lower goes first. A thread prefers the strip that it had, whose column is in its cache, and then
 * the highest. Once all are open it takes the tile furthest from the last, so that they end
 * together. */
static int32_t turn_of(const sweep_state *state, const tile_strip *self, int32_t had)
{
    if (state->next_row < state->plan->part.end[ROWS])
        return self->number == had ? -1 : self->number;
    const int32_t diagonal = self->number + self->part.start[COLUMNS] / state->shape[COLUMNS];
    return self->number == had ? diagonal - LOYALTY : diagonal;
}

/* Waits for a strip whose next tile is ready, and says whether there are others. NULL when the
 * sweep is over. */
static tile_strip *claim_tile(sweep_state *state, int32_t had, bool *others)
{
    for (open_strips(state); !state->stopped && state->finished < state->opened;) {
        tile_strip *chosen = NULL;
        for (int32_t number = state->finished; number < state->opened; number++) {
            tile_strip *next = strip_at(state, number);
            if (next->busy || !is_ready(state, next))
                continue;
            *others = chosen != NULL;
            if (!chosen || turn_of(state, next, had) < turn_of(state, chosen, had))
                chosen = next;
        }
        if (chosen) {
            chosen->busy = true;
            if (state->plan->best)
                chosen->best = *state->plan->best;
            return chosen;
        }
        pthread_cond_wait(&state->moved, &state->lock);
    }
    return NULL;
}

static void finish_tile(sweep_state *state, tile_strip *self)
{
    const sweep *plan = state->plan;
    if (plan->best)
        offer_end(plan->best, self->best.score, self->best.at[ROWS], self->best.at[COLUMNS]);
    boundary_cell *const used = self->left;
    self->left = self->right;
    self->right = used;
    self->busy = false;
    self->part.start[COLUMNS] = self->part.end[COLUMNS];
    if (self->part.start[COLUMNS] < plan->part.end[COLUMNS])
        self->shown = cut_tile(self);
    else
        state->finished++;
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
        next->space = &state->plan->task->spaces[worker];
        status = do_tile(next, error);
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
    sweep_state state = {.plan = self,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .moved = PTHREAD_COND_INITIALIZER,
                         .next_row = part->start[ROWS]};
    choose_shape(&state);
    workspace *space = self->task->spaces;
    const size_t lines = 2 * (line_bytes(state.shape[ROWS]) + line_bytes(state.shape[COLUMNS]));
    TRY(growable_renew(&space->boundaries.memory, (size_t)state.slots * lines, error));
    TRY(RESERVE(space->strips, (size_t)state.slots, error));
    state.strips = space->strips.at;
    if (next_stop(&state, ROWS, part->start[ROWS]) < part->end[ROWS]) {
        state.row = allocate(1, line_bytes(extent(part, COLUMNS)), error);
        if (!state.row)
            return ADIAG_ERROR_MEMORY;
    }
    const adiag_status status =
        state.threads == 1
            ? do_tiles(&state, 0, 0, error)
            : workers_run(self->task->pool, (size_t)state.threads, do_tiles, &state, error);
    free(state.row);
    return status;
}
