// The device layer's calls into CUDA.
#include "device/runtime.h"

#include <cuda_runtime.h>
#include <dlfcn.h>
#include <initializer_list>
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

// The current card belongs to the thread, and the caller's is put back. That goes through the
// driver, since cudaSetDevice would start a context on a card that the caller may never use.
template <class Calls>
static int on_card(const runtime *self, Calls calls)
{
    static void *const driver = dlopen("libcuda.so.1", RTLD_LAZY);
    static const auto get = reinterpret_cast<int (*)(void **)>(dlsym(driver, "cuCtxGetCurrent"));
    static const auto set = reinterpret_cast<int (*)(void *)>(dlsym(driver, "cuCtxSetCurrent"));
    void *callers = nullptr;
    (void)get(&callers);
    int status = cudaSetDevice(self->index);
    status = status == cudaSuccess ? calls() : status;
    (void)set(callers);
    TRY(status);
    return RUNTIME_OK;
}

#define ON_CARD(self, ...) on_card(self, [&]() -> int { return __VA_ARGS__; })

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
    *facts = {{sizeof(adiag_gpu), "", card.major, card.minor, card.multiProcessorCount,
               card.totalGlobalMem},
              card.sharedMemPerBlockOptin};
    (void)snprintf(facts->model.name, sizeof facts->model.name, "%s", card.name);
    return RUNTIME_OK;
}

// Every file is built for the same cards, so a card that can run this can run all.
static __global__ void do_nothing() {}

int runtime_open(int index, const device_facts *facts, runtime **opened)
{
    runtime *self = *opened = static_cast<runtime *>(calloc(1, sizeof(runtime)));
    if (!self)
        return RUNTIME_OUT_OF_MEMORY;
    self->index = index;
    self->shared_memory = facts->shared_memory;
    cudaFuncAttributes unused;
    TRY(ON_CARD(self, cudaFuncGetAttributes(&unused, do_nothing)));
    for (cudaStream_t *stream : {&self->work, &self->aside})
        TRY(ON_CARD(self, cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking)));
    for (cudaEvent_t &event : self->events)
        TRY(ON_CARD(self, cudaEventCreate(&event)));
    return RUNTIME_OK;
}

int runtime_free_bytes(runtime *self, size_t *bytes)
{
    size_t total = 0;
    return ON_CARD(self, cudaMemGetInfo(bytes, &total));
}

// A card that has failed refuses these calls too, and then nothing is left to do about it.
void runtime_close(runtime *self)
{
    for (cudaEvent_t event : self->events)
        if (event)
            (void)ON_CARD(self, cudaEventDestroy(event));
    for (cudaStream_t stream : {self->aside, self->work})
        if (stream)
            (void)ON_CARD(self, cudaStreamDestroy(stream));
    free(self);
}

int runtime_allocate(runtime *self, runtime_place place, size_t bytes, void **memory)
{
    return ON_CARD(self, place == RUNTIME_DEVICE ? cudaMalloc(memory, bytes)
                                                 : cudaMallocHost(memory, bytes));
}

void runtime_free(runtime *self, runtime_place place, void *memory)
{
    (void)ON_CARD(self, place == RUNTIME_DEVICE ? cudaFree(memory) : cudaFreeHost(memory));
}

int runtime_copy(runtime *self, void *to, const void *from, size_t bytes, int event)
{
    TRY(ON_CARD(self, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, self->work)));
    return runtime_record(self, event);
}

int runtime_copy_aside(runtime *self, void *to, const void *from, size_t bytes)
{
    TRY(ON_CARD(self, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, self->aside)));
    return ON_CARD(self, cudaStreamSynchronize(self->aside));
}

int runtime_fill(runtime *self, void *to, int byte, size_t bytes)
{
    return ON_CARD(self, cudaMemsetAsync(to, byte, bytes, self->work));
}

int runtime_occupancy(runtime *self, const launch *what, int *blocks_per_multiprocessor)
{
    // The limit is a property of the kernel that all contexts share, so it is only ever set to the
    // card's maximum: a smaller value could undercut another thread's launch.
    const size_t allowed_anyway = 48 << 10;
    if (what->shared_bytes > allowed_anyway)
        TRY(ON_CARD(self,
                    cudaFuncSetAttribute(what->kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                         static_cast<int>(self->shared_memory))));
    return ON_CARD(self, cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks_per_multiprocessor,
                                                                       what->kernel, what->threads,
                                                                       what->shared_bytes));
}

// An idle card reaches the first event at once, so whatever the host does before it has queued the
// second counts as the kernel's time. It does not change cards in between.
int runtime_launch(runtime *self, const launch *what)
{
    void *arguments[] = {const_cast<void *>(what->arguments)};
    const dim3 grid(static_cast<unsigned>(what->blocks));
    const dim3 block(static_cast<unsigned>(what->threads));
    return on_card(self, [&]() -> int {
        TRY(cudaEventRecord(self->events[KERNEL_START], self->work));
        TRY(what->cooperative ? cudaLaunchCooperativeKernel(what->kernel, grid, block, arguments,
                                                            what->shared_bytes, self->work)
                              : cudaLaunchKernel(what->kernel, grid, block, arguments,
                                                 what->shared_bytes, self->work));
        return cudaEventRecord(self->events[KERNEL_END], self->work);
    });
}

int runtime_record(runtime *self, int event)
{
    return ON_CARD(self, cudaEventRecord(self->events[event], self->work));
}

int runtime_reached(runtime *self, int event, bool *reached)
{
    const int state = ON_CARD(self, cudaEventQuery(self->events[event]));
    *reached = state != cudaErrorNotReady;
    return *reached ? state : RUNTIME_OK;
}

int runtime_wait(runtime *self, int event)
{
    return ON_CARD(self, cudaEventSynchronize(self->events[event]));
}

int runtime_await_kernel(runtime *self, const runtime *zero, double *start, double *end)
{
    return on_card(self, [&]() -> int {
        TRY(cudaEventSynchronize(self->events[KERNEL_END]));
        TRY(cudaEventSynchronize(zero->events[CLOCK_ZERO]));
        for (int event : {KERNEL_START, KERNEL_END}) {
            float milliseconds = 0;
            TRY(cudaEventElapsedTime(&milliseconds, zero->events[CLOCK_ZERO], self->events[event]));
            *(event == KERNEL_START ? start : end) = milliseconds / 1e3;
        }
        return RUNTIME_OK;
    });
}
