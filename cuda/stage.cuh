// What a group of lanes keeps in shared memory while it sweeps a tile across its columns, in the
// batch and the search. Every CHUNK steps its first eight lanes fetch four columns each, so that
// the steps themselves never wait for global memory.
#ifndef CUDA_STAGE_CUH
#define CUDA_STAGE_CUH

#include "lane.cuh"

struct Stage {
    uint2 in[CHUNK]; // H and F above the tile
    // Each half's letters as profile offsets: the last chunk's, which the lanes behind still need,
    // and this one's.
    uint16_t letters[2 * CHUNK][2];
    char stagger[32]; // puts the groups of a warp in different banks

    static constexpr int FETCHERS = BATCH_MIN_GROUP;
    static constexpr int EACH = CHUNK / FETCHERS;

    // Lanes that have not reached the first column see padding, which changes nothing.
    __device__ void start(int place, word padding_offsets)
    {
        __syncwarp();
        if (place < FETCHERS)
#pragma unroll
            for (int k = 0; k < EACH; k++)
                both(CHUNK + k * FETCHERS + place) = padding_offsets;
    }

    template <class Offsets, class Above>
    __device__ void refill(int place, int chunk, Offsets offsets_at, Above above_at)
    {
        __syncwarp();
        if (place < FETCHERS) {
            word offsets[EACH];
            uint2 above[EACH];
#pragma unroll
            for (int k = 0; k < EACH; k++) {
                offsets[k] = offsets_at(chunk + k * FETCHERS + place);
                above[k] = above_at(chunk + k * FETCHERS + place);
            }
#pragma unroll
            for (int k = 0; k < EACH; k++) {
                const int column = k * FETCHERS + place;
                both(column) = both(CHUNK + column);
                both(CHUNK + column) = offsets[k];
                in[column] = above[k];
            }
        }
        __syncwarp();
    }

    // H and F from the lane above, or for the group's first lane from above the tile.
    static __device__ uint2 receive(word h, word f, int place, const uint2 *above)
    {
        uint2 arriving = {__shfl_up_sync(ALL_LANES, h, 1), __shfl_up_sync(ALL_LANES, f, 1)};
        if (place == 0)
            arriving = *above;
        return arriving;
    }

private:
    __device__ word &both(int column)
    {
        return *reinterpret_cast<word *>(letters[column]);
    }
};
static_assert(sizeof(Stage) == STAGE_BYTES);

#endif
