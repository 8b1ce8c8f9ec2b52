// Gotoh's recurrence, as every alignment kernel runs it: a lane (one thread of a warp) keeps R rows
// in registers, and at each step computes one column of them with DPX instructions.
//
//               diagonal   up, f      from the lane above, which is one column ahead
//                       \  |
//          h[0], e[0] -> h[0]         h is H in the last column done. e and f are the E and F that
//             ...         ...         the next cell will have, max(E, H - open) - extend, so each
//                          |          is ready before it is needed.
//                      h[R-1], f      to the lane below
#ifndef CUDA_LANE_CUH
#define CUDA_LANE_CUH

#include "gpu/kernels.h"

#include <kernel.cuh>

using word = uint32_t;
constexpr unsigned ALL_LANES = ~0U;
constexpr int BLOCK = 4; // rows that share their E and F in a coarse fill

__device__ inline int lane_index()
{
    return static_cast<int>(threadIdx.x % WARP);
}

// Two independent 16-bit scores in a word. The floor is always 0, as in local mode; in the other
// modes the wavefront keeps all scores above it by an offset.
struct Packed {
    static constexpr bool PACKED = true;
    static constexpr int HALVES = 2;
    using Stored = int8_t; // of a substitution score, and of H for the traceback

    static __device__ word join(int low, int high) { return permute(low, high, 0x5410); }
    static __device__ int half(word both, int which)
    {
        return which == 0 ? static_cast<int16_t>(both) : static_cast<int>(both) >> 16;
    }
    static __device__ word add(word a, word b) { return __vadd2(a, b); }
    static __device__ word larger(word a, word b) { return __vmaxs2(a, b); }
    static __device__ word largest(word a, word b, word c) { return __vimax3_s16x2(a, b, c); }
    static __device__ word add_max(word a, word b, word c) { return __viaddmax_s16x2(a, b, c); }
    static __device__ word floored(word a, word b, word c) { return __vimax3_s16x2_relu(a, b, c); }
    static __device__ word add_max_floored(word a, word b, word c, word /*floor*/)
    {
        return __viaddmax_s16x2_relu(a, b, c);
    }
};

// One 32-bit score in a word, for scorings too large for a byte.
struct Wide {
    static constexpr bool PACKED = false;
    static constexpr int HALVES = 1;
    using Stored = int32_t;

    static __device__ word join(int low, int /*high*/) { return low; }
    static __device__ int half(word whole, int /*which*/) { return static_cast<int>(whole); }
    static __device__ word add(word a, word b) { return a + b; }
    static __device__ word larger(int a, int b) { return max(a, b); }
    static __device__ word largest(int a, int b, int c) { return __vimax3_s32(a, b, c); }
    static __device__ word add_max(int a, int b, int c) { return __viaddmax_s32(a, b, c); }
    static __device__ word add_max_floored(int a, int b, int c, int floor)
    {
        return max(__viaddmax_s32(a, b, c), floor);
    }
};

template <class Math>
__device__ constexpr word splat(int value)
{
    return Math::PACKED ? (static_cast<word>(value) & 0xffff) * 0x10001 : value;
}

__device__ inline word choose(word mask, word where_set, word elsewhere)
{
    return (where_set & mask) | (elsewhere & ~mask);
}

// The penalties as numbers to add.
template <class Math>
struct Gaps {
    word extend, block_extend, open, open_extend, floor;

    __device__ explicit Gaps(const device_scheme &scheme)
        : extend(splat<Math>(-scheme.extend)), block_extend(splat<Math>(-BLOCK * scheme.extend)),
          open(splat<Math>(-scheme.open)), open_extend(splat<Math>(-scheme.open - scheme.extend)),
          floor(scheme.local ? 0 : INT32_MIN)
    {
    }

    // Calls run(gaps), in a copy of its own for each of the usual extensions. The cell loop is
    // bound by reads of the register file, and a constant spares two of every thirteen.
    template <bool WORTH_COPIES, class Run>
    __device__ void specialise(Run run) const
    {
        Gaps known = *this;
        if (WORTH_COPIES && extend == splat<Math>(-1)) {
            known.extend = splat<Math>(-1);
            known.block_extend = splat<Math>(-BLOCK);
            run(known);
        } else if (WORTH_COPIES && extend == splat<Math>(-2)) {
            known.extend = splat<Math>(-2);
            known.block_extend = splat<Math>(-2 * BLOCK);
            run(known);
        } else {
            run(known);
        }
    }
};

template <class Math, int R>
struct Lane {
    word h[R], e[R];
    word diagonal, f;
    word peak; // the highest H since it was last set

    // Five and a half instructions a row. The order of floored's arguments keeps the compiler from
    // moving the sum onto the pipe that the maxima already fill.
    template <class Scores>
    __device__ void advance(word up, const Scores &scores, const Gaps<Math> &gaps)
    {
        word corner = diagonal;
        diagonal = up;
#pragma unroll
        for (int r = 0; r < R; r++) {
            const word paired = Math::add(corner, scores[r]);
            corner = h[r];
            h[r] = Math::floored(e[r], f, paired);
            const word opened = Math::add(h[r], gaps.open_extend);
            e[r] = Math::add_max(e[r], gaps.extend, opened);
            f = Math::add_max(f, gaps.extend, opened);
        }
    }

    // The same values with one instruction, not three, between a row's F and the next one's, at the
    // price of one more in all. For a warp that has its scheduler to itself.
    template <class Scores>
    __device__ void advance_low_latency(word up, const Scores &scores, const Gaps<Math> &gaps)
    {
        word corner = diagonal;
        diagonal = up;
#pragma unroll
        for (int r = 0; r < R; r++) {
            const word without_f = Math::add_max_floored(corner, scores[r], e[r], gaps.floor);
            corner = h[r];
            h[r] = Math::larger(without_f, f);
            e[r] = Math::add_max(e[r], gaps.extend, Math::add(h[r], gaps.open_extend));
            f = Math::add_max(f, gaps.extend, Math::add(without_f, gaps.open_extend));
        }
    }

    // Four instructions a row, for scores that are skewed by `extend` for each row and each column,
    // so that extending a gap costs nothing. The scores include the 2 * extend of a diagonal move.
    template <class Scores>
    __device__ void advance_skewed(word up, const Scores &scores, word minus_open)
    {
        word corner = diagonal;
        diagonal = up;
#pragma unroll
        for (int r = 0; r < R; r++) {
            const word paired = Math::add(corner, scores[r]);
            corner = h[r];
            h[r] = Math::largest(e[r], f, paired);
            e[r] = Math::add_max(h[r], minus_open, e[r]);
            f = Math::add_max(h[r], minus_open, f);
        }
    }

    // The coarse fill of docs/algorithm.md, which raises `peak` to a bound on the local score. The
    // first few of `e` are those of the blocks. Under four instructions a row.
    template <class Scores>
    __device__ void advance_coarsely(word up, const Scores &scores, const Gaps<Math> &gaps)
    {
        word corner = diagonal, earlier = peak;
        diagonal = up;
#pragma unroll
        for (int block = 0; block < R / BLOCK; block++) {
            word paired[BLOCK];
#pragma unroll
            for (int k = 0; k < BLOCK; k++) {
                paired[k] = Math::add(corner, scores[block * BLOCK + k]);
                corner = h[block * BLOCK + k];
            }
            const word top =
                Math::largest(Math::largest(e[block], paired[0], paired[1]), paired[2], paired[3]);
            const word opened = Math::add(top, gaps.open_extend);
            const word gap = Math::floored(e[block], f, opened);
#pragma unroll
            for (int k = 0; k < BLOCK; k++)
                h[block * BLOCK + k] = Math::larger(paired[k], gap);
            e[block] = Math::add_max(e[block], gaps.extend, opened);
            f = Math::add_max(f, gaps.block_extend, opened);
            if (block % 2 != 0 || block + 1 == R / BLOCK)
                peak = Math::largest(peak, top, earlier);
            earlier = top;
        }
    }

    // Adds to every score.
    __device__ void shift(word by)
    {
        diagonal = Math::add(diagonal, by);
        f = Math::add(f, by);
#pragma unroll
        for (int r = 0; r < R; r++) {
            h[r] = Math::add(h[r], by);
            e[r] = Math::add(e[r], by);
        }
    }

    // Undoes a step in the halves that the mask leaves out.
    __device__ void keep_only(word mask, const Lane &before)
    {
        diagonal = choose(mask, diagonal, before.diagonal);
#pragma unroll
        for (int r = 0; r < R; r++) {
            h[r] = choose(mask, h[r], before.h[r]);
            e[r] = choose(mask, e[r], before.e[r]);
        }
    }

    __device__ word highest() const
    {
        word top = peak;
#pragma unroll
        for (int r = 0; r < R; r += 2)
            top = Math::largest(top, h[r], h[r + 1]);
        return top;
    }
};

// The largest value in each group of lanes.
template <class T>
__device__ inline T group_max(T value, int group)
{
    for (int distance = group / 2; distance > 0; distance /= 2)
        value = max(value, __shfl_xor_sync(ALL_LANES, value, distance));
    return value;
}

// The next number from a queue, for a whole warp.
__device__ inline uint32_t draw_task(uint32_t *queue)
{
    return __shfl_sync(ALL_LANES, lane_index() == 0 ? atomicAdd(queue, 1U) : 0, 0);
}

#endif
