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
constexpr int TAG_SHIFT = 52;
static_assert(SCHEME_MAX_VALUE < 1 << (TAG_SHIFT - 32));
static_assert(BOUNDARY_TAGS == 1 << (64 - TAG_SHIFT));

__device__ inline boundary_word pack(BoundaryCell cell, int tag, const device_scheme &scheme)
{
    const word upper = static_cast<word>(cell.h - scheme.extend - cell.gap) |
                       static_cast<word>(tag) << (TAG_SHIFT - 32);
    return static_cast<boundary_word>(upper) << 32 | static_cast<word>(cell.h);
}

__device__ inline BoundaryCell unpack(boundary_word packed, const device_scheme &scheme)
{
    const int h = static_cast<int>(packed);
    const int below = static_cast<int>(packed >> 32 & ((1 << (TAG_SHIFT - 32)) - 1));
    return {h, h - scheme.extend - below};
}

__device__ inline bool has_tag(boundary_word packed, int tag)
{
    return static_cast<int>(packed >> TAG_SHIFT) == tag % BOUNDARY_TAGS;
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
