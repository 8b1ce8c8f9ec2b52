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
        self->kept ? self->kept->gathered : targets->block->records.sequences + targets->first;
    batch.target_count = self->kept ? self->kept->count : targets->count;
    return batch;
}

const bool *result_batch_circles(const result_batch *self)
{
    if (self->kept)
        return self->kept->circular;
    const bool *marks = self->sides[TARGET].block->records.circular;
    return marks ? marks + self->sides[TARGET].first : NULL;
}

void result_batch_free(result_batch *self)
{
    adiag_results_free(self->alignments);
    if (!self->unfinished)
        kept_targets_free(self->kept);
    self->alignments = NULL;
    self->kept = NULL;
}
