// Block pruning, as in CUDAlign: a strip skips the columns that no optimal local path crosses.
//
// A path that enters a segment with score H ends with at most H + highest * min(rows, columns
// left). While that is strictly below a score already seen, the strip only lets gaps cross. Zeros
// would be as correct, but gaps keep neighbouring cells close, which the 16-bit halves and the
// stored bytes rely on.
#ifndef CUDA_PRUNE_CUH
#define CUDA_PRUNE_CUH

#include "handover.cuh"

// A cell that one gap reaches along its boundary's direction and another across it.
__device__ inline BoundaryCell reached_by_gaps(const device_scheme &scheme, BoundaryCell along,
                                               int64_t along_cells, BoundaryCell across,
                                               int64_t across_cells)
{
    const int64_t zero = 0;
    const int64_t passing = along.gap - along_cells * scheme.extend;
    const int64_t h = max(zero, max(passing, across.gap - across_cells * scheme.extend));
    return {static_cast<int>(h), static_cast<int>(max(passing, h - scheme.open) - scheme.extend)};
}

// Passes over as many of the segment's columns as it may, and returns how many.
__device__ inline int prune(const Handover &link, int first, int width, wave_outcome &outcome)
{
    const device_scheme &scheme = link.scheme;
    const wave_region &area = link.job.area;
    const int lane = lane_index();
    const int64_t left = min(area.rows - link.strip * link.height, area.columns - first);
    const int known = __shfl_sync(ALL_LANES, lane == 0 ? atomicMax(&outcome.best_so_far, 0) : 0, 0);
    const int64_t needed = known - left * scheme.highest;
    if (needed <= 0 || link.segment == 0)
        return 0;

    int highest = link.corner();
    for (int row = lane; row < link.height; row += WARP)
        highest = max(highest, link.beside(row).h);
    const BoundaryCell last_beside = link.beside(link.height - 1);
    if (__any_sync(ALL_LANES, highest >= needed))
        return 0;

    boundary_word *saved = link.saved_row();
    BoundaryCell last_above = {};
    int done = 0;
    for (; done + CHUNK <= width; done += CHUNK) {
        const int column = first + done + lane;
        const BoundaryCell above = link.above(column, link.prefetch(column));
        if (__any_sync(ALL_LANES, above.h >= needed))
            break;
        link.pass_down(column,
                       reached_by_gaps(scheme, above, link.height - 1, last_beside, done + lane),
                       saved);
        last_above = above;
    }
    if (done == 0)
        return 0;

    last_above = {__shfl_sync(ALL_LANES, last_above.h, WARP - 1),
                  __shfl_sync(ALL_LANES, last_above.gap, WARP - 1)};
    for (int row = lane; row < link.height; row += WARP)
        link.pass_on(row, reached_by_gaps(scheme, link.beside(row), done - 1, last_above, row),
                     link.segment, nullptr);
    if (lane == 0) {
        link.pass_corner(last_above.h, link.segment);
        const int letters = link.height - (link.strip == 0 ? link.job.padding : 0);
        atomicAdd(&outcome.pruned_cells, static_cast<unsigned long long>(done) * letters);
    }
    __syncwarp();
    return done;
}

#endif
