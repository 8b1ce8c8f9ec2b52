/* Sorts any mix of pairs into warps' tasks for the batch kernel, and picks out the pairs that suit
 * the wavefront better. */
#ifndef GPU_BATCH_PLAN_H
#define GPU_BATCH_PLAN_H

#include "base/sort.h"
#include "gpu/card.h"
#include "gpu/kernels.h"

typedef struct batch_request {
    const scoring_scheme *scheme;
    int32_t padding; /* the code, which is also the number of letters */
    card model;
    bool trace;
    size_t room;       /* bytes for the slots */
    int other_streams; /* that keep the card busy while this one ends its longest tasks */
} batch_request;

/* Tasks with the same rows in a lane, largest first. */
typedef struct batch_launch {
    int rows;
    size_t shared_bytes;
    size_t first_task, tasks;
    uint64_t cells;
} batch_launch;

#define COUNT_VARIANT(R) +1 /* NOLINT(bugprone-macro-parentheses) */
enum { BATCH_VARIANTS = 0 BATCH_ROWS(COUNT_VARIANT) };

typedef struct batch_plan {
    uint32_t *order; /* the batch's pairs, task by task, and then the wavefront's */
    size_t batched;
    bool shared_query; /* as in batch_arguments */
    batch_task *tasks;
    size_t task_count;
    batch_launch launches[BATCH_VARIANTS];
    size_t launch_count;
} batch_plan;

/* The plan's arrays are in `memory`. */
adiag_status plan_batch(const batch_request *request, const pair *pairs, size_t count,
                        arena *memory, batch_plan *plan, adiag_error *error);

/* The same for one query against targets that are keyed by length, longest first. They are the
 * plan's order, and all must be in the batch's range. */
adiag_status plan_one_query(const batch_request *request, int32_t rows, const sort_item *targets,
                            size_t count, uint64_t letters, arena *memory, batch_plan *plan,
                            adiag_error *error);

/* Whether the batch kernel can align such a pair, apart from a local score that overflows. */
bool in_batch_range(const scoring_scheme *scheme, int64_t m, int64_t n);

size_t batch_slot_bytes(const batch_task *task, int rows, bool trace);

#endif
