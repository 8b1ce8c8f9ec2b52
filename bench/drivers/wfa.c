/* WFA2-lib on one thread, with no heuristic: global alignments under match and mismatch only.
 * The field `memory` is its mode, high or ultralow. */
#include "aligner.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <utils/commons.h> /* the next header needs it, but does not include it */
#include <wavefront/wavefront_align.h>

/* The high mode keeps every wavefront, which for long noisy pairs would take a machine's memory. */
static const uint64_t memory_limit = (uint64_t)1 << 30;

struct aligner {
    const job *work;
    wavefront_aligner_t *wavefronts;
    affine_penalties_t penalties;
    int match, factor; /* 2 * score = match * letters - factor * cost */
    outcome found;
};

static int common_factor(int first, int second)
{
    while (second) {
        const int rest = first % second;
        first = second;
        second = rest;
    }
    return first;
}

/* It is fastest with a match of 0 and the smallest penalties that rank paths alike (Eizenga and
 * Paten, 2022). */
static void reduce_penalties(aligner *self, const adiag_scoring_values *values)
{
    self->match = (int)values->match;
    const int mismatch = 2 * (self->match + (int)values->mismatch);
    const int open = 2 * (int)values->gap_open, extend = self->match + 2 * (int)values->gap_extend;
    self->factor = common_factor(mismatch, common_factor(open, extend));
    self->penalties = (affine_penalties_t){.mismatch = mismatch / self->factor,
                                           .gap_opening = open / self->factor,
                                           .gap_extension = extend / self->factor};
}

aligner *aligner_open(const job *work)
{
    static const char *const modes[] = {"high", "ultralow"};
    const bool ultralow = command_choice(work->request, "memory", modes, COUNT_OF(modes));
    aligner *self = require_memory(1, sizeof *self);
    self->work = work;
    reduce_penalties(self, adiag_scoring_describe(work->scoring));
    const bool unit_costs = self->penalties.gap_opening == 0 && self->penalties.mismatch == 1 &&
                            self->penalties.gap_extension == 1;
    wavefront_aligner_attr_t attributes = wavefront_aligner_attr_default;
    attributes.distance_metric = unit_costs ? edit : gap_affine;
    attributes.affine_penalties = self->penalties;
    attributes.alignment_scope = work->options.score_only ? compute_score : compute_alignment;
    attributes.alignment_form.span = alignment_end2end;
    attributes.heuristic.strategy = wf_heuristic_none;
    attributes.memory_mode = ultralow ? wavefront_memory_ultralow : wavefront_memory_high;
    attributes.system.max_memory_abort = memory_limit;
    self->wavefronts = wavefront_aligner_new(&attributes);
    self->found.engine = ultralow ? "WFA2-lib (ultralow)" : "WFA2-lib (high)";
    return self;
}

/* The ultralow mode of version 2.3.3 leaves no score beside a CIGAR. */
static int last_cost(aligner *self)
{
    cigar_t *cigar = self->wavefronts->cigar;
    if (self->wavefronts->memory_mode == wavefront_memory_ultralow &&
        !self->work->options.score_only)
        return abs(cigar_score_gap_affine(cigar, &self->penalties));
    return abs(cigar->score);
}

void aligner_run(aligner *self)
{
    const input *all = self->work->input;
    self->found.score_sum = 0;
    for (size_t i = 0; i < input_pair_count(all) && !self->found.gave_up; i++) {
        const adiag_pair pair = input_pair(all, i);
        const adiag_sequence *query = &all->queries.sequences[pair.query];
        const adiag_sequence *target = &all->targets.sequences[pair.target];
        const int status = wavefront_align(self->wavefronts, query->letters, (int)query->length,
                                           target->letters, (int)target->length);
        if (status != WF_STATUS_SUCCESSFUL && status != WF_STATUS_OOM)
            errx(1, "WFA2-lib failed on pair %zu", i);
        self->found.gave_up = status == WF_STATUS_OOM;
        const double letters = (double)(query->length + target->length);
        self->found.score_sum += (self->match * letters - self->factor * last_cost(self)) / 2;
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
