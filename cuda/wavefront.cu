// The anti-diagonal wavefront (Wozniak; on GPUs, CUDAlign): many warps share one matrix. It takes
// one cooperative launch, not one for each anti-diagonal of blocks, as warps wait for each other.
//
//              panel 0         panel 1
//   strip 0  . . . . . . . | . . . . #       A warp draws a task, which is one strip across one
//         1  . . . . . . . | . . #           panel, and fills it as a wavefront of its own
//         2  . . . . . . . | #               (strip.cuh), a little behind the strip above
//         3  . . . . . #   |                 (handover.cuh). Tasks come in an order in which each
//         4  . . . #       |                 waits only for earlier ones (gpu/schedule.h).
//
// The launch has three phases between grid barriers: clear the hand-over, fill, and conclude each
// job by finding its end cell or tracing back through it. A block is one warp.
#include "gpu/schedule.h"
#include "prune.cuh"
#include "strip.cuh"
#include "traceback.cuh"

namespace
{

__device__ wave_job load_job(const wave_arguments &arguments, uint32_t index)
{
    wave_job job = arguments.jobs[index];
    job.query = in_global(job.query);
    job.target = in_global(job.target);
    return job;
}

__device__ uint32_t job_of_task(const wave_arguments &arguments, uint32_t task)
{
    if (arguments.interleaved)
        return task % arguments.job_count;
    uint32_t index = 0;
    for (uint32_t beyond = arguments.job_count; beyond - index > 1;) {
        const uint32_t middle = (index + beyond) / 2;
        (arguments.jobs[middle].first_task <= task ? index : beyond) = middle;
    }
    return index;
}

template <class Math, int R, wave_kind KIND>
__device__ void fill(const wave_arguments &arguments, uint32_t task)
{
    using Work = Strip<Math, R, KIND>;
    const uint32_t index = job_of_task(arguments, task);
    const wave_job job = load_job(arguments, index);
    wave_outcome &outcome = arguments.outcomes[index];
    const uint32_t own = arguments.interleaved ? task / arguments.job_count : task - job.first_task;
    const uint32_t each = arguments.panel_tasks;
    if (each == 0 && own >= tasks_in(&job.order))
        return;
    const task_place place =
        each == 0 ? place_of_task(&job.order, own)
                  : task_place{static_cast<int>(own % each), static_cast<int>(own / each)};
    if (place.strip >= job.order.strips || place.panel >= job.order.panels)
        return;
    const int segments = (job.area.columns - 1) / job.order.segment + 1;
    Handover link = {arguments.scheme, job, place.strip, place.panel * job.order.segments_per_panel,
                     Work::HEIGHT};
    Work::build_profile(link);
    Pruner pruner(link, outcome);
    const bool prunes = KIND == WAVE_FILL && arguments.prune && job.bound.least != ANY_SCORE;
    if (prunes)
        pruner.begin_task();
    for (const int beyond = min(segments, link.segment + job.order.segments_per_panel);
         link.segment < beyond; link.segment++) {
        link.first = link.segment * job.order.segment;
        const int end = link.first + min(job.order.segment, job.area.columns - link.first);
        if (prunes)
            pruner.skip(end);
        if (link.first < end) {
            const unsigned long long best = Work(arguments, link, end - link.first).run();
            if (KIND == WAVE_FILL && arguments.scheme.local && lane_index() == 0) {
                atomicMax(job.strip_best + place.strip, best);
                atomicMax(&outcome.best_so_far, static_cast<int>(best >> 32));
            }
        }
        link.beside_written = link.first < end;
        __syncwarp();
    }
    if (prunes)
        pruner.end_task();
}

struct Best {
    long long value;
    int index;
};

// The highest of value(first) to value(last), and the first place that has it.
template <class Value>
__device__ Best first_best(int first, int last, Value value)
{
    Best best = {INT64_MIN, INT32_MAX};
#pragma unroll 4
    for (int index = first + lane_index(); index <= last; index += WARP) {
        const long long candidate = value(index);
        if (candidate > best.value)
            best = {candidate, index};
    }
    const long long highest = group_max(best.value, WARP);
    return {highest, -group_max(best.value == highest ? -best.index : -INT32_MAX, WARP)};
}

// These two read the boundaries that the fill left in the hand-over, from the given letter on.

__device__ path_cursor best_in_last_column(const Boundary &outside, const wave_job &job,
                                           int first_row)
{
    const int column = job.area.left + job.area.columns;
    const Best best = first_best(first_row, job.area.top + job.area.rows, [&](int row) {
        return row == 0 ? outside.above(column).h
                        : static_cast<int>(job.column[row - job.area.top - 1]);
    });
    return {best.index, column, static_cast<int>(best.value), 0, CURSOR_IN_H};
}

__device__ path_cursor best_in_last_row(const Boundary &outside, const wave_job &job,
                                        int first_column)
{
    const Best best = first_best(first_column, job.area.columns, [&](int column) {
        return column == 0 ? outside.beside(job.area.rows).h
                           : static_cast<int>(job.row[column - 1]);
    });
    return {job.area.rows, best.index, static_cast<int>(best.value), 0, CURSOR_IN_H};
}

__device__ path_cursor find_end(const Boundary &outside, const wave_job &job, int height)
{
    if (outside.scheme.local) {
        const Best best = first_best(0, job.order.strips - 1, [&](int strip) {
            return static_cast<long long>(job.strip_best[strip]);
        });
        return {(best.index + 1) * height, ~static_cast<int>(best.value),
                static_cast<int>(best.value >> 32), 0, CURSOR_IN_H};
    }
    const bool query_free = (outside.scheme.free_ends & ADIAG_FREE_QUERY_END) != 0;
    const bool target_free = (outside.scheme.free_ends & ADIAG_FREE_TARGET_END) != 0;
    const path_cursor down =
        best_in_last_column(outside, job, query_free ? job.padded_rows : job.area.rows);
    const path_cursor along = best_in_last_row(outside, job, target_free ? 0 : job.area.columns);
    return along.h >= down.h && along.column < down.column ? along : down;
}

// The speculative job after `index` that the cursor is in, or 0 if there is none.
__device__ uint32_t speculative_under(const wave_arguments &arguments, uint32_t index,
                                      const path_cursor &at)
{
    while (at.state < CURSOR_DONE && ++index < arguments.job_count &&
           arguments.jobs[index].goal == WAVE_SPECULATIVE)
        if (region_holds(&arguments.jobs[index].area, &at))
            return index;
    return 0;
}

template <class Math, int R>
__device__ void trace_back(const wave_arguments &arguments, uint32_t index, path_cursor &at,
                           wave_outcome &outcome)
{
    RunList list = {in_global(arguments.jobs[index].scratch_runs), lane_index() == 0};
    do {
        const wave_job job = load_job(arguments, index);
        const Boundary outside = {arguments.scheme, job.area, job.padded_rows, 0, job.bound};
        const Cells<Math, R> cells = cells_of<Math, R>(job);
        Traceback<Math, R>(outside, cells, job.query, job.target, WARP, at, list).run();
        index = speculative_under(arguments, index, at);
    } while (index != 0);
    const unsigned long long first_run = list.publish(arguments.pool, WARP);
    if (lane_index() == 0) {
        outcome.first_run = first_run;
        outcome.run_count = list.count;
    }
}

template <class Math, int R, wave_kind KIND>
__device__ void conclude(const wave_arguments &arguments, uint32_t index)
{
    const wave_job job = load_job(arguments, index);
    const Boundary outside = {arguments.scheme, job.area, job.padded_rows, 0};
    path_cursor at = job.start;
    if (job.goal == WAVE_SPECULATIVE)
        return;
    if (job.goal == WAVE_FIND_END || job.goal == WAVE_FIND_SCORE)
        at = find_end(outside, job, Strip<Math, R, KIND>::HEIGHT);
    if (job.goal == WAVE_FIND_ROW)
        at = best_in_last_column(outside, job, job.area.top + 1);
    if constexpr (KIND == WAVE_STORE)
        trace_back<Math, R>(arguments, index, at, arguments.outcomes[index]);
    if (lane_index() == 0)
        arguments.outcomes[index].at = at;
}

template <class Math, int R, wave_kind KIND>
__global__ void __launch_bounds__(WARP, 12)
    wavefront(const __grid_constant__ wave_arguments arguments)
{
    for (size_t k = blockIdx.x * WARP + threadIdx.x; k < arguments.clear_count;
         k += gridDim.x * WARP)
        arguments.to_clear[k] = 0;
    cooperative_groups::this_grid().sync();
    for (uint32_t task; (task = draw_task(arguments.queue)) < arguments.tasks;)
        fill<Math, R, KIND>(arguments, task);
    cooperative_groups::this_grid().sync();
    // A cancelled fill leaves nothing to conclude from.
    if (*arguments.queue != arguments.tasks + gridDim.x)
        return;
    for (uint32_t index = blockIdx.x; index < arguments.job_count; index += gridDim.x)
        conclude<Math, R, KIND>(arguments, index);
}

template <wave_kind KIND>
const void *base_kernel(bool packed)
{
    return packed ? KERNEL(wavefront<Packed, WAVE_BASE_ROWS, KIND>)
                  : KERNEL(wavefront<Wide, WAVE_BASE_ROWS, KIND>);
}

} // namespace

const void *wave_kernel(wave_kind kind, int rows, bool packed)
{
#define PACKED_FILL(R)                              \
    if (kind == WAVE_FILL && packed && rows == (R)) \
        return KERNEL(wavefront<Packed, R, WAVE_FILL>);
    WAVE_ROWS(PACKED_FILL)
    return kind == WAVE_FILL    ? base_kernel<WAVE_FILL>(packed)
           : kind == WAVE_STORE ? base_kernel<WAVE_STORE>(packed)
                                : base_kernel<WAVE_DUMP>(packed);
}
