// What every kernel file includes in place of the CUDA headers. The tests' emulator has a file of
// the same name, with which the same kernels compile for the host.
#ifndef CUDA_KERNEL_CUH
#define CUDA_KERNEL_CUH

#include <cooperative_groups.h>
#include <stdint.h>

// The handle by which the device layer launches a __global__ function.
#define KERNEL(...) reinterpret_cast<const void *>(&__VA_ARGS__)

__device__ inline unsigned char *shared_memory()
{
    extern __shared__ __align__(16) unsigned char dynamic_shared[];
    return dynamic_shared;
}

// The same pointer, which is not null, known to the compiler to be into global memory. One that was
// itself read from memory would otherwise take the slower loads that also serve shared memory.
template <class T>
__device__ inline T *in_global(T *pointer)
{
    __builtin_assume(__isGlobal(pointer));
    return pointer;
}

// The same pointer into shared memory, which the compiler will keep in a register. It would
// otherwise work it out afresh inside the cell loop.
template <class T>
__device__ inline T *kept_in_register(T *pointer)
{
    auto address = static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
    asm volatile("" : "+r"(address));
    return static_cast<T *>(__cvta_shared_to_generic(address));
}

// A word of global memory that another block may be reading or writing at this moment.
__device__ inline uint64_t load_relaxed(const uint64_t *word)
{
    uint64_t value;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];"
                 : "=l"(value)
                 : "l"(__cvta_generic_to_global(word))
                 : "memory");
    return value;
}

__device__ inline void store_relaxed(uint64_t *word, uint64_t value)
{
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;"
                 :
                 : "l"(__cvta_generic_to_global(word)), "l"(value)
                 : "memory");
}

// Like __byte_perm, but 8 added to a nibble of the selector gives that byte's sign.
__device__ inline uint32_t permute(uint32_t low, uint32_t high, uint32_t selector)
{
    uint32_t result;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(selector));
    return result;
}

#endif
