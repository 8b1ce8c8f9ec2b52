// The minimum and the maximum of each segment, with their first places.
//
//     | segment 0                | segment 1                | ...
//     | part   | part   | part   | part   | part   | part   |      scan: a block for each part
//      \_______________________/  \_______________________/        gather: one for each segment
//
// A thread meets its values from last to first and lets a tie replace what it has. So it ends at
// the first place, and a value equal to its starting bound, such as an infinity, is found too.
// NaN fails every comparison and is never taken.
#include <kernel.cuh>

#include "compute/kernels.h"

namespace
{

constexpr uint32_t NOWHERE = UINT32_MAX;
constexpr int LOADS_IN_FLIGHT = 4;

template <typename T>
struct bounds;
#define BOUNDS(name, T, low, high)                       \
    template <>                                          \
    struct bounds<T> {                                   \
        static constexpr T lowest = low, highest = high; \
    };
EACH_TYPE(BOUNDS)

template <typename T>
struct alignas(WIDE_LOAD) value_run {
    static constexpr uint32_t length = WIDE_LOAD / sizeof(T);
    T values[length];
};

template <typename T>
struct extremes {
    T min = bounds<T>::highest, max = bounds<T>::lowest;
    minmax_places at = {NOWHERE, NOWHERE, 0};
};

// `index` is below every index that `found` has met.
template <typename T>
__device__ void meet(extremes<T> &found, T value, uint32_t index)
{
    if (value <= found.min) {
        found.min = value;
        found.at.min_index = index;
    }
    if (value >= found.max) {
        found.max = value;
        found.at.max_index = index;
    }
    found.at.count += value == value;
}

template <typename T>
__device__ void meet(extremes<T> &found, const value_run<T> values, uint32_t first)
{
#pragma unroll
    for (int k = value_run<T>::length - 1; k >= 0; k--)
        meet(found, values.values[k], first + k);
}

template <typename T>
__device__ void merge(extremes<T> &found, const extremes<T> &other)
{
    if (other.min < found.min ||
        (other.min == found.min && other.at.min_index < found.at.min_index)) {
        found.min = other.min;
        found.at.min_index = other.at.min_index;
    }
    if (other.max > found.max ||
        (other.max == found.max && other.at.max_index < found.at.max_index)) {
        found.max = other.max;
        found.at.max_index = other.at.max_index;
    }
    found.at.count += other.at.count;
}

template <typename T>
__device__ T exchange(T value, int distance)
{
    return T(__shfl_xor_sync(~0U, +value, distance));
}

// Called by the whole block.
template <typename T>
__device__ void reduce(extremes<T> found, minmax_places *result)
{
    static_assert(sizeof(found) * MINMAX_THREADS / WARP_LANES <= MINMAX_SHARED_BYTES);
    for (int distance = WARP_LANES / 2; distance > 0; distance /= 2)
        merge(found,
              {exchange(found.min, distance),
               exchange(found.max, distance),
               {exchange(found.at.min_index, distance), exchange(found.at.max_index, distance),
                exchange(found.at.count, distance)}});

    auto *by_warp = reinterpret_cast<extremes<T> *>(shared_memory());
    if (threadIdx.x % WARP_LANES == 0)
        by_warp[threadIdx.x / WARP_LANES] = found;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (uint32_t warp = 1; warp < blockDim.x / WARP_LANES; warp++)
            merge(found, by_warp[warp]);
        *result = found.at;
    }
}

// This thread's share of the aligned runs numbered from `first` up to `end`.
template <typename T>
__device__ void meet_runs(extremes<T> &found, const value_run<T> *runs, int first, int end)
{
    const int stride = blockDim.x;
    int at = end - stride + int(threadIdx.x);
    for (; at - (LOADS_IN_FLIGHT - 1) * stride >= first; at -= LOADS_IN_FLIGHT * stride) {
        value_run<T> loaded[LOADS_IN_FLIGHT];
#pragma unroll
        for (int k = 0; k < LOADS_IN_FLIGHT; k++)
            loaded[k] = runs[at - k * stride];
#pragma unroll
        for (int k = 0; k < LOADS_IN_FLIGHT; k++)
            meet(found, loaded[k], (at - k * stride) * value_run<T>::length);
    }
#pragma unroll 1
    for (; at >= first; at -= stride)
        meet(found, runs[at], at * value_run<T>::length);
}

template <typename T>
__global__ void __launch_bounds__(MINMAX_THREADS) scan(minmax_arguments job)
{
    constexpr uint32_t length = value_run<T>::length;
    const T *values = static_cast<const T *>(job.values);
    const uint32_t segment_start = blockIdx.x / job.parts * job.segment;
    const uint32_t segment_end = min(segment_start + job.segment, job.count);
    const uint32_t start = min(segment_start + blockIdx.x % job.parts * job.part, segment_end);
    const uint32_t end = min(start + job.part, segment_end);

    // Fewer than a warp's worth of values lie on either side of the aligned runs.
    const uint32_t head_end = min((start + length - 1) / length * length, end);
    const uint32_t tail_start = end - (end - head_end) % length;
    extremes<T> found;
    if (tail_start + threadIdx.x < end)
        meet(found, values[tail_start + threadIdx.x], tail_start + threadIdx.x);
    meet_runs(found, static_cast<const value_run<T> *>(job.values), head_end / length,
              tail_start / length);
    if (start + threadIdx.x < head_end)
        meet(found, values[start + threadIdx.x], start + threadIdx.x);
    reduce(found, &job.by_part[blockIdx.x]);
}

template <typename T>
__global__ void __launch_bounds__(MINMAX_THREADS) gather(minmax_arguments job)
{
    const T *values = static_cast<const T *>(job.values);
    extremes<T> found;
#pragma unroll 4
    for (uint32_t part = threadIdx.x; part < job.parts; part += blockDim.x) {
        const minmax_places at = job.by_part[blockIdx.x * job.parts + part];
        merge(found, {at.count ? values[at.min_index] : T(bounds<T>::highest),
                      at.count ? values[at.max_index] : T(bounds<T>::lowest), at});
    }
    reduce(found, &job.by_segment[blockIdx.x]);
}

} // namespace

const void *minmax_kernel(adiag_type type, bool gather)
{
#define CHOICE(name, T, low, high) \
    if (type == name)              \
        return gather ? KERNEL(::gather<T>) : KERNEL(scan<T>);
    EACH_TYPE(CHOICE)
    return nullptr;
}
