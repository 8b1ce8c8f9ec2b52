/* The planners' model of a card. Its costs were measured on an H100; on other cards they are rough,
 * which changes only speed. */
#ifndef GPU_CARD_H
#define GPU_CARD_H

#include "core/scheme.h"
#include "device/device.h"

#include <math.h>

/* Three warps keep a scheduler full, and the kernels' registers are sized for that many. */
enum { SCHEDULERS_PER_MULTIPROCESSOR = 4, WARPS_PER_SCHEDULER = 3 };

static inline int card_schedulers(const device_facts *card)
{
    return card->multiprocessors * SCHEDULERS_PER_MULTIPROCESSOR;
}

static inline int card_warps(const device_facts *card)
{
    return card_schedulers(card) * WARPS_PER_SCHEDULER;
}

/* The warps on each scheduler that shared memory has room for: a whole number, or a fraction if it
 * leaves some schedulers idle. */
static inline double card_depth(const device_facts *card, size_t shared_bytes_per_warp)
{
    const size_t reserved_per_block = 1024;
    const size_t warps = card->shared_memory / (shared_bytes_per_warp + reserved_per_block);
    const double depth = (double)warps / SCHEDULERS_PER_MULTIPROCESSOR;
    return depth < 1 ? depth : fmin(floor(depth), WARPS_PER_SCHEDULER);
}

/* Clocks from one step of a warp to its next, with so many rows in a lane and `depth` warps on its
 * scheduler. A step lasts as long as those warps' instructions take to issue (`sharing`), and at
 * least as long as its own chain of dependent instructions (`alone`). */
static inline double step_clocks(int rows, int depth)
{
    const double sharing = (11.5 * rows + 20) * depth * (depth == 2 ? 1.06 : 1);
    const double alone = rows <= 8 ? 11.0 * rows + 66 : 17.0 * rows + 43;
    return sharing > alone ? sharing : alone;
}

/* Whether substitution scores, and the differences between neighbouring cells, fit a byte. */
static inline bool fits_bytes(const scoring_scheme *scheme)
{
    return scheme->highest + scheme->open + scheme->extend <= INT8_MAX &&
           scheme->lowest >= -INT8_MAX;
}

#endif
