#include "runtime/call.h"

#include "base/numbers.h"

static const double units_in_a_call = 1e15;

void call_begin(call *self)
{
    self->monitor = context_begin(self->context, units_in_a_call);
    context_count_cells(self->context, self->cells * (double)strand_count(self));
}

double chunk_share(const call *self, double work)
{
    /* Two chunks each let a fast card make up for a slow one. */
    return self->engines->count == 1 ? (double)INFINITY : work / (2 * (double)self->engines->count);
}

adiag_status call_begin_chunk(const call *self, engine_slot *slot, size_t expected,
                              adiag_error *error)
{
    return chunk_begin(&slot->chunk, &self->batch, context_kernels(self->context), expected, error);
}

adiag_status call_encode(const call *self, engine_slot *slot, job *work, adiag_error *error)
{
    *work = (job){.prune = self->engines->prune};
    return chunk_encode(&slot->chunk, self->scoring, context_workers(self->context), work, error);
}

static adiag_status report_stage(progress_stage *self, double fraction, adiag_error *error)
{
    const uint64_t due = MAX((uint64_t)(fraction * self->units), self->reported);
    const uint64_t more = due - self->reported;
    self->reported = due;
    return monitor_advance(self->owner->monitor, more, error);
}

static bool pass_progress_on(void *user, double fraction)
{
    return report_stage(user, fraction, NULL) == ADIAG_OK;
}

monitor *stage_begin(progress_stage *self, const call *owner, double cells, double share)
{
    *self = (progress_stage){.monitor = {.user = self, .total = cells},
                             .owner = owner,
                             .units = share * units_in_a_call};
    self->monitor.callback = owner->monitor->callback ? pass_progress_on : NULL;
    return &self->monitor;
}

adiag_status stage_end(progress_stage *self, adiag_error *error)
{
    context_count_request(self->owner->context, self->monitor.done);
    return report_stage(self, 1, error);
}
