// Block pruning, as in CUDAlign, but in every mode and from a score known beforehand: a strip skips
// the columns of a segment that only dead cells lead into (highest_dead in gpu/kernels.h).
//
//                segment 0   segment 1   segment 2
//   strip s    | . . # # # | # # # # # | . . . . . |     # computed     . skipped
//   strip s+1  | . . . . # | # # # # # | # # # # # |
//
// A strip starts at the first live chunk of the row above, or at once if the column to its left has
// a live cell, and then computes to the segment's end. Skipped cells are never written. One word
// for each segment tells the strip below where the written ones begin, and one for each strip tells
// its next panel whether the column was written, so a dead segment costs one load and one store.
//
// In local mode the bound rises with the best score seen. The same words carry it along, since a
// strip must use a bound no lower than those by which its inputs were pruned.
#ifndef CUDA_PRUNE_CUH
#define CUDA_PRUNE_CUH

#include "handover.cuh"

class Pruner
{
    // A state is | tag | number, below STATE_RANGE | the bound's score, 32 bits |.
    static constexpr word STATE_RANGE = (1ULL << 32) / FEWEST_TAGS;

    Handover &link;
    wave_outcome &outcome;
    unsigned long long skipped = 0; // columns

    __device__ int take_state(boundary_word *entry, int tag)
    {
        const boundary_word seen = __shfl_sync(
            ALL_LANES, Handover::await(entry, load_relaxed(entry), tag, STATE_RANGE), 0);
        link.bound.least = max(link.bound.least, static_cast<int>(seen));
        return static_cast<int>(seen >> 32 & (STATE_RANGE - 1));
    }

    __device__ void give_state(boundary_word *entry, int tag, int number) const
    {
        const word upper = tag * STATE_RANGE + number;
        if (lane_index() == 0)
            store_relaxed(entry, static_cast<boundary_word>(upper) << 32 |
                                     static_cast<word>(link.bound.least));
    }

    __device__ bool is_live(int h, int row, int column) const
    {
        return h > highest_dead(&link.bound, link.scheme.highest, link.top() + row,
                                link.job.area.left + column);
    }

    __device__ bool beside_is_live() const
    {
        bool live = is_live(link.corner(), 0, link.first);
        for (int row = lane_index(); row < link.height && !__any_sync(ALL_LANES, live); row += WARP)
            live = is_live(link.beside(row).h, row + 1, link.first);
        return __any_sync(ALL_LANES, live);
    }

    __device__ int first_live_above(int end) const
    {
        int first = link.above_first;
        for (; first < end; first += CHUNK) {
            const int column = min(first + lane_index(), end - 1);
            if (__any_sync(ALL_LANES,
                           is_live(link.above(column, link.prefetch(column)).h, 0, column + 1)))
                break;
        }
        return min(first, end);
    }

    // Outside local mode the end cell is looked for in the whole of the last row and column.
    __device__ void mark_ends_dead(int begin, int end) const
    {
        const BoundaryCell dead = {DEAD_SCORE, DEAD_SCORE - link.scheme.extend};
        if (link.strip + 1 == link.job.order.strips)
            for (int column = begin + lane_index(); column < link.first; column += WARP)
                link.pass_down(column, dead, nullptr);
        if (link.first == end && end == link.job.area.columns)
            for (int row = lane_index(); row < link.height; row += WARP)
                link.pass_on(row, dead, link.segment + 1, nullptr);
    }

public:
    __device__ Pruner(Handover &link, wave_outcome &outcome) : link(link), outcome(outcome) {}

    __device__ void begin_task()
    {
        if (link.segment > 0)
            link.beside_written =
                take_state(link.job.column_states + link.strip, link.panel_of(link.segment)) != 0;
    }

    // Moves link.first past the columns before `end` that need not be computed.
    __device__ void skip(int end)
    {
        const int begin = link.first;
        boundary_word *state = link.job.row_states + link.segment;
        link.above_first = begin + (link.strip > 0 ? take_state(state, link.strip) : 0);
        if (link.scheme.local && (link.beside_written || link.above_first < end)) {
            const int best = lane_index() == 0 ? atomicMax(&outcome.best_so_far, 0) : 0;
            link.bound.least = max(link.bound.least, __shfl_sync(ALL_LANES, best, 0));
        }
        if (!link.beside_written || !beside_is_live()) {
            link.first = first_live_above(end);
            link.beside_written = link.beside_written && link.first == begin;
        }
        give_state(state, link.strip + 1, link.first - begin);
        skipped += link.first - begin;
        if (!link.scheme.local)
            mark_ends_dead(begin, end);
    }

    __device__ void end_task() const
    {
        give_state(link.job.column_states + link.strip, link.panel_of(link.segment),
                   link.beside_written ? 1 : 0);
        const int letters = link.height - (link.strip == 0 ? link.job.padded_rows : 0);
        if (lane_index() == 0 && skipped > 0)
            atomicAdd(&outcome.pruned_cells, skipped * letters);
    }
};

#endif
