// How the wavefront's strips pass their last row down and their last column on, without locks.
//
// A job has one row and one column of words, which are overwritten in place. Strip s waits for the
// row's entries to carry tag s, and writes them back with s + 1. A strip's panel p does the same
// with its part of the column, and with its corner; between its own segments it keeps tag p. Tags
// thus count tasks, and an entry is never a whole cycle behind, since that would take more
// unfinished tasks than there are warps. Where pruning leaves entries unwritten, the planner sees
// to it that tags do not wrap at all.
#ifndef CUDA_HANDOVER_CUH
#define CUDA_HANDOVER_CUH

#include "boundary.cuh"

// In a build for testing the hand-over, holds a warp back now and then.
__device__ inline void jitter()
{
#if defined(ANTIDIAG_JITTER) && defined(__CUDA_ARCH__)
    const unsigned noise = __shfl_sync(ALL_LANES, clock() * 2654435761U, 0);
    if (noise >> 28 == 0)
        __nanosleep(noise >> 8 & 0x3fff);
#endif
}

// One strip's view of one segment. Rows count from the strip's top, columns from the region's left.
struct Handover {
    const device_scheme &scheme;
    const wave_job &job;
    int strip, segment, height;

    // What pruning has made of this segment. Cells that were skipped are not written.
    score_bound bound = job.bound;
    int first = 0;              // the first column to compute
    int above_first = 0;        // the first that the strip above computed
    bool beside_written = true; // the column before `first`, and its corner

    __device__ Boundary outside() const { return {scheme, job.area, job.padded_rows, 0}; }
    __device__ int top() const { return job.area.top + strip * height; }
    __device__ int panel_of(int any_segment) const
    {
        return any_segment / job.order.segments_per_panel;
    }

    // The whole warp waits together: lanes that left the loop one by one would not always join up
    // again, and every later shuffle would take its slow path.
    static __device__ boundary_word await(boundary_word *entry, boundary_word seen, int tag,
                                          word range, bool wanted = true)
    {
        while (__any_sync(ALL_LANES, wanted && !has_tag(seen, tag, range)))
            seen = wanted ? load_relaxed(entry) : 0;
        return seen;
    }

    __device__ BoundaryCell await_column(boundary_word *entry) const
    {
        return unpack(await(entry, load_relaxed(entry), panel_of(segment), scheme.gap_range),
                      scheme);
    }

    // Starts to read the row. What it gives may be stale, so pass it to above().
    __device__ boundary_word prefetch(int column) const
    {
        return strip > 0 ? load_relaxed(job.row + column)
                         : pack(outside().above(job.area.left + column + 1), 0, scheme);
    }

    __device__ BoundaryCell above(int column, boundary_word prefetched, bool wanted = true) const
    {
        const bool written = wanted && column >= above_first;
        const boundary_word seen =
            await(job.row + column, prefetched, strip, scheme.gap_range, written);
        return raise_if_dead(written ? unpack(seen, scheme) : BoundaryCell{DEAD_SCORE, DEAD_SCORE},
                             scheme, bound, top(), job.area.left + column + 1);
    }

    __device__ BoundaryCell beside(int row) const
    {
        const BoundaryCell cell = !beside_written ? BoundaryCell{DEAD_SCORE, DEAD_SCORE}
                                  : segment == 0  ? outside().beside(top() + row + 1)
                                                  : await_column(job.column + strip * height + row);
        return raise_if_dead(cell, scheme, bound, top() + row + 1, job.area.left + first);
    }

    __device__ int corner() const
    {
        const int h = !beside_written ? DEAD_SCORE
                      : segment > 0   ? await_column(job.corners + strip).h
                      : strip == 0    ? outside().corner()
                                      : outside().beside(top()).h;
        return raise_if_dead({h, h}, scheme, bound, top(), job.area.left + first).h;
    }

    // The checkpoint that this strip's last row, or this segment's last column, goes into, if any.
    __device__ boundary_word *saved_row() const
    {
        const bool saved =
            job.saved_rows && (strip + 1) % job.tile_strips == 0 && strip + 1 < job.order.strips;
        return saved ? job.saved_rows +
                           static_cast<size_t>(strip / job.tile_strips) * job.tiles.row_pitch
                     : nullptr;
    }

    __device__ boundary_word *saved_column() const
    {
        const bool saved = job.saved_columns && (segment + 1) % job.tile_segments == 0 &&
                           job.area.columns - segment * job.order.segment > job.order.segment;
        return saved ? job.saved_columns +
                           static_cast<size_t>(segment / job.tile_segments) * job.tiles.column_pitch
                     : nullptr;
    }

    __device__ void pass_down(int column, BoundaryCell cell, boundary_word *saved) const
    {
        const boundary_word packed = pack(cell, strip + 1, scheme);
        store_relaxed(job.row + column, packed);
        if (saved)
            in_global(saved)[column] = packed;
    }

    __device__ void pass_on(int row, BoundaryCell cell, int to_segment, boundary_word *saved) const
    {
        const boundary_word packed = pack(cell, panel_of(to_segment), scheme);
        store_relaxed(job.column + strip * height + row, packed);
        if (saved)
            in_global(saved)[strip * height + row] = packed;
    }

    __device__ void pass_corner(int h, int to_segment) const
    {
        store_relaxed(job.corners + strip,
                      pack({h, h - scheme.extend}, panel_of(to_segment), scheme));
    }
};

#endif
