/* WFA2-lib on one thread, with no heuristic: global alignments under match and mismatch only. */
#include "aligner.h"

#include <stdlib.h>
#include <utils/commons.h> /* the next header needs it, but does not include it */
#include <wavefront/wavefront_align.h>

struct aligner {
    const job *work;
    wavefront_aligner_t *wavefronts;
    outcome found;
};

aligner *aligner_open(const job *work)
{
    const adiag_scoring_values *values = adiag_scoring_describe(work->scoring);
    wavefront_aligner_attr_t attributes = wavefront_aligner_attr_default;
    attributes.distance_metric = gap_affine;
    attributes.affine_penalties = (affine_penalties_t){.match = -(int)values->match,
                                                       .mismatch = (int)values->mismatch,
                                                       .gap_opening = (int)values->gap_open,
                                                       .gap_extension = (int)values->gap_extend};
    attributes.alignment_scope = work->options.score_only ? compute_score : compute_alignment;
    attributes.alignment_form.span = alignment_end2end;
    attributes.heuristic.strategy = wf_heuristic_none;
    aligner *self = require_memory(1, sizeof *self);
    self->work = work;
    self->wavefronts = wavefront_aligner_new(&attributes);
    return self;
}

void aligner_run(aligner *self)
{
    const input *all = self->work->input;
    self->found = (outcome){.engine = "WFA2-lib"};
    for (size_t i = 0; i < input_pair_count(all); i++) {
        const adiag_pair pair = input_pair(all, i);
        const adiag_sequence *query = &all->queries.sequences[pair.query];
        const adiag_sequence *target = &all->targets.sequences[pair.target];
        if (wavefront_align(self->wavefronts, query->letters, (int)query->length, target->letters,
                            (int)target->length) != 0)
            errx(1, "WFA2-lib gave up on pair %zu", i);
        self->found.score_sum += self->wavefronts->cigar->score;
    }
}

outcome aligner_collect(aligner *self, bool last)
{
    (void)last;
    return self->found;
}

void aligner_close(aligner *self)
{
    wavefront_aligner_delete(self->wavefronts);
    free(self);
}
