// Writes the cells that a lane has just computed into a rectangle, for `antidiag matrix`.
#ifndef CUDA_DUMP_CUH
#define CUDA_DUMP_CUH

#include "core/recurrence.h"
#include "lane.cuh"

template <class Math, int R>
class Dump
{
    const rectangle &part;
    const device_scheme &scheme;
    const int top, depth_rows;   // the strip's, in letters
    int pooled[Math::HALVES][R]; // each row's maximum since it was last written

    // `before` holds what the step began with, so it has this column's E and its first F.
    __device__ int shown(const Lane<Math, R> &before, int f, int paired, int h, int half, int r,
                         int base) const
    {
        const int e = Math::half(before.e[r], half);
        switch (part.show) {
        case ADIAG_SHOW_E:
            return base + e;
        case ADIAG_SHOW_F:
            return base + f;
        case ADIAG_SHOW_TRACE:
            return scheme.local && base + h == 0 ? MOVE_STOP
                   : h == paired                 ? MOVE_DIAGONAL
                   : h == e                      ? MOVE_E
                                                 : MOVE_F;
        default:
            return base + h;
        }
    }

public:
    __device__ Dump(const rectangle &part, const device_scheme &scheme, int top)
        : part(part), scheme(scheme), top(top), depth_rows(Math::HALVES * WARP * R)
    {
#pragma unroll
        for (int k = 0; k < Math::HALVES * R; k++)
            pooled[k / R][k % R] = INT32_MIN;
    }

    // The rectangle ends where the region does.
    __device__ bool reaches(int last_column) const
    {
        return top + depth_rows >= part.first_row && last_column >= part.first_column;
    }

    template <class Scores>
    __device__ void record(const Lane<Math, R> &before, const Lane<Math, R> &after,
                           const Scores &scores, int half, int column, bool last, int base)
    {
        if (column < part.first_column)
            return;
        const int across = column - part.origin_column;
        const bool flush = last || (across + 1) % part.column_step == 0;
        int f = Math::half(before.f, half);
#pragma unroll
        for (int r = 0; r < R; r++) {
            const int row = top + (half * WARP + lane_index()) * R + r + 1;
            const int h = Math::half(after.h[r], half);
            const int paired = Math::half(r == 0 ? before.diagonal : before.h[r - 1], half) +
                               Math::half(scores[r], half);
            const int value = part.show == ADIAG_SHOW_DIAGONAL
                                  ? row - 1 + column
                                  : shown(before, f, paired, h, half, r, base);
            pooled[half][r] = max(pooled[half][r], value);
            f = max(f, h - scheme.open) - scheme.extend;
            if (flush && row >= part.first_row) {
                const size_t down = (row - part.origin_row) / part.row_step;
                atomicMax(part.values + down * part.stride + across / part.column_step,
                          pooled[half][r]);
                pooled[half][r] = INT32_MIN;
            }
        }
    }
};

#endif
