/* One call that aligns: its checked arguments, its results and its progress. */
#ifndef DISPATCH_CALL_H
#define DISPATCH_CALL_H

#include "dispatch/context.h"

struct adiag_results {
    adiag_alignment *alignments;
    size_t count;
    arena runs;
};

typedef struct call {
    adiag_context *context;
    const adiag_scoring *scoring;
    adiag_batch batch;
    adiag_align_options options;
    size_t pair_count;
    double cells;        /* of one strand */
    engine_set *engines; /* set in a copy of the call by each step that fills cells */
    monitor *monitor;
} call;

/* Runs `produce`, which fills the results; after a failure there are none. */
typedef adiag_status (*producer)(const call *self, adiag_results *results, adiag_error *error);
adiag_status call_run(call *self, producer produce, adiag_results **results, adiag_error *error);

static inline size_t strand_count(const call *self)
{
    return self->options.strand == ADIAG_STRAND_BOTH ? 2 : 1;
}

/* Makes room for so many alignments. */
adiag_status results_reserve(adiag_results *results, size_t count, adiag_error *error);
void results_free(adiag_results *results);

/* How much of some work one chunk may take, so that every engine has a part. */
double chunk_share(const call *self, double work);

/* Encodes the slot's chunk as a job, whose monitor is still to be set. */
adiag_status call_encode(const call *self, engine_slot *slot, job *work, adiag_error *error);

/* One request to an engine. Its cells count as a fixed share of the call, so that windows and
 * second passes do not push the progress past its end. */
typedef struct progress_stage {
    monitor monitor;
    monitor *whole;
    double units;
    uint64_t reported;
} progress_stage;
monitor *stage_begin(progress_stage *self, const call *owner, double cells, double share);
adiag_status stage_end(progress_stage *self, adiag_error *error);

#endif
