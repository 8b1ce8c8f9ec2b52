#include "pipeline/result_batch.h"

progress_span slice_share(block_slice slice)
{
    const double count = (double)slice.block->records.count;
    return span_within(
        slice.block->share,
        (progress_span){(double)slice.first / count, (double)(slice.first + slice.count) / count});
}

adiag_batch result_batch_input(const result_batch *self)
{
    const block_slice *queries = &self->sides[QUERY], *targets = &self->sides[TARGET];
    adiag_batch batch = ADIAG_BATCH_INIT;
    batch.queries = queries->block->records.sequences + queries->first;
    batch.query_count = queries->count;
    batch.targets =
        self->top ? self->top->sequences.at : targets->block->records.sequences + targets->first;
    batch.target_count = self->top ? self->top->target_count : targets->count;
    return batch;
}

size_t result_count(const result_batch *self)
{
    if (self->alignments)
        return adiag_results_count(self->alignments);
    return self->top ? self->top->hit_count : 0;
}

const adiag_alignment *result_alignment(const result_batch *self, size_t index)
{
    return self->alignments ? adiag_results_get(self->alignments, index)
                            : &self->top->hits.at[index];
}

void result_batch_free(result_batch *self)
{
    adiag_results_free(self->alignments);
    if (!self->unfinished)
        running_top_free(self->top);
    self->alignments = NULL;
    self->top = NULL;
}
