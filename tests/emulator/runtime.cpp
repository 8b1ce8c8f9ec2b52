// A small imaginary card, named "emulator", that runs the real kernels on the host.
//
// ANTIDIAG_EMULATOR_FREE=BYTES  is how much of its memory other processes leave, at any moment.
// ANTIDIAG_EMULATOR_FAIL=N      makes it refuse all allocations and launches after the first N.
#include "device/runtime.h"

#include "threads.h"

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <malloc.h>

namespace
{

enum { INVALID_LAUNCH = 1, LAUNCH_FAILED = 3 };
constexpr int MULTIPROCESSORS = 1;
constexpr int BLOCKS_EACH = 3; // so few that small pairs have more strips than there are warps
constexpr size_t MEMORY = size_t{1} << 30;
constexpr size_t SHARED_MEMORY = size_t{64} << 10; // the least of any supported card

std::atomic<size_t> allocated; // of its memory

size_t setting(const char *name, size_t otherwise)
{
    const char *text = getenv(name);
    return text ? strtoull(text, nullptr, 10) : otherwise;
}

} // namespace

struct runtime {
    size_t chances; // allocations and launches that will succeed

    bool succeeds()
    {
        const bool left = chances > 0;
        chances -= left ? 1 : 0;
        return left;
    }
};

const char *runtime_explain(int code)
{
    return code == RUNTIME_OUT_OF_MEMORY ? "out of memory"
           : code == INVALID_LAUNCH      ? "invalid launch"
                                         : "launch failed";
}

int runtime_count(int *count)
{
    *count = 1;
    return RUNTIME_OK;
}

int runtime_describe(int /*index*/, device_facts *facts)
{
    *facts = {{sizeof(adiag_gpu), "emulator", 7, 5, MULTIPROCESSORS, MEMORY}, SHARED_MEMORY};
    return RUNTIME_OK;
}

int runtime_open(int /*index*/, const device_facts * /*facts*/, runtime **opened)
{
    *opened = static_cast<runtime *>(malloc(sizeof(runtime)));
    if (!*opened)
        return RUNTIME_OUT_OF_MEMORY;
    (*opened)->chances = setting("ANTIDIAG_EMULATOR_FAIL", SIZE_MAX);
    return RUNTIME_OK;
}

int runtime_free_bytes(runtime * /*self*/, size_t *bytes)
{
    const size_t left = setting("ANTIDIAG_EMULATOR_FREE", MEMORY), used = allocated;
    *bytes = left > used ? left - used : 0;
    return RUNTIME_OK;
}

void runtime_close(runtime *self)
{
    free(self);
}

int runtime_allocate(runtime *self, runtime_place place, size_t bytes, void **memory)
{
    size_t room = SIZE_MAX;
    if (place == RUNTIME_DEVICE)
        runtime_free_bytes(self, &room);
    if (bytes > room || !self->succeeds() || posix_memalign(memory, 256, bytes) != 0)
        return RUNTIME_OUT_OF_MEMORY;
    if (place == RUNTIME_DEVICE) {
        memset(*memory, 0xa5, bytes);
        allocated += malloc_usable_size(*memory);
    }
    return RUNTIME_OK;
}

void runtime_free(runtime * /*self*/, runtime_place place, void *memory)
{
    allocated -= place == RUNTIME_DEVICE ? malloc_usable_size(memory) : 0;
    free(memory);
}

int runtime_copy(runtime * /*self*/, void *to, const void *from, size_t bytes, int /*event*/)
{
    memcpy(to, from, bytes);
    return RUNTIME_OK;
}

int runtime_copy_aside(runtime *self, void *to, const void *from, size_t bytes)
{
    return runtime_copy(self, to, from, bytes, 0);
}

int runtime_fill(runtime * /*self*/, void *to, int byte, size_t bytes)
{
    memset(to, byte, bytes);
    return RUNTIME_OK;
}

int runtime_occupancy(runtime * /*self*/, const launch *what, int *blocks_per_multiprocessor)
{
    *blocks_per_multiprocessor = what->shared_bytes <= SHARED_MEMORY ? BLOCKS_EACH : 0;
    return RUNTIME_OK;
}

int runtime_launch(runtime *self, const launch *what)
{
    if (what->blocks < 1 || what->threads < 32 || what->threads > 1024 || what->threads % 32 != 0 ||
        what->shared_bytes > SHARED_MEMORY ||
        (what->cooperative && what->blocks > MULTIPROCESSORS * BLOCKS_EACH))
        return INVALID_LAUNCH;
    if (!self->succeeds())
        return LAUNCH_FAILED;
    return emulator::run(what) ? RUNTIME_OK : RUNTIME_OUT_OF_MEMORY;
}

// All work is done by the time it is queued, and takes no time that is worth reporting.

int runtime_record(runtime * /*self*/, int /*event*/)
{
    return RUNTIME_OK;
}

int runtime_reached(runtime * /*self*/, int /*event*/, bool *reached)
{
    *reached = true;
    return RUNTIME_OK;
}

int runtime_wait(runtime * /*self*/, int /*event*/)
{
    return RUNTIME_OK;
}

int runtime_await_kernel(runtime * /*self*/, const runtime * /*zero*/, double *start, double *end)
{
    *start = *end = 0;
    return RUNTIME_OK;
}
