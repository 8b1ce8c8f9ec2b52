// std::bit_cast for device code, which also serves where the target type is the smaller.
#ifndef CUDA_BITS_CUH
#define CUDA_BITS_CUH

#include <string.h>

template <typename To, typename From>
__device__ To bits_as(From from)
{
    static_assert(sizeof(To) <= sizeof(From));
    To to;
    memcpy(&to, &from, sizeof(to));
    return to;
}

#endif
