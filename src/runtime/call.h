/* One call that aligns: its checked arguments and its progress. */
#ifndef RUNTIME_CALL_H
#define RUNTIME_CALL_H

#include "core/results.h"
#include "runtime/context.h"

typedef struct call {
    adiag_context *context;
    const adiag_scoring *scoring;
    adiag_batch batch;
    adiag_align_options options; /* with the strand settled */
    adiag_filter filter;         /* in force, with its defaults */
    bool searching;
    /* As the caller gave them. Circles are doubled in the batch. */
    const adiag_sequence *given_targets;
    struct adiag_database *database; /* that holds the batch's targets, or NULL */
    size_t pair_count;
    double target_letters;
    double cells;        /* of one strand */
    engine_set *engines; /* set in a copy of the call by each step that fills cells */
    monitor *monitor;
} call;

/* Fills the results of a call, which start empty. */
typedef adiag_status (*producer)(const call *self, adiag_results *results, adiag_error *error);

static inline size_t strand_count(const call *self)
{
    return self->options.strand == ADIAG_STRAND_BOTH ? 2 : 1;
}

/* Starts the call's clock and its progress, which context_end stops. */
void call_begin(call *self);

/* How much of some work one chunk may take, so that every engine has a part. */
double chunk_share(const call *self, double work);

/* Empties the slot's chunk, which is to take about `expected` of the call's sequences. */
adiag_status call_begin_chunk(const call *self, engine_slot *slot, size_t expected,
                              adiag_error *error);

/* Encodes the slot's chunk as a job, whose monitor is still to be set. */
adiag_status call_encode(const call *self, engine_slot *slot, job *work, adiag_error *error);

/* One request to an engine. Its cells count as a fixed share of the call, so that windows and
 * second passes do not push the progress past its end. They also count as filled. */
typedef struct progress_stage {
    monitor monitor;
    const call *owner;
    double units;
    uint64_t reported;
} progress_stage;
monitor *stage_begin(progress_stage *self, const call *owner, double cells, double share);
adiag_status stage_end(progress_stage *self, adiag_error *error);

#endif
