/* The runtime of a build without CUDA. No card is ever found, so only the first two are called. */
#include "device/runtime.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter)

enum { ABSENT = -1 };

const char *runtime_explain(int code)
{
    return "this program was built without CUDA";
}

int runtime_count(int *count)
{
    return ABSENT;
}

int runtime_describe(int index, device_facts *facts)
{
    return ABSENT;
}

int runtime_open(int index, const device_facts *facts, runtime **opened, size_t *free_bytes)
{
    return ABSENT;
}

void runtime_close(runtime *self) {}

int runtime_allocate(runtime *self, runtime_place place, size_t bytes, void **memory)
{
    return ABSENT;
}

void runtime_free(runtime *self, runtime_place place, void *memory) {}

int runtime_copy(runtime *self, void *to, const void *from, size_t bytes)
{
    return ABSENT;
}

int runtime_fill(runtime *self, void *to, int byte, size_t bytes)
{
    return ABSENT;
}

int runtime_launch(runtime *self, const launch *what)
{
    return ABSENT;
}

int runtime_copy_aside(runtime *self, void *to, const void *from, size_t bytes)
{
    return ABSENT;
}

int runtime_record(runtime *self, int event)
{
    return ABSENT;
}

int runtime_reached(runtime *self, int event, bool *reached)
{
    return ABSENT;
}

int runtime_wait(runtime *self, int event)
{
    return ABSENT;
}

int runtime_elapsed(runtime *self, const runtime *other, int from, int to, double *seconds)
{
    return ABSENT;
}

int runtime_occupancy(runtime *self, const launch *what, int *blocks_per_multiprocessor)
{
    return ABSENT;
}

// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
