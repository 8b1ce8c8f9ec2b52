// Sobel edges. A thread owns a few adjacent columns and walks down SOBEL_ROWS rows, keeping the two
// rows above in registers:
//
//         . | a a a a | .      above        a warp's runs adjoin, so its loads and stores are whole
//         . | l l l l | .      level        lines; the pixels at either side (.) come from the
//         . | b b b b | .      below        lines that the neighbouring lanes load
//
// Threads share nothing. Loads past an edge are moved onto it, and what they give is not written.
#include <kernel.cuh>

#include "compute/kernels.h"

#include <type_traits>

namespace
{

constexpr int ROWS_IN_FLIGHT = 4;
static_assert(SOBEL_ROWS % ROWS_IN_FLIGHT == 0);

template <typename T, int N>
struct alignas(N * sizeof(T)) run {
    T values[N];
};

// Good to a few units in the last place, in one instruction.
__device__ float rough_root(float x)
{
#ifdef __CUDA_ARCH__
    float root;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(x));
    return root;
#else
    return sqrtf(x);
#endif
}

// Adding this rounds a float to an integer, which is then the low byte of its bits.
constexpr float ROUNDER = 0x1.8p23F;

// min(255, floor(sqrt(energy))) in the low byte, without the long division-like sequence of a
// double's root. The answer is the integer k nearest to a rough root, or k - 1: by Tuckerman's
// test, the rounded root reaches k exactly when energy > k * (the double before k).
__device__ uint32_t edge(double energy)
{
    const float rounded = fmaxf(fminf(rough_root(float(energy)), 255), 1) + ROUNDER;
    const double k = rounded - ROUNDER;
    const double before_k = __longlong_as_double(__double_as_longlong(k) - 1);
    return __float_as_uint(rounded) - (fma(k, before_k, -energy) >= 0);
}

// The same for an integer. sqrt(n + 0.5) is too far from any integer for a rough root to cross it.
__device__ uint32_t edge(int energy)
{
    return __float_as_uint(fminf(rough_root(float(energy) + 0.5F), 255.25F) - 0.5F + ROUNDER);
}

// N pixels of a row and the one at either side, as loaded and as made ready for arithmetic.
template <typename T, int N>
struct pixel_row {
    struct loaded {
        T left, right;
        run<T, N> middle;
    };
    double pixels[N + 2];

    __device__ explicit pixel_row(const loaded &from)
    {
        pixels[0] = double(from.left);
#pragma unroll
        for (int k = 0; k < N; k++)
            pixels[k + 1] = double(from.middle.values[k]);
        pixels[N + 1] = double(from.right);
    }

    __device__ double energy(const pixel_row &above, const pixel_row &below, int k) const
    {
        return sobel_energy(above.pixels + k, pixels + k, below.pixels + k);
    }
};

// The dot product of four pixels and four signed weights, the first of each in the low byte.
__device__ int weigh(uint32_t pixels, uint32_t weights, int sum)
{
#ifdef __CUDA_ARCH__
    asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(pixels), "r"(weights));
#else
    for (int shift = 0; shift < 32; shift += 8)
        sum += uint8_t(pixels >> shift) * int8_t(weights >> shift);
#endif
    return sum;
}

// Bytes need no rounding, so they stay integers. A word holds two pixels and their two neighbours.
template <>
struct pixel_row<uint8_t, WIDE_LOAD> {
    static constexpr int WORDS = WIDE_LOAD / 4;
    struct loaded {
        uint32_t left, right;
        run<uint32_t, WORDS> middle;
    };
    uint32_t windows[2 * WORDS];

    __device__ explicit pixel_row(const loaded &from)
    {
        const auto &words = from.middle;
#pragma unroll
        for (int k = 0; k < WORDS; k++) {
            const uint32_t word = words.values[k];
            windows[2 * k] = k > 0 ? permute(words.values[k - 1], word, 0x6543)
                                   : permute(from.left, word, 0x6540);
            windows[2 * k + 1] =
                permute(word, k + 1 < WORDS ? words.values[k + 1] : from.right, 0x4321);
        }
    }

    __device__ int weigh_at(int k, int left, int centre, int right, int sum) const
    {
        const uint32_t weights = uint8_t(left) | uint8_t(centre) << 8 | uint8_t(right) << 16;
        return weigh(windows[k / 2], weights << k % 2 * 8, sum);
    }

    __device__ int energy(const pixel_row &above, const pixel_row &below, int k) const
    {
        const int dx =
            weigh_at(k, -2, 0, 2, above.weigh_at(k, -1, 0, 1, below.weigh_at(k, -1, 0, 1, 0)));
        const int dy = above.weigh_at(k, -1, -2, -1, below.weigh_at(k, 1, 2, 1, 0));
        return dx * dx + dy * dy;
    }
};

template <typename T, int N>
struct pixel_column {
    using loaded = typename pixel_row<T, N>::loaded;
    const T *pixels;
    uint32_t columns, last_row;
    bool leftmost, rightmost;

    __device__ loaded load(uint32_t y) const
    {
        const T *start = pixels + size_t(min(y, last_row)) * columns;
        return {leftmost ? T(0) : start[-1], rightmost ? T(0) : start[N],
                *reinterpret_cast<const decltype(loaded::middle) *>(start)};
    }

    __device__ void store(uint8_t *to, const pixel_row<T, N> &above, const pixel_row<T, N> &level,
                          const pixel_row<T, N> &below) const
    {
        run<uint32_t, (N + 3) / 4> words = {};
#pragma unroll
        for (int k = 0; k < N; k++) {
            const bool border = (k == 0 && leftmost) || (k == N - 1 && rightmost);
            const uint32_t value = edge(level.energy(above, below, k));
            const uint32_t into_byte = 0x3210 + ((4 - k % 4) << k % 4 * 4);
            words.values[k / 4] = permute(words.values[k / 4], border ? 0 : value, into_byte);
        }
        std::conditional_t<(N >= 4), decltype(words), run<uint8_t, N>> whole;
        memcpy(&whole, &words, N);
        *reinterpret_cast<decltype(whole) *>(to) = whole;
    }
};

template <typename T, int N>
__global__ void __launch_bounds__(SOBEL_THREADS) find_edges(const sobel_arguments job)
{
    const uint32_t thread = blockIdx.x * SOBEL_THREADS + threadIdx.x, runs = job.columns / N;
    const uint32_t x = thread % runs * N, top = thread / runs * SOBEL_ROWS;
    if (top + 2 >= job.rows)
        return;
    const pixel_column<T, N> mine = {static_cast<const T *>(job.pixels) + x, job.columns,
                                     min(top + SOBEL_ROWS + 1, job.rows - 1), x == 0,
                                     x + N == job.columns};
    typename pixel_row<T, N>::loaded coming[ROWS_IN_FLIGHT];
#pragma unroll
    for (int k = 0; k < ROWS_IN_FLIGHT; k++)
        coming[k] = mine.load(top + 2 + k);
    pixel_row<T, N> above(mine.load(top)), level(mine.load(top + 1));
#pragma unroll 1
    for (uint32_t y = top + 2; y <= mine.last_row; y += ROWS_IN_FLIGHT) {
#pragma unroll
        for (int k = 0; k < ROWS_IN_FLIGHT; k++) {
            const pixel_row<T, N> below(coming[k]);
            coming[k] = mine.load(y + k + ROWS_IN_FLIGHT);
            if (y + k <= mine.last_row)
                mine.store(job.edges + size_t(y + k - 2) * job.columns + x, above, level, below);
            above = level;
            level = below;
        }
    }
}

} // namespace

const void *sobel_kernel(adiag_type type, bool wide)
{
#define CHOICE(name, T, low, high) \
    if (type == name)              \
        return wide ? KERNEL(find_edges<T, WIDE_LOAD / sizeof(T)>) : KERNEL(find_edges<T, 1>);
    EACH_TYPE(CHOICE)
    return nullptr;
}
