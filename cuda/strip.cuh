// One warp fills one strip of the wavefront across one segment of columns.
//
//     the strip above -> in[]
//       lane  0, low half   . . . . . . . . . #
//       ...                 . . . . . . . #
//       lane 31, low half   . . . . . #
//       lane  0, high half  . . . . #
//       ...                 . . #
//       lane 31, high half  #
//                     out[] -> the strip below
//
// A level is one half of one lane. It holds R rows and is one column behind the level above it. The
// high halves carry on below the low ones, so a shuffle that rotates the warp moves every level's H
// and F down by one.
//
// Packed scores are relative to a 32-bit base, which follows the strip's middle level from chunk to
// chunk. The planner chooses R so that no cell of a chunk is PACKED_ZERO away from that one. In
// local mode the base never goes below 0, where the halves' floor is the true one.
#ifndef CUDA_STRIP_CUH
#define CUDA_STRIP_CUH

#include "cells.cuh"
#include "dump.cuh"
#include "handover.cuh"
#include "profile.cuh"

// Orders a strip's best cells by score, then by the earlier column.
__device__ inline unsigned long long rank_cell(int score, int column)
{
    return static_cast<unsigned long long>(score) << 32 | ~static_cast<word>(column);
}

template <class Math, int R>
__device__ inline Cells<Math, R> cells_of(const wave_job &job)
{
    constexpr int DEPTH = Math::HALVES * WARP;
    return {in_global(static_cast<uint2 *>(job.cells)), job.area.columns + DEPTH - 1, DEPTH, 0};
}

template <class Math, int R, wave_kind KIND>
class Strip
{
    static constexpr int HALVES = Math::HALVES;
    static constexpr int DEPTH = HALVES * WARP;
    // Few rows are chosen when strips are too few to hide each other's latency.
    static constexpr bool LOW_LATENCY = R <= 8;
    static constexpr int UNROLL = R <= 4 ? 16 : R <= 8 ? 8 : 4;
    static constexpr int END_UNROLL = LOW_LATENCY && KIND != WAVE_DUMP ? 4 : 1;
    // A multiple of this leaves the stored low byte of H alone.
    static constexpr int BASE_GRAIN = 256;

    struct StripStage {
        uint2 in[CHUNK], out[CHUNK];
        word peaks[CHUNK][WARP]; // after each step, so that no step has to ask whether it rose
        uint16_t letters[DEPTH + CHUNK + 1]; // as profile offsets; this chunk's start at DEPTH
    };
    static_assert(sizeof(StripStage) <= WAVE_STAGE_BYTES);
    static_assert(DEPTH * R <= WAVE_MOST_PADDING);

    const device_scheme &scheme;
    const Handover &link;
    const int first, width; // columns, from the region's left
    const int id = lane_index();
    // A selector for permute(). Lane 0 takes its low half from the strip above and its high half
    // from lane 31's low one.
    const word inlet = id != 0 ? 0x3210 : Math::PACKED ? 0x1054 : 0x7654;
    const Gaps<Math> gaps;
    const Profile<Math, R> profile;
    StripStage &stage;
    Dump<Math, R> dump;
    Lane<Math, R> lane;
    typename Profile<Math, R>::Scores scores; // of the next step
    uint2 *stored = nullptr;
    int base = 0;
    unsigned long long best = 0; // the rank of the lane's best cell
    int leading = 0;             // the warp's best score

    __device__ int level(int half) const { return half * WARP + id; }

    __device__ int steps_in(int chunk) const
    {
        return min(static_cast<int>(CHUNK), width + DEPTH - 1 - chunk);
    }

    __device__ void move_base_near(int middle)
    {
        const int wanted = (middle - PACKED_ZERO) & -BASE_GRAIN;
        const int next = scheme.local ? max(wanted, 0) : wanted;
        if (!Math::PACKED || next == base)
            return;
        const word shift = splat<Math>(base - next);
        base = next;
        lane.shift(shift);
    }

    // Until the base is set, the halves hold their scores modulo 2^16.
    __device__ void take_column()
    {
        const int corner = link.corner();
        int middle = 0;
#pragma unroll
        for (int r = 0; r < R; r++) {
            const BoundaryCell low = link.beside(level(0) * R + r);
            const BoundaryCell high = Math::PACKED ? link.beside(level(1) * R + r) : low;
            lane.h[r] = Math::join(low.h, high.h);
            lane.e[r] = Math::join(low.gap, high.gap);
            middle = r == 0 ? high.h : middle;
        }
        lane.diagonal = from_above(lane.h[R - 1], corner);
        lane.f = 0;
        move_base_near(__shfl_sync(ALL_LANES, middle, 0));
    }

    __device__ void give_column() const
    {
        boundary_word *saved = link.saved_column();
#pragma unroll
        for (int k = 0; k < HALVES * R; k++) {
            const int half = k / R;
            const BoundaryCell cell = {base + Math::half(lane.h[k % R], half),
                                       base + Math::half(lane.e[k % R], half)};
            link.pass_on(level(half) * R + k % R, cell, link.segment + 1, saved);
        }
        if (id == 0)
            link.pass_corner(base + Math::half(lane.diagonal, 0), link.segment + 1);
    }

    __device__ word from_above(word own, word arriving) const
    {
        return permute(__shfl_sync(ALL_LANES, own, id - 1), arriving, inlet);
    }

    __device__ void fetch_scores(int step)
    {
        const uint16_t *letter = stage.letters + DEPTH - id + step;
        scores = profile.load(letter[0], letter[-(HALVES - 1) * WARP] + profile.offset_of(0, 1));
    }

    // At the segment's ends some levels are outside it, and those must keep their column.
    template <bool AT_END>
    __device__ void step(int chunk, int k, const Gaps<Math> &costs)
    {
        const auto now = scores;
        fetch_scores(k + 1);
        const uint2 arriving = stage.in[k];
        const word up = from_above(lane.h[R - 1], arriving.x);
        lane.f = from_above(lane.f, arriving.y);
        const Lane<Math, R> before = lane;
        if constexpr (LOW_LATENCY)
            lane.advance_low_latency(up, now, costs);
        else
            lane.advance(up, now, costs);
        const word mask = AT_END ? confine(chunk + k, before, now) : ~0U;
        if constexpr (KIND == WAVE_FILL)
            stage.peaks[k][id] = lane.peak = choose(mask, lane.highest(), lane.peak);
        if constexpr (KIND == WAVE_STORE)
            Cells<Math, R>::store(stored + k * Cells<Math, R>::STEP_UNITS, lane.h);
        if (id == WARP - 1)
            stage.out[k] = {lane.h[R - 1], lane.f};
    }

    // Undoes the step in the halves that are outside the segment, and gives a mask of the others.
    template <class Scores>
    __device__ word confine(int step, const Lane<Math, R> &before, const Scores &now)
    {
        bool inside[2] = {};
#pragma unroll
        for (int half = 0; half < HALVES; half++)
            inside[half] = static_cast<word>(step - level(half)) < static_cast<word>(width);
        const word mask = Math::join(inside[0] ? -1 : 0, inside[1] ? -1 : 0);
        lane.keep_only(mask, before);
        if constexpr (KIND == WAVE_DUMP) {
#pragma unroll
            for (int half = 0; half < HALVES; half++) {
                const int done = step - level(half) + 1;
                if (inside[half])
                    dump.record(before, lane, now, half, first + done, done == width, base);
            }
        }
        return mask;
    }

    __device__ void run_chunk(int chunk)
    {
        fetch_scores(0);
        lane.peak = 0;
        if constexpr (KIND == WAVE_STORE)
            stored = cells_of<Math, R>(link.job).step_of(link.strip, chunk) + id;
        const bool shown = KIND == WAVE_DUMP && dump.reaches(first + chunk + CHUNK);
        if (chunk >= DEPTH && chunk + CHUNK <= width && !shown) {
            gaps.template specialise<!LOW_LATENCY>([&](const Gaps<Math> &costs) {
#pragma unroll UNROLL
                for (int k = 0; k < CHUNK; k++)
                    step<false>(chunk, k, costs);
            });
        } else {
            const int steps = steps_in(chunk);
#pragma unroll END_UNROLL
            for (int k = 0; k < steps; k++)
                step<true>(chunk, k, gaps);
        }
    }

    // The first step of the chunk at which this half's peak had its final value.
    __device__ int step_of_peak(int chunk, int half) const
    {
        int step = 0;
        for (int last = steps_in(chunk) - 1; step < last;) {
            const int middle = (step + last) / 2;
            const bool reached =
                Math::half(stage.peaks[middle][id], half) == Math::half(lane.peak, half);
            last = reached ? middle : last;
            step = reached ? step : middle + 1;
        }
        return step;
    }

    __device__ void keep_best(int chunk)
    {
        const int highest = max(Math::half(lane.peak, 0), Math::half(lane.peak, HALVES - 1));
        if (link.job.goal == WAVE_FIND_SCORE)
            best = max(best, highest > 0 ? rank_cell(base + highest, 0) : 0);
        if (link.job.goal != WAVE_FIND_END ||
            !__any_sync(ALL_LANES, highest > 0 && base + highest >= leading))
            return;
#pragma unroll
        for (int half = 0; half < HALVES; half++) {
            const int peak = Math::half(lane.peak, half);
            const int column = first + chunk + step_of_peak(chunk, half) - level(half) + 1;
            best = max(best, peak > 0 ? rank_cell(base + peak, column) : 0);
        }
        leading = group_max(static_cast<int>(best >> 32), WARP);
    }

    __device__ void give_row(int chunk, boundary_word *saved) const
    {
        const int column = chunk + id - (DEPTH - 1);
        if (column < 0 || column >= width)
            return;
        const uint2 leaving = stage.out[id];
        link.pass_down(
            first + column,
            {base + Math::half(leaving.x, HALVES - 1), base + Math::half(leaving.y, HALVES - 1)},
            saved);
    }

    __device__ void sweep()
    {
        const uint8_t *target = link.job.target + link.job.area.left + first;
        boundary_word *saved = link.saved_row();
        int letters[HALVES + 1] = {}; // this lane's in the last chunks, oldest first
        boundary_word prefetched = id < width ? link.prefetch(first + id) : 0;
        int next_letter = id < width ? target[id] : 0;
        if (id == 0)
            stage.letters[DEPTH + CHUNK] = 0; // fetched ahead, and never used
        for (int chunk = 0; chunk < width + DEPTH - 1; chunk += CHUNK) {
            jitter();
            const BoundaryCell above =
                link.above(first + chunk + id, prefetched, chunk + id < width);
            stage.in[id] = {static_cast<word>(above.h) - base, static_cast<word>(above.gap) - base};
#pragma unroll
            for (int k = 0; k <= HALVES; k++) {
                letters[k] = k < HALVES ? letters[k + 1] : profile.offset_of(next_letter);
                stage.letters[k * CHUNK + id] = static_cast<uint16_t>(letters[k]);
            }
            if (chunk + CHUNK + id < width) {
                prefetched = link.prefetch(first + chunk + CHUNK + id);
                next_letter = target[chunk + CHUNK + id];
            }
            __syncwarp();
            run_chunk(chunk);
            __syncwarp();
            give_row(chunk, saved);
            if (KIND == WAVE_FILL && scheme.local)
                keep_best(chunk);
            move_base_near(base + Math::half(__shfl_sync(ALL_LANES, lane.h[0], 0), HALVES - 1));
        }
    }

public:
    static constexpr int HEIGHT = DEPTH * R;

    __device__ Strip(const wave_arguments &arguments, const Handover &link, int width)
        : scheme(arguments.scheme), link(link), first(link.first), width(width), gaps(scheme),
          profile(shared_memory() + WAVE_STAGE_BYTES),
          stage(*reinterpret_cast<StripStage *>(shared_memory())),
          dump(arguments.part, scheme, link.top() - link.job.padded_rows)
    {
    }

    static __device__ void build_profile(const Handover &link)
    {
        const Profile<Math, R> profile(shared_memory() + WAVE_STAGE_BYTES);
#pragma unroll 1
        for (int half = 0; half < HALVES; half++)
            profile.build(half, link.scheme.table, link.scheme.padding, link.job.query,
                          link.top() - link.job.padded_rows + (half * WARP + lane_index()) * R);
    }

    // Gives the rank of the best cell, in local mode.
    __device__ unsigned long long run()
    {
        take_column();
        sweep();
        give_column();
        return group_max(best, WARP);
    }
};

#endif
