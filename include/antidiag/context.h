/* Contexts: the threads, GPUs and memory that calls run on. */
#ifndef ANTIDIAG_CONTEXT_H
#define ANTIDIAG_CONTEXT_H

#include <antidiag/base.h>

typedef struct adiag_context adiag_context;

typedef enum adiag_device { ADIAG_DEVICE_AUTO, ADIAG_DEVICE_CPU, ADIAG_DEVICE_GPU } adiag_device;

/* Told the share of the running call that is done, from any thread but never from two at once.
 * Returning false cancels the call. */
typedef bool (*adiag_progress)(void *user, double fraction);

typedef struct adiag_context_options {
    size_t size;
    adiag_device device;
    int threads;       /* 0: the cores this process may use */
    size_t max_memory; /* bytes of work space on the host and on each GPU; 0: a share of the free */
    const int *gpus;   /* the GPUs to use; none means GPU 0 */
    size_t gpu_count;
    const char *simd; /* "scalar", "sse4.1", "avx2", "avx512", "neon"; NULL: the best */
    adiag_progress progress;
    void *user;
    bool no_pruning; /* compute even the cells that are proven not to matter, for benchmarks */
} adiag_context_options;
#define ADIAG_CONTEXT_OPTIONS_INIT                                                               \
    {                                                                                            \
        sizeof(adiag_context_options), ADIAG_DEVICE_AUTO, 0, 0, NULL, 0, NULL, NULL, NULL, false \
    }

/* What a context has done so far. */
typedef struct adiag_usage {
    const char *engine; /* such as "cpu (avx2, 16 threads)" */
    int threads;
    double cells;           /* query letters times target letters, over all pairs and strands */
    double pruned_cells;    /* those of them that a proof made needless */
    double seconds;         /* inside calls, less the wait for a GPU to start */
    double kernel_seconds;  /* GPU kernels alone, by CUDA events */
    size_t device_peak;     /* most bytes held on one GPU */
    double filled_cells;    /* those computed, counting each pass over them */
    double ruled_out_cells; /* those that had only a coarse fill, which gives a bound */
    /* The seed count: the queries that it served, the hits of their seeds, and the regions that
     * were left by counting those and then by chaining them. */
    double seeded_queries, seed_hits, counted_regions, chained_regions;
} adiag_usage;

typedef struct adiag_gpu {
    size_t size;
    char name[256];
    int major, minor; /* compute capability */
    int multiprocessors;
    size_t memory;
} adiag_gpu;
#define ADIAG_GPU_INIT                    \
    {                                     \
        sizeof(adiag_gpu), "", 0, 0, 0, 0 \
    }

/* A GPU starts in the background, so that the caller can read its input meanwhile. The first call
 * that needs it, or adiag_context_wait, reports a failure to start. */
ADIAG_CHECKED adiag_status adiag_context_create(const adiag_context_options *options,
                                                adiag_context **context, adiag_error *error);
ADIAG_CHECKED adiag_status adiag_context_wait(adiag_context *context, adiag_error *error);
/* Says that the work from the next call on is so many times that call's, or with 0 that this is
 * unknown. ADIAG_DEVICE_AUTO then starts a GPU at once, or not at all. */
ADIAG_API void adiag_context_expect(adiag_context *context, double calls);
/* Valid until the context is next used. */
ADIAG_API const adiag_usage *adiag_context_usage(adiag_context *context);
ADIAG_API void adiag_context_free(adiag_context *context);

/* The CPU paths that this machine runs, best first; NULL past the last. */
ADIAG_API const char *adiag_simd_name(size_t index);
/* Fails with the cause when there is no usable GPU. */
ADIAG_CHECKED adiag_status adiag_gpu_count(int *count, adiag_error *error);
ADIAG_CHECKED adiag_status adiag_gpu_describe(int index, adiag_gpu *gpu, adiag_error *error);

#endif
