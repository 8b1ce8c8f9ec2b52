/* A search's targets as the kernels want them: sorted by length, and on the card. They last for one
 * call, or are held there with their codes from call to call. */
#ifndef GPU_TARGETS_H
#define GPU_TARGETS_H

#include "base/sort.h"
#include "core/engine.h"
#include "device/device.h"

/* The first so many of a job's codes, which are on the card already, with room for the rest. */
typedef struct resident_codes {
    uint8_t *at;
    size_t count;
} resident_codes;

typedef struct gpu_targets {
    sort_item *by_length; /* longest first */
    size_t count;
    uint64_t letters;

    /* On the card, in one block that begins with the spans. */
    const span *spans;
    const uint32_t *order; /* by_length's indices */
    resident_codes codes;  /* if held */
    size_t bytes;
} gpu_targets;

/* Starts the targets, whose by_length is then the caller's to free, also after a failure. */
adiag_status sort_targets(gpu_targets *self, const span *spans, size_t count, adiag_error *error);

static inline size_t target_list_bytes(size_t count)
{
    return count * (sizeof(span) + sizeof(uint32_t));
}

/* Copies the spans and the order to a block of target_list_bytes on the card. */
adiag_status send_targets(gpu_targets *self, device *gpu, const span *spans, void *block,
                          adiag_error *error);

/* Holds the targets and the job's codes on the card, with room for so many more codes. `held` stays
 * NULL if the device cannot spare the memory. */
adiag_status hold_targets(device *gpu, const job *work, const span *spans, size_t count,
                          size_t room, gpu_targets **held, adiag_error *error);
void free_held_targets(device *gpu, gpu_targets *held);

#endif
