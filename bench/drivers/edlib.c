/* edlib on one thread: the global edit distance, as a negative score, whatever the scoring. */
#include "aligner.h"

#include <edlib.h>
#include <stdlib.h>

struct aligner {
    const job *work;
    outcome found;
};

aligner *aligner_open(const job *work)
{
    aligner *self = require_memory(1, sizeof *self);
    self->work = work;
    return self;
}

void aligner_run(aligner *self)
{
    const input *all = self->work->input;
    const EdlibAlignTask task =
        self->work->options.score_only ? EDLIB_TASK_DISTANCE : EDLIB_TASK_PATH;
    const EdlibAlignConfig config = edlibNewAlignConfig(-1, EDLIB_MODE_NW, task, NULL, 0);
    self->found = (outcome){.engine = "edlib"};
    for (size_t i = 0; i < input_pair_count(all); i++) {
        const adiag_pair pair = input_pair(all, i);
        const adiag_sequence *query = &all->queries.sequences[pair.query];
        const adiag_sequence *target = &all->targets.sequences[pair.target];
        const EdlibAlignResult result = edlibAlign(query->letters, (int)query->length,
                                                   target->letters, (int)target->length, config);
        if (result.status != EDLIB_STATUS_OK)
            errx(1, "edlib failed on pair %zu", i);
        self->found.score_sum -= result.editDistance;
        edlibFreeAlignResult(result);
    }
}

outcome aligner_collect(aligner *self, bool last)
{
    (void)last;
    return self->found;
}

void aligner_close(aligner *self)
{
    free(self);
}
