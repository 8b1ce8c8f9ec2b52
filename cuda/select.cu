// Keeps the best scores of each part of a row, in their order, without sorting: a block bisects for
// the lowest score that gets in, then takes all above it and the first of those equal to it. Each
// warp owns one stretch of the part.
#include "lane.cuh"

namespace
{

constexpr int WARPS = SELECT_THREADS / WARP;

struct Tally {
    uint32_t before, all; // in the earlier warps' stretches, and in the part
};

struct Stretch {
    const int32_t *scores;
    uint32_t first, end;

    __device__ int at(uint32_t target) const
    {
        return max(scores[target], static_cast<int>(NOT_SCORED));
    }

    __device__ Tally count_above(int threshold) const
    {
        auto *counts = reinterpret_cast<uint32_t *>(shared_memory());
        uint32_t own = 0;
#pragma unroll 8
        for (uint32_t k = first + lane_index(); k < end; k += WARP)
            own += at(k) > threshold ? 1 : 0;
        for (int distance = WARP / 2; distance > 0; distance /= 2)
            own += __shfl_xor_sync(ALL_LANES, own, distance);
        __syncthreads();
        if (lane_index() == 0)
            counts[threadIdx.x / WARP] = own;
        __syncthreads();
        Tally tally = {0, 0};
        for (unsigned warp = 0; warp < WARPS; warp++) {
            tally.before += warp < threadIdx.x / WARP ? counts[warp] : 0;
            tally.all += counts[warp];
        }
        return tally;
    }
};

__global__ void __launch_bounds__(SELECT_THREADS) select_best(const select_arguments arguments)
{
    const uint64_t count = arguments.target_count, stretches = arguments.parts * WARPS;
    const uint64_t stretch = blockIdx.x % arguments.parts * WARPS + threadIdx.x / WARP;
    const Stretch own = {arguments.scores + blockIdx.x / arguments.parts * count,
                         static_cast<uint32_t>(count * stretch / stretches),
                         static_cast<uint32_t>(count * (stretch + 1) / stretches)};
    int lowest = NOT_SCORED;
    for (int beyond = MAX_PACKED + 1; beyond - lowest > 1;) {
        const int middle = lowest + (beyond - lowest) / 2;
        (own.count_above(middle - 1).all >= arguments.keep ? lowest : beyond) = middle;
    }
    const Tally higher = own.count_above(lowest);
    const uint32_t ties_wanted = arguments.keep - higher.all;
    uint32_t above = higher.before;
    uint32_t ties = own.count_above(lowest - 1).before - above;

    hit *hits = arguments.hits + static_cast<size_t>(blockIdx.x) * arguments.keep;
    const unsigned earlier = (1U << lane_index()) - 1;
    for (uint32_t start = own.first; start < own.end; start += WARP) {
        const uint32_t target = start + lane_index();
        const int score = target < own.end ? own.at(target) : INT32_MIN;
        const unsigned are_above = __ballot_sync(ALL_LANES, score > lowest);
        const unsigned are_ties = __ballot_sync(ALL_LANES, score == lowest);
        const uint32_t tie = ties + __popc(are_ties & earlier);
        if (score > lowest || (score == lowest && tie < ties_wanted))
            hits[above + __popc(are_above & earlier) + min(tie, ties_wanted)] = {score, target};
        above += __popc(are_above);
        ties += __popc(are_ties);
    }
}

} // namespace

const void *select_kernel(void)
{
    return KERNEL(select_best);
}
