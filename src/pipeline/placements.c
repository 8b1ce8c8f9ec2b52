/* The driver of the formats that show where each query of DNA lies in a reference. */
#include "pipeline/pipeline.h"

#include "base/numbers.h"
#include "io/alignments/row.h"

#include <stdlib.h>

typedef struct placement_run {
    pipeline *owner;
    const sequence_block *queries, *targets;
    GROWABLE(adiag_sequence) unmasked; /* of the targets, since REF must be true */
    size_t untold, letters, unplaced, most_unplaced;
    adiag_error worst; /* the query that has the most */
} placement_run;

static adiag_status report_placement(void *user, const adiag_placement *placement,
                                     adiag_error *error)
{
    (void)error;
    placement_run *run = user;
    alignment_report *report = &run->owner->report;
    const row_side query = row_side_of(run->queries, placement->query);
    run->letters += query.sequence.length, run->unplaced += placement->unplaced;
    if (placement->untold && (run->untold++ == 0 || placement->unplaced > run->most_unplaced)) {
        run->most_unplaced = placement->unplaced;
        explain(&run->worst, "in '%.200s', %s", query.name, placement->untold);
    }
    progress_pause();
    if (!report->begun)
        report_begin(report);
    report->format->placement(report, placement, query, run->targets);
    progress_resume();
    return ADIAG_OK;
}

static void place_block(placement_run *run, input_block *block)
{
    pipeline *self = run->owner;
    const sequence_block *queries = run->queries = &block->records, *targets = run->targets;
    adiag_batch batch = {sizeof batch, queries->sequences, queries->count, run->unmasked.at,
                         .target_count = targets->count};
    if (self->report.paired) {
        const size_t end = queries->first + queries->count;
        if (end > targets->count || (queries->last && end < targets->count))
            quit(ADIAG_ERROR_INPUT,
                 "--paired needs as many targets as queries, but there are %s queries than "
                 "the %zu targets",
                 end < targets->count ? "fewer" : "more", targets->count);
        GROW(self->pairs, queries->count);
        for (; batch.pair_count < queries->count; batch.pair_count++)
            self->pairs.at[batch.pair_count] =
                (adiag_pair){batch.pair_count, queries->first + batch.pair_count};
        batch.pairs = self->pairs.at;
    }
    self->how.circular = targets->circular;
    progress_set_span(block->share);
    OR_QUIT(adiag_place(self->run->context, self->in.scoring, &batch, queries->qualities,
                        &self->how, report_placement, run, &error));
}

void place_on_targets(pipeline *self)
{
    placement_run run = {.owner = self};
    start_targets(self, false, whole_input);
    input_block *block = reader_next(&self->readers[TARGET]);
    report_add_targets(&self->report, run.targets = &block->records);
    GROW(run.unmasked, block->records.count);
    for (size_t index = 0; index < block->records.count; index++) {
        const row_side target = row_side_of(run.targets, index);
        check_circle(self, target);
        run.unmasked.at[index] = unmasked(&target);
    }
    /* Each call indexes the targets, so it gets queries enough to repay that. */
    const size_t letters = MAX(self->batch.letters, 2 * run.targets->letters);
    reader_start(&self->readers[QUERY], self->in.sources[QUERY],
                 piece_limits(self, letters, MIN_RING));
    while ((block = reader_next(&self->readers[QUERY])))
        place_block(&run, block);
    free(run.unmasked.at);

    const char *format = self->report.format->name;
    if (run.untold == 1)
        report_warn(&self->report, "%s does not tell all of 1 query: %s", format,
                    run.worst.message);
    else if (run.untold > 1)
        report_warn(
            &self->report,
            "%s does not tell all of %zu queries, and %.1f%% of all letters have no place: %s",
            format, run.untold, 100.0 * (double)run.unplaced / (double)run.letters,
            run.worst.message);
}
