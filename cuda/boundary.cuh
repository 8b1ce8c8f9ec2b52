// A region's boundary: the row above it and the column to its left, which are checkpoints or the
// matrix's own border.
#ifndef CUDA_BOUNDARY_CUH
#define CUDA_BOUNDARY_CUH

#include "lane.cuh"

// An H, and the E or F of the next cell inward.
struct BoundaryCell {
    int h, gap;
};

// gap lies within `open` below h - extend, so H, that distance and a tag fit in a word that is
// read and written whole. A value thus carries its own ready flag and needs no fence.
//
//   | tag | h - extend - gap, below gap_range | h, 32 bits |
static_assert(SCHEME_MAX_VALUE < (1ULL << 32) / FEWEST_TAGS);

__device__ inline boundary_word pack(BoundaryCell cell, int tag, const device_scheme &scheme)
{
    const word upper = cell.h - scheme.extend - cell.gap + tag * scheme.gap_range;
    return static_cast<boundary_word>(upper) << 32 | static_cast<word>(cell.h);
}

__device__ inline BoundaryCell unpack(boundary_word packed, const device_scheme &scheme)
{
    const int h = static_cast<int>(packed);
    return {h, h - scheme.extend - static_cast<int>(packed >> 32 & (scheme.gap_range - 1))};
}

__device__ inline bool has_tag(boundary_word packed, int tag, word range)
{
    return static_cast<word>(packed >> 32) - tag * range < range;
}

// A dead cell may have any value that leaves it dead. Giving it the highest makes what a skipped
// cell hands on a formula, and keeps neighbouring cells close, which the 16-bit halves and the
// stored bytes rely on.
__device__ inline BoundaryCell raise_if_dead(BoundaryCell cell, const device_scheme &scheme,
                                             const score_bound &bound, int row, int column)
{
    if (bound.least == ANY_SCORE)
        return cell;
    const int dead = highest_dead(&bound, scheme.highest, row, column);
    return {max(cell.h, dead), max(cell.gap, dead - scheme.extend)};
}

// The border after so many letters; there are none in the padding.
__device__ inline BoundaryCell border(const device_scheme &scheme, unsigned free_start, int letters)
{
    const bool free = letters <= 0 || (scheme.free_ends & free_start) != 0;
    const int h = free ? 0 : -scheme.open - letters * scheme.extend;
    return {h, h - scheme.open - scheme.extend};
}

struct Boundary {
    const device_scheme &scheme;
    wave_region area;
    int padded_rows, padded_columns;
    score_bound bound = {ANY_SCORE, 0, 0, 0, 0};

    // The last row and column outside the region, or of the padding.
    __device__ int top() const { return max(area.top, padded_rows); }
    __device__ int left() const { return max(area.left, padded_columns); }

    __device__ BoundaryCell above(int column) const
    {
        return area.top > padded_rows
                   ? unpack(in_global(area.above)[column - area.left - 1], scheme)
                   : border(scheme, ADIAG_FREE_TARGET_START, column - padded_columns);
    }

    __device__ BoundaryCell beside(int row) const
    {
        return area.left > padded_columns
                   ? unpack(in_global(area.beside)[row - area.top - 1], scheme)
                   : border(scheme, ADIAG_FREE_QUERY_START, row - padded_rows);
    }

    __device__ int corner() const
    {
        if (area.top <= padded_rows)
            return border(scheme, ADIAG_FREE_TARGET_START, area.left - padded_columns).h;
        if (area.left <= padded_columns)
            return border(scheme, ADIAG_FREE_QUERY_START, area.top - padded_rows).h;
        return unpack(*area.corner, scheme).h;
    }
};

#endif
