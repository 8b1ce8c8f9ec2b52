/* The GPU engine: core/engine.h on one card. docs/gpu.md describes its kernels. */
#ifndef GPU_GPU_H
#define GPU_GPU_H

#include "core/engine.h"
#include "device/device.h"

/* The engine borrows the device. It copies each job's codes there whole, so they should take no
 * more than a quarter of device_available unless they are a single pair. */
adiag_status gpu_engine_create(device *gpu, engine **created, adiag_error *error);

/* A budget within which the engine is sure to align a pair of so many letters in all, even if a
 * quarter of it goes to other codes. */
static inline size_t gpu_budget_for(size_t letters, bool traced)
{
    return traced ? 40 * letters + (768 << 10) : 14 * letters + (64 << 10);
}

/* Puts codes on the card as `write` makes them. They serve engine.align for jobs whose `codes` are
 * NULL, until the caller releases the device's memory. */
adiag_status gpu_load_codes(engine *base, size_t count, host_copier write, void *user,
                            adiag_error *error);

/* A search's targets, which stay on the card with their codes from call to call. */
typedef struct gpu_targets gpu_targets;

/* Holds the targets and the job's codes, with room for so many more codes. `held` stays NULL if the
 * device cannot spare the memory. */
adiag_status hold_targets(device *gpu, const job *work, const span *spans, size_t count,
                          size_t room, gpu_targets **held, adiag_error *error);
void free_held_targets(device *gpu, gpu_targets *held);

#endif
