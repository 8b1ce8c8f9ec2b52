/* Any mix of pairs, as engine.align: most go to the batch kernel, and the rest to the wavefront. */
#ifndef GPU_BATCH_H
#define GPU_BATCH_H

#include "base/sort.h"
#include "gpu/call.h"

adiag_status align_any_pairs(gpu_call *self, const align_request *wanted);

/* The same for pairs that the monitor has counted already: exactly, or for their bounds alone. */
adiag_status align_aside(const gpu_call *self, bool coarse, const align_request *wanted);

/* Sets the call to fill coarsely if that rules out most cells of a sample of the pairs, which are
 * either listed or crossed. */
adiag_status choose_coarse(gpu_call *self, const align_request *listed, const ranking *crossed);

/* align_any_pairs, after a coarse fill where that pays. */
adiag_status sieve_any_pairs(gpu_call *self, const align_request *wanted);

/* ---- Plans ---- */

/* Tasks with the same rows in a lane, largest first. */
typedef struct batch_launch {
    int rows;
    size_t shared_bytes, tasks;
    uint64_t cells;
} batch_launch;

#define COUNT_VARIANT(R) +1 /* NOLINT(bugprone-macro-parentheses) */
enum { BATCH_VARIANTS = 0 BATCH_ROWS(COUNT_VARIANT) };

typedef struct batch_plan {
    uint32_t *order; /* the batch's pairs, task by task, and then the wavefront's */
    size_t batched;
    bool shared_query; /* as in batch_arguments */
    batch_task *tasks; /* launch by launch */
    size_t task_count;
    batch_launch launches[BATCH_VARIANTS]; /* some of which have no tasks */
} batch_plan;

/* `room` is the bytes for the slots. */
adiag_status plan_batch(const gpu_call *owner, const pair *pairs, size_t count, bool trace,
                        size_t room, batch_plan *plan);

/* The same for one query against targets that are keyed by length, longest first. They are the
 * plan's order, and all must be in the batch's range. */
adiag_status plan_one_query(const gpu_call *owner, int32_t rows, const sort_item *targets,
                            size_t count, uint64_t letters, batch_plan *plan);

/* Whether the batch kernel can align such a pair, apart from a local score that overflows. */
bool in_batch_range(const scoring_scheme *scheme, int64_t m, int64_t n);

size_t batch_slot_bytes(const batch_task *task, int rows, bool trace);

/* Launches the batch kernel. The arguments need only the pairs, their order and the places for the
 * results, which include outcomes if the pairs are to be traced. */
adiag_status run_batch_plan(const gpu_call *self, const batch_plan *plan, batch_arguments to);

#endif
