// What a fill leaves for the traceback: H of every cell, or in packed form only its low byte.
// Neighbouring cells differ by less than 128, so that is enough to rebuild every move, and it costs
// the fill a quarter of an instruction a cell where direction bits would cost four.
//
//   [strip][step][unit][lane] -> 8 bytes: four rows of both halves, or two wide rows
#ifndef CUDA_CELLS_CUH
#define CUDA_CELLS_CUH

#include "lane.cuh"

template <class Math, int R>
struct Cells {
    using Stored = typename Math::Stored;
    static constexpr int UNIT_ROWS = sizeof(uint2) / (Math::HALVES * sizeof(Stored));
    static constexpr int STEP_UNITS = R / UNIT_ROWS * WARP;

    uint2 *memory;
    int steps; // in a strip
    int depth; // a strip's lanes, counting each half where the halves are stacked; a power of two
    int first; // the top one's lane, plus WARP if it is a high half
    int skew = 0; // what the batch added for each row of a tile and each column of a chunk

    __device__ uint2 *step_of(int strip, int step) const
    {
        return memory + (static_cast<size_t>(strip) * steps + step) * STEP_UNITS;
    }

    // `own` is the step's memory plus the lane's index. These stores are first to leave the caches.
    static __device__ void store(uint2 *own, const word (&h)[R])
    {
#pragma unroll
        for (int r = 0; r < R; r += UNIT_ROWS) {
            uint2 *unit = own + r / UNIT_ROWS * WARP;
            if constexpr (Math::PACKED)
                __stcs(unit,
                       uint2{permute(h[r], h[r + 1], 0x6420), permute(h[r + 2], h[r + 3], 0x6420)});
            else
                __stcs(unit, uint2{h[r], h[r + 1]});
        }
    }

    // Rows and columns count from 0 inside the region.
    __device__ int at(unsigned row, int column) const
    {
        const int r = static_cast<int>(row % R);
        const int lanes_above = static_cast<int>(row / R);
        const int level = lanes_above & (depth - 1);
        const int slot = first + level;
        const uint2 *unit = step_of(lanes_above >> (__ffs(depth) - 1), column + level) +
                            r / UNIT_ROWS * WARP + slot % WARP;
        return reinterpret_cast<const Stored *>(unit)[r % UNIT_ROWS * Math::HALVES + slot / WARP] -
               skew * (level * (R - 1) + r + ((column + level) & (CHUNK - 1)) + 2);
    }

    // a - b, for two cells that are neighbours.
    static __device__ int difference(int a, int b)
    {
        return static_cast<Stored>(static_cast<word>(a) - static_cast<word>(b));
    }
};

#endif
