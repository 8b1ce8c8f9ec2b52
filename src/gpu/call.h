/* One call to the GPU engine: its card, its codes and scheme, and the memory that it takes. */
#ifndef GPU_CALL_H
#define GPU_CALL_H

#include "base/numbers.h"
#include "base/status.h"
#include "gpu/gpu.h"
#include "gpu/kernels.h"

#include <math.h>

/* The first so many of a job's codes, which are on the card already, with room for the rest. */
typedef struct resident_codes {
    uint8_t *at;
    size_t count;
} resident_codes;

typedef struct gpu_call {
    device *gpu;
    const job *work;
    arena *memory;      /* the host's */
    adiag_error *error; /* explains any failure of a function that is given the call */

    device_facts card;
    device_scheme scheme;
    const uint8_t *codes;       /* on the device */
    uint32_t *queue;            /* on the device */
    int other_streams;          /* that keep the card busy while this one ends its longest tasks */
    double fewest_coarse_cells; /* that repay a sample */
    bool coarse;                /* the batch and the search give bounds, in place of local scores */
    bool aside;                 /* the monitor counts these cells at another time */
    double pruned_cells, ruled_out_cells;
} gpu_call;

/* Completes a call that has its first four fields. */
adiag_status gpu_call_begin(gpu_call *self, resident_codes resident);

typedef struct gpu_mark {
    const gpu_call *owner;
    arena host;
    size_t card;
} gpu_mark;

static inline void gpu_release(const gpu_mark *mark)
{
    arena_rewind(mark->owner->memory, mark->host);
    device_release(mark->owner->gpu, mark->card);
}

/* The call's memory on the host and on the card is a stack. What is taken after this statement is
 * released at the end of its block. */
#define GPU_SCOPE(call)                           \
    __attribute__((unused)) FREED_BY(gpu_release) \
        const gpu_mark scope = {call, *(call)->memory, device_mark((call)->gpu)}

#define TAKE_ON_HOST(call, pointer, count) TAKE((call)->memory, pointer, count, (call)->error)

/* Allocates at least so much on the card. While memory is plentiful the size is rounded up, so that
 * the next call, whose needs are alike but not equal, is served from the same block. */
adiag_status gpu_allocate(const gpu_call *self, size_t bytes, void *pointer);
/* For a launch's last allocation, which may take any larger block that is to hand. */
adiag_status gpu_allocate_last(const gpu_call *self, size_t bytes, void *pointer);
/* These allocate and copy: to the card, and from it into an arena. */
adiag_status gpu_put(const gpu_call *self, const void *from, size_t bytes, void *pointer);
adiag_status gpu_fetch(const gpu_call *self, arena *into, const void *from, size_t bytes,
                       void *pointer);

/* Runs a kernel whose warps draw so many tasks from the call's queue. */
adiag_status gpu_run(const gpu_call *self, launch what, uint32_t tasks, uint64_t cells);

/* Runs tasks that each need a slot of work space, in as many launches as memory requires.
 * `slots` lies inside the launch's arguments. `needs` is in bytes for each task, best largest
 * first, and is overwritten. */
adiag_status gpu_run_in_slots(const gpu_call *self, launch what, task_slots *slots, size_t *needs,
                              size_t count, uint64_t cells);

/* ---- The planners' model of a card: measured on an H100, and rough on others ---- */

/* Three warps keep a scheduler full, and the kernels' registers are sized for that many. */
enum { SCHEDULERS_PER_MULTIPROCESSOR = 4, WARPS_PER_SCHEDULER = 3 };

static inline int card_schedulers(const device_facts *card)
{
    return card->model.multiprocessors * SCHEDULERS_PER_MULTIPROCESSOR;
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
