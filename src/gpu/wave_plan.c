/* The shape of a wavefront launch: rows in a lane, warps, panels and checkpoints. */
#include "gpu/schedule.h"
#include "gpu/wave.h"

enum {
    LAG = 144,        /* steps from one strip's start to the next one's */
    SEGMENT = 16384,  /* columns, long enough that draining a strip costs about 1% */
    TILE_SIDE = 4096, /* smaller tiles cost more in launches than they save in cells */
    SMALLEST_TILE_SIDE = SHORTEST_PRUNED_SEGMENT,
    SHORTEST_BANDED_SEGMENT = 1024,
    /* Panels. Short ones even out the work where a job has more strips than warps; otherwise they
     * only bound the wait for progress and cancelling. */
    LONE_PANEL = 1 << 17,
    SHARED_PANEL = 1 << 24,
    EVEN_PANEL = 1 << 12, /* where all the jobs' strips take a few turns of the warps */
    MOST_UNEVEN_TURNS = 6,
    MOST_TASKS = 1 << 28
};

/* More checkpoints than this take longer to allocate and write than they save. */
static const size_t MOST_CHECKPOINT_BYTES = (size_t)6 << 30;

/* k cells apart, two values of H differ by at most open + k * (highest + extend). No cell of a
 * chunk is further from the base's cell than half a strip and two chunks. The margin covers E, F
 * and the base's rounding. */
static bool spread_fits(const scoring_scheme *scheme, int rows)
{
    const int margin = 1024;
    const int distance = WARP * rows + 2 * CHUNK + 2;
    return fits_bytes(scheme) &&
           distance * (scheme->highest + scheme->extend) + 2 * scheme->open <= PACKED_ZERO - margin;
}

wave_shape base_wave_shape(const gpu_call *self)
{
    return (wave_shape){WAVE_BASE_ROWS, spread_fits(self->work->scheme, WAVE_BASE_ROWS),
                        card_warps(&self->card)};
}

/* Whether pruning leaves each strip so little that it should be a single task. */
static bool is_banded(const wave_region *area)
{
    return area->band > 0 && area->band < area->columns / 4 * 3;
}

/* A job takes as long as the path across its top and down its strips, and the launch as long as
 * its warps' shares, which include their waits to start. */
static double fill_steps(const wave_shape *shape, const wave_job *jobs, size_t count)
{
    double longest = 0;
    double total = 0;
    for (const wave_job *work = jobs; work < jobs + count; work++) {
        const double strips = ceil((double)work->area.rows / strip_height(shape));
        const double columns = work->area.columns;
        const double at_once = fmin(strips, ceil(shape->warps / (double)count));
        const double waits = LAG * at_once * at_once / 2;
        longest = fmax(longest, columns + strips * LAG);
        /* The live cells fill about a third of their band, as it narrows towards the end. */
        total +=
            strips * ((is_banded(&work->area) ? work->area.band / 3.0 : columns) + LAG) + waits;
    }
    return fmax(longest, total / shape->warps);
}

wave_shape plan_wave_shape(const gpu_call *self, const wave_job *jobs, size_t count)
{
#define LIST_ROWS(R) R,
    static const int choices[] = {WAVE_ROWS(LIST_ROWS)};
    wave_shape best = base_wave_shape(self);
    double lowest = INFINITY;
    for (size_t at = 0; at < COUNT_OF(choices) && spread_fits(self->work->scheme, choices[at]);
         at++) {
        wave_shape shape = {choices[at], true, 0};
        const size_t shared = wave_shared_bytes(&shape, self->scheme.padding);
        for (int depth = 1; depth <= card_depth(&self->card, shared); depth++) {
            shape.warps = depth * card_schedulers(&self->card);
            const double clocks = fill_steps(&shape, jobs, count) * step_clocks(shape.rows, depth);
            best = clocks < lowest ? shape : best;
            lowest = fmin(lowest, clocks);
        }
    }
    return best;
}

static size_t strips_in(const wave_shape *shape, const wave_region *area)
{
    return DIVIDE_UP((size_t)area->rows, (size_t)strip_height(shape));
}

size_t handover_bytes(const wave_shape *shape, const wave_region *area)
{
    const size_t strips = strips_in(shape, area);
    const size_t segments = (size_t)area->columns / SHORTEST_PRUNED_SEGMENT + 1;
    return ((size_t)area->columns + segments + strips * (size_t)(strip_height(shape) + 3)) *
           sizeof(boundary_word);
}

size_t stored_cell_bytes(const wave_shape *shape, const wave_region *area)
{
    const size_t steps = (size_t)area->columns + (size_t)(strip_height(shape) / shape->rows - 1);
    return strips_in(shape, area) * steps * stored_step_bytes(shape->rows, shape->packed);
}

size_t wave_job_bytes(const wave_shape *shape, const wave_region *area, wave_kind kind)
{
    const size_t runs = 2 * most_runs(area->rows, area->columns) * sizeof(adiag_run);
    const size_t pool_count = sizeof(unsigned long long); /* which any job may be left to pay for */
    return sizeof(wave_job) + sizeof(wave_outcome) + pool_count + handover_bytes(shape, area) +
           (kind == WAVE_STORE ? stored_cell_bytes(shape, area) + runs : 0);
}

static tiling tiles_of_side(const wave_shape *shape, const wave_region *area, int64_t side)
{
    const int64_t height = strip_height(shape);
    const int64_t all_rows = ROUND_UP(area->rows, height);
    const int64_t rows = MIN(ROUND_UP(side, height), all_rows);
    const int64_t columns = MIN(side, area->columns);
    /* A tile that holds a live cell reaches no further than this across the diagonals. */
    const int64_t band = area->band ? area->band + 2 * (rows + columns) : INT32_MAX;
    const int64_t row_pitch = MIN(band, area->columns), column_pitch = MIN(band, all_rows);
    const int64_t down = (all_rows - 1) / rows, across = (area->columns - 1) / columns;
    return (tiling){(int32_t)rows,
                    (int32_t)columns,
                    (int32_t)row_pitch,
                    (int32_t)column_pitch,
                    down ? (size_t)((down - 1) * row_pitch + area->columns) : 0,
                    across ? (size_t)((across - 1) * column_pitch + all_rows) : 0};
}

static size_t stored_square_bytes(const wave_shape *shape, int64_t side)
{
    const wave_shape base = {WAVE_BASE_ROWS, shape->packed, 0};
    const wave_region square = {.rows = (int32_t)side, .columns = (int32_t)side};
    return wave_job_bytes(&base, &square, WAVE_STORE);
}

tiling plan_tiling(const wave_shape *shape, const wave_region *area, size_t room)
{
    int64_t side = TILE_SIDE;
    while (side > SMALLEST_TILE_SIDE && stored_square_bytes(shape, side) > room / 2)
        side /= 2;
    const size_t beside =
        MAX(wave_job_bytes(shape, area, WAVE_FILL), stored_square_bytes(shape, SMALLEST_TILE_SIDE));
    const size_t spare = room - MIN(room, beside);
    const size_t most = MIN(spare / 4 * 3, MOST_CHECKPOINT_BYTES);
    for (;; side *= 2) {
        const tiling tiles = tiles_of_side(shape, area, side);
        if (tiling_bytes(&tiles) <= most)
            return tiles;
    }
}

/* Where the jobs' strips would take only a few turns of the warps, the last turn would leave many
 * idle, so all strips go through one short panel before any starts the next. */
static bool goes_by_panel(const wave_shape *shape, const wave_job *jobs, size_t count)
{
    size_t strips = 0, most = 0;
    int32_t widest = 0;
    for (const wave_job *work = jobs; work < jobs + count; work++) {
        if (is_banded(&work->area))
            return false;
        strips += strips_in(shape, &work->area);
        most = MAX(most, strips_in(shape, &work->area));
        widest = MAX(widest, work->area.columns);
    }
    /* By panel, each job takes as many task numbers as the largest, so some numbers are empty. The
     * tallest job's strips must also all start within two panels. */
    const double numbers = (double)most * (double)count * widest / EVEN_PANEL;
    const double tasks = (double)strips * widest / EVEN_PANEL;
    const size_t warps = (size_t)shape->warps;
    return strips > warps && strips < MOST_UNEVEN_TURNS * warps && widest >= 2 * EVEN_PANEL &&
           most * LAG < 2 * (size_t)EVEN_PANEL && numbers < fmin(16 * tasks, MOST_TASKS / 64.0);
}

static schedule plan_schedule(const wave_launch *planned, bool by_panel, const wave_job *work)
{
    const wave_shape *shape = &planned->shape;
    const int32_t columns = work->area.columns;
    const int32_t strips = work->area.rows / strip_height(shape);
    const bool alone = planned->count == 1;
    const bool crowded = strips > shape->warps / (alone ? 1 : 2);
    const bool banded = is_banded(&work->area);
    int32_t longest = by_panel ? EVEN_PANEL : crowded ? SEGMENT : 4 * SEGMENT;
    /* A strip computes on to the end of its last live segment. */
    while (banded && longest > MAX(work->area.band / 8, SHORTEST_BANDED_SEGMENT))
        longest /= 2;
    int32_t segment = columns;
    if (work->tiles.saved_columns > 0)
        segment = MIN(work->tiles.columns, longest); /* both are powers of two */
    else if (planned->kind != WAVE_STORE)
        segment = ROUND_UP(DIVIDE_UP(columns, MAX(columns / longest, 1)), CHUNK);
    const int32_t segments = (columns - 1) / segment + 1;

    const int32_t panel = by_panel  ? EVEN_PANEL
                          : crowded ? segment
                          : alone   ? LONE_PANEL
                                    : SHARED_PANEL;
    int32_t per_panel = banded ? segments : MIN(MAX(panel / segment, 1), segments);
    while ((int64_t)strips * DIVIDE_UP(segments, per_panel) > MOST_TASKS)
        per_panel *= 2;
    return (schedule){strips, DIVIDE_UP(segments, per_panel),
                      (int32_t)MAX((int64_t)per_panel * segment / LAG, 1), segment, per_panel};
}

/* If the jobs go one after another, the warps crowd onto one and wait for each other, worst of all
 * on a tall and narrow one. Interleaved, a small job beside a large one costs an empty task for
 * each that it lacks. */
void plan_tasks(wave_launch *planned)
{
    const double empty_task_steps = 20;
    const wave_shape *shape = &planned->shape;
    const size_t count = planned->count;
    const bool by_panel =
        planned->kind == WAVE_FILL && count > 1 && goes_by_panel(shape, planned->jobs, count);
    wave_arguments *to = &planned->arguments;
    uint32_t tallest = 0, panels = 0, most = 0;
    double waits = 0;
    for (wave_job *work = planned->jobs; work < planned->jobs + count; work++) {
        const schedule order = work->order = plan_schedule(planned, by_panel, work);
        work->tile_strips = work->tiles.rows / strip_height(shape);
        work->tile_segments = DIVIDE_UP(work->tiles.columns, order.segment);
        work->first_task = to->tasks;
        to->tasks += tasks_in(&order);
        tallest = MAX(tallest, (uint32_t)order.strips);
        panels = MAX(panels, (uint32_t)order.panels);
        most = MAX(most, tasks_in(&order));
        waits += LAG * (double)order.strips * MIN(order.strips - 1, shape->warps) / 2;
    }
    const double all = (double)(by_panel ? tallest * panels : most) * (double)count;
    to->panel_tasks = by_panel ? tallest : 0;
    to->interleaved = by_panel || (count > 1 && all <= MOST_TASKS &&
                                   (all - to->tasks) * empty_task_steps <= waits);
    to->tasks = to->interleaved ? (uint32_t)all : to->tasks;
}
