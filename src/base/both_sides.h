/* Marks a function in a header that both the host and a kernel call. */
#ifndef BASE_BOTH_SIDES_H
#define BASE_BOTH_SIDES_H

#ifdef __CUDACC__
#define BOTH_SIDES static inline __host__ __device__
#else
#define BOTH_SIDES static inline
#endif

#endif
