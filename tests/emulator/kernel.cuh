// Stands in for cuda/kernel.cuh: as much of CUDA as the kernels use, in host C++.
#ifndef CUDA_KERNEL_CUH
#define CUDA_KERNEL_CUH

#include "threads.h"

#include <cmath>
#include <cstdint>
#include <cstring>

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
#define __global__
#define __device__
#define __host__
#define __launch_bounds__(...)
#define __grid_constant__
#define __align__(bytes) alignas(bytes)
#define threadIdx (emulator::current->thread)
#define blockIdx (emulator::current->block)
#define blockDim (emulator::current->block_size)
#define gridDim (emulator::current->grid_size)

namespace emulator
{

template <class Arguments>
void call(void (*kernel)(Arguments), const void *arguments)
{
    kernel(*static_cast<const Arguments *>(arguments));
}

template <auto Kernel>
void entry(const void *arguments)
{
    call(Kernel, arguments);
}

inline int lane()
{
    return static_cast<int>(threadIdx.x % 32);
}

template <class T>
T value_of_lane(unsigned mask, T value, int source)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    memcpy(&value, exchange(mask, bits) + source, sizeof value);
    return value;
}

template <class T, class Change>
T update(T *word, Change change)
{
    const T old = *word;
    *word = change(old);
    return old;
}

} // namespace emulator

#define KERNEL(...) reinterpret_cast<const void *>(&emulator::entry<&__VA_ARGS__>)

struct __attribute__((aligned(8), may_alias)) uint2 {
    unsigned x, y;
};

struct __attribute__((aligned(16), may_alias)) uint4 {
    unsigned x, y, z, w;
};

template <class T>
T min(T a, T b)
{
    return b < a ? b : a;
}

template <class T>
T max(T a, T b)
{
    return a < b ? b : a;
}

// Memory and barriers

inline unsigned char *shared_memory()
{
    return emulator::current->shared;
}

namespace cooperative_groups
{
struct this_grid {
    static void sync() { emulator::sync_grid(); }
};
} // namespace cooperative_groups

inline void __syncthreads()
{
    emulator::sync_block();
}

inline void __syncwarp(unsigned mask = ~0U)
{
    emulator::exchange(mask, 0);
}

template <class T>
T *in_global(T *pointer)
{
    return pointer;
}

template <class T>
T *kept_in_register(T *pointer)
{
    return pointer;
}

inline uint64_t load_relaxed(const uint64_t *word)
{
    emulator::yield_to_other_warps();
    return *word;
}

inline void store_relaxed(uint64_t *word, uint64_t value)
{
    *word = value;
}

inline void __stcs(uint2 *to, uint2 value)
{
    *to = value;
}

template <class T>
T atomicAdd(T *word, T value)
{
    return emulator::update(word, [value](T old) { return old + value; });
}

template <class T>
T atomicMax(T *word, T value)
{
    return emulator::update(word, [value](T old) { return max(old, value); });
}

// Warps

template <class T>
T __shfl_sync(unsigned mask, T value, int source, int width = 32)
{
    return emulator::value_of_lane(mask, value,
                                   (emulator::lane() & -width) + (source & (width - 1)));
}

template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32)
{
    const int own = emulator::lane();
    const auto by = static_cast<int>(delta);
    return emulator::value_of_lane(mask, value, own % width >= by ? own - by : own);
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, int bits)
{
    return emulator::value_of_lane(mask, value, emulator::lane() ^ bits);
}

inline unsigned __ballot_sync(unsigned mask, bool vote)
{
    const uint64_t *votes = emulator::exchange(mask, vote ? 1 : 0);
    unsigned ballot = 0;
    for (unsigned lane = 0; lane < 32; lane++)
        ballot |= votes[lane] == 1 ? 1U << lane : 0;
    return ballot & mask;
}

inline bool __any_sync(unsigned mask, bool vote)
{
    return __ballot_sync(mask, vote) != 0;
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

#include "integer_intrinsics.h"

#endif
