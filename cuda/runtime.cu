// The device layer's calls into CUDA.
#include "device/runtime.h"

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

static_assert(RUNTIME_OUT_OF_MEMORY == static_cast<int>(cudaErrorMemoryAllocation));

struct runtime {
    int index;
    size_t shared_memory;
    cudaStream_t work, aside;
    cudaEvent_t events[RUNTIME_EVENTS];
};

#define TRY(call)                     \
    do {                              \
        const int code = (call);      \
        if (code != cudaSuccess) {    \
            (void)cudaGetLastError(); \
            return code;              \
        }                             \
    } while (0)

// The current card belongs to the thread, and a device may pass between threads.
#define ON_CARD(self, call)                \
    do {                                   \
        TRY(cudaSetDevice((self)->index)); \
        TRY(call);                         \
    } while (0)

const char *runtime_explain(int code)
{
    int driver = 0;
    switch (code) {
    case cudaErrorInsufficientDriver:
        // The static runtime gives this answer also where there is no driver at all.
        if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
            return "no NVIDIA driver is installed";
        return "the NVIDIA driver is older than the CUDA version of this build; update the driver";
    case cudaErrorNoDevice:
        return getenv("CUDA_VISIBLE_DEVICES") ? "CUDA_VISIBLE_DEVICES names no GPU of this machine"
                                              : "the NVIDIA driver finds no GPU";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
        return "this build has no code for the card; rebuild with its CMAKE_CUDA_ARCHITECTURES";
    case cudaErrorUnsupportedPtxVersion:
        return "this build has only PTX for the card, and the NVIDIA driver is too old to compile "
               "it";
    case cudaErrorLaunchTimeout:
        return "the display's watchdog stopped a long kernel; use a card that drives no display";
    default:
        return cudaGetErrorString(static_cast<cudaError_t>(code));
    }
}

int runtime_count(int *count)
{
    TRY(cudaGetDeviceCount(count));
    return RUNTIME_OK;
}

int runtime_describe(int index, device_facts *facts)
{
    cudaDeviceProp card;
    TRY(cudaGetDeviceProperties(&card, index));
    (void)snprintf(facts->name, sizeof facts->name, "%s", card.name);
    facts->major = card.major;
    facts->minor = card.minor;
    facts->multiprocessors = card.multiProcessorCount;
    facts->memory = card.totalGlobalMem;
    facts->shared_memory = card.sharedMemPerBlockOptin;
    facts->cooperative = card.cooperativeLaunch != 0;
    return RUNTIME_OK;
}

// Every file is built for the same cards, so a card that can run this can run all.
static __global__ void do_nothing() {}

static int start(runtime *self, size_t *free_bytes)
{
    size_t total = 0;
    cudaFuncAttributes unused;
    ON_CARD(self, cudaFuncGetAttributes(&unused, do_nothing));
    ON_CARD(self, cudaStreamCreateWithFlags(&self->work, cudaStreamNonBlocking));
    TRY(cudaStreamCreateWithFlags(&self->aside, cudaStreamNonBlocking));
    for (cudaEvent_t &event : self->events)
        TRY(cudaEventCreate(&event));
    TRY(cudaMemGetInfo(free_bytes, &total));
    return RUNTIME_OK;
}

int runtime_open(int index, const device_facts *facts, runtime **opened, size_t *free_bytes)
{
    auto *self = static_cast<runtime *>(calloc(1, sizeof(runtime)));
    if (!self)
        return RUNTIME_OUT_OF_MEMORY;
    self->index = index;
    self->shared_memory = facts->shared_memory;
    const int code = start(self, free_bytes);
    if (code != RUNTIME_OK)
        runtime_close(self);
    else
        *opened = self;
    return code;
}

// A card that has failed refuses these calls too, and then nothing is left to do about it.
void runtime_close(runtime *self)
{
    if (self->work && cudaSetDevice(self->index) == cudaSuccess) {
        for (cudaEvent_t event : self->events)
            if (event)
                (void)cudaEventDestroy(event);
        if (self->aside)
            (void)cudaStreamDestroy(self->aside);
        (void)cudaStreamDestroy(self->work);
    }
    free(self);
}

int runtime_allocate(runtime *self, runtime_place place, size_t bytes, void **memory)
{
    ON_CARD(self,
            place == RUNTIME_DEVICE ? cudaMalloc(memory, bytes) : cudaMallocHost(memory, bytes));
    return RUNTIME_OK;
}

void runtime_free(runtime *self, runtime_place place, void *memory)
{
    if (cudaSetDevice(self->index) == cudaSuccess)
        (void)(place == RUNTIME_DEVICE ? cudaFree(memory) : cudaFreeHost(memory));
}

int runtime_copy(runtime *self, void *to, const void *from, size_t bytes)
{
    ON_CARD(self, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, self->work));
    return RUNTIME_OK;
}

int runtime_copy_aside(runtime *self, void *to, const void *from, size_t bytes)
{
    ON_CARD(self, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, self->aside));
    TRY(cudaStreamSynchronize(self->aside));
    return RUNTIME_OK;
}

int runtime_fill(runtime *self, void *to, int byte, size_t bytes)
{
    ON_CARD(self, cudaMemsetAsync(to, byte, bytes, self->work));
    return RUNTIME_OK;
}

// The limit is a property of the kernel that all contexts share, so it is only ever set to the
// card's maximum: a smaller value could undercut another thread's launch.
static int allow_shared_memory(runtime *self, const launch *what)
{
    const size_t allowed_anyway = 48 << 10;
    TRY(cudaSetDevice(self->index));
    if (what->shared_bytes > allowed_anyway)
        TRY(cudaFuncSetAttribute(what->kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 static_cast<int>(self->shared_memory)));
    return RUNTIME_OK;
}

int runtime_occupancy(runtime *self, const launch *what, int *blocks_per_multiprocessor)
{
    TRY(allow_shared_memory(self, what));
    TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks_per_multiprocessor, what->kernel,
                                                      what->threads, what->shared_bytes));
    return RUNTIME_OK;
}

int runtime_launch(runtime *self, const launch *what)
{
    void *arguments[] = {const_cast<void *>(what->arguments)};
    const dim3 grid(static_cast<unsigned>(what->blocks));
    const dim3 block(static_cast<unsigned>(what->threads));
    TRY(allow_shared_memory(self, what));
    if (what->cooperative)
        TRY(cudaLaunchCooperativeKernel(what->kernel, grid, block, arguments, what->shared_bytes,
                                        self->work));
    else
        TRY(cudaLaunchKernel(what->kernel, grid, block, arguments, what->shared_bytes, self->work));
    return RUNTIME_OK;
}

int runtime_record(runtime *self, int event)
{
    ON_CARD(self, cudaEventRecord(self->events[event], self->work));
    return RUNTIME_OK;
}

int runtime_reached(runtime *self, int event, bool *reached)
{
    const cudaError_t state = cudaEventQuery(self->events[event]);
    *reached = state != cudaErrorNotReady;
    if (*reached)
        TRY(state);
    return RUNTIME_OK;
}

int runtime_wait(runtime *self, int event)
{
    TRY(cudaEventSynchronize(self->events[event]));
    return RUNTIME_OK;
}

int runtime_elapsed(runtime *self, const runtime *other, int from, int to, double *seconds)
{
    float milliseconds = 0;
    TRY(cudaEventElapsedTime(&milliseconds, other->events[from], self->events[to]));
    *seconds = milliseconds / 1e3;
    return RUNTIME_OK;
}
