/* parasail on one thread, local alignments only. The field `function` names one that takes a query
 * profile, which is built once for each query and strand. */
#include "aligner.h"

#include <parasail.h>
#include <stdlib.h>

struct aligner {
    const job *work;
    const parasail_pfunction_info_t *function;
    parasail_matrix_t *matrix;
    int open, extend;
    outcome found;
};

aligner *aligner_open(const job *work)
{
    const adiag_scoring_values *values = adiag_scoring_describe(work->scoring);
    const char *name = command_text(work->request, "function", "");
    aligner *self = require_memory(1, sizeof *self);
    self->work = work;
    self->function = parasail_lookup_pfunction_info(name);
    self->matrix = parasail_matrix_create(values->letters, 0, 0);
    if (!self->function || !self->matrix)
        errx(1, "parasail cannot run '%s'", name);
    /* parasail's opening penalty includes the first letter's. */
    self->open = (int)(values->gap_open + values->gap_extend);
    self->extend = (int)values->gap_extend;
    for (int row = 0; values->letters[row]; row++)
        for (int column = 0; values->letters[column]; column++)
            parasail_matrix_set_value(self->matrix, row, column,
                                      (int)adiag_scoring_substitution(work->scoring,
                                                                      values->letters[row],
                                                                      values->letters[column]));
    return self;
}

static parasail_profile_t *create_profile(const aligner *self, const char *letters, size_t length)
{
    parasail_profile_t *profile = self->function->creator(letters, (int)length, self->matrix);
    if (!profile)
        errx(1, "parasail made no profile");
    return profile;
}

static int align(const aligner *self, const parasail_profile_t *query, const adiag_sequence *target)
{
    const int length = (int)target->length;
    parasail_result_t *result =
        self->function->pointer(query, target->letters, length, self->open, self->extend);
    if (!result)
        errx(1, "parasail gave no result");
    const int score = parasail_result_get_score(result);
    if (!self->work->options.score_only && !parasail_result_is_saturated(result))
        parasail_cigar_free(parasail_result_get_cigar(result, query->s1, query->s1Len,
                                                      target->letters, length, self->matrix));
    parasail_result_free(result);
    return score;
}

static void align_query(aligner *self, const adiag_sequence *query, const adiag_sequence *targets,
                        size_t count)
{
    parasail_profile_t *forward = create_profile(self, query->letters, query->length);
    parasail_profile_t *reverse = NULL;
    char *complemented = NULL;
    if (self->work->options.strand == ADIAG_STRAND_BOTH) {
        complemented = require_memory(query->length, 1);
        adiag_reverse_complement(query->letters, query->length, complemented);
        reverse = create_profile(self, complemented, query->length);
    }
    for (size_t i = 0; i < count; i++) {
        const int score = align(self, forward, &targets[i]);
        const int other = reverse ? align(self, reverse, &targets[i]) : score;
        self->found.score_sum += other > score ? other : score;
        self->found.reversed += other > score;
    }
    parasail_profile_free(forward);
    if (reverse)
        parasail_profile_free(reverse);
    free(complemented);
}

void aligner_run(aligner *self)
{
    const input *all = self->work->input;
    self->found = (outcome){.engine = self->function->name};
    for (size_t i = 0; i < all->queries.count; i++)
        align_query(self, &all->queries.sequences[i],
                    all->targets.sequences + (all->paired ? i : 0),
                    all->paired ? 1 : all->targets.count);
}

outcome aligner_collect(aligner *self, bool last)
{
    (void)last;
    return self->found;
}

void aligner_close(aligner *self)
{
    parasail_matrix_free(self->matrix);
    free(self);
}
