#include "pipeline/result_batch.h"

adiag_batch result_batch_input(const result_batch *self)
{
    const block_slice *queries = &self->sides[QUERY], *targets = &self->sides[TARGET];
    adiag_batch batch = ADIAG_BATCH_INIT;
    batch.queries = queries->block->records.sequences + queries->first;
    batch.query_count = queries->count;
    batch.targets = self->top ? self->top->targets.sequences
                              : targets->block->records.sequences + targets->first;
    batch.target_count = self->top ? self->top->targets.count : targets->count;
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
    return self->alignments ? adiag_results_get(self->alignments, index) : &self->top->hits[index];
}

report_row result_row(const result_batch *self, size_t query, const adiag_alignment *alignment)
{
    const block_slice *queries = &self->sides[QUERY], *targets = &self->sides[TARGET];
    report_row row = {.query = row_side_of(&queries->block->records, queries->first + query),
                      .alignment = alignment};
    if (alignment)
        row.target = row_side_of(self->top ? &self->top->targets : &targets->block->records,
                                 targets->first + alignment->target);
    return row;
}

bool result_is_shown(const result_batch *self, const adiag_alignment *alignment,
                     const alignment_report *report, const adiag_filter *filter)
{
    if (!report_shows(report, alignment))
        return false;
    if (isnan(filter->min_score) && isnan(filter->max_evalue))
        return true;
    const adiag_batch batch = result_batch_input(self);
    adiag_filter sized = *filter;
    if (report->search) {
        sized.database_letters = report->target_letters;
        sized.database_sequences = report->target_count;
    }
    return adiag_passes(report->scoring, &sized, alignment, &batch.queries[alignment->query],
                        &batch.targets[alignment->target]);
}

void result_batch_free(result_batch *self)
{
    adiag_results_free(self->alignments);
    running_top_free(self->top);
    self->alignments = NULL;
    self->top = NULL;
}
