/* A build without CUDA has no kernels. It opens no device, so these are never asked for. */
#include "gpu/kernels.h"

const void *wave_kernel(wave_kind kind, int rows, bool packed)
{
    (void)kind, (void)rows, (void)packed;
    return NULL;
}

const void *batch_kernel(int rows, bool local, bool trace)
{
    (void)rows, (void)local, (void)trace;
    return NULL;
}

const void *search_kernel(bool local)
{
    (void)local;
    return NULL;
}

const void *select_kernel(void)
{
    return NULL;
}
