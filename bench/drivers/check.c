#include "check.h"

#include "base/numbers.h"

#include <stdlib.h>

enum { LETTERS = 128, SAMPLES = 16 };
static const double reference_cells = 2e7; /* about a tenth of a second */

typedef struct rescorer {
    const job *work;
    double substitution[LETTERS][LETTERS];
} rescorer;

static rescorer *create_rescorer(const job *work)
{
    rescorer *self = require_memory(1, sizeof *self);
    self->work = work;
    for (int query = 1; query < LETTERS; query++)
        for (int target = 1; target < LETTERS; target++)
            self->substitution[query][target] =
                adiag_scoring_substitution(work->scoring, (char)query, (char)target);
    return self;
}

/* NaN if the CIGAR does not take up exactly these letters. */
static double add_up(const rescorer *self, const adiag_alignment *found, adiag_sequence query,
                     adiag_sequence target)
{
    const adiag_scoring_values *values = adiag_scoring_describe(self->work->scoring);
    double score = 0;
    size_t row = 0, column = 0;
    for (const adiag_run *run = found->cigar; run != found->cigar + found->cigar_length; run++) {
        const size_t rows = run->op == 'D' ? 0 : run->length;
        const size_t columns = run->op == 'I' ? 0 : run->length;
        if (row + rows > query.length || column + columns > target.length)
            return NAN;
        if (rows != columns)
            score -= values->gap_open + run->length * values->gap_extend;
        for (size_t k = 0; k < MIN(rows, columns); k++)
            score += self->substitution[(size_t)query.letters[row + k]]
                                       [(size_t)target.letters[column + k]];
        row += rows;
        column += columns;
    }
    return row == query.length && column == target.length ? score : NAN;
}

static adiag_sequence span(const adiag_sequence *whole, size_t start, size_t end)
{
    if (start > end || end > whole->length)
        errx(1, "wrong answer: the span %zu-%zu of %zu letters", start, end, whole->length);
    return (adiag_sequence){whole->letters + start, end - start};
}

static void check_cigar(const rescorer *self, const adiag_alignment *found)
{
    const input *all = self->work->input;
    adiag_sequence query =
        span(&all->queries.sequences[found->query], found->query_start, found->query_end);
    const adiag_sequence target =
        span(&all->targets.sequences[found->target], found->target_start, found->target_end);
    char *complemented = NULL;
    if (found->reverse) {
        complemented = require_memory(query.length, 1);
        adiag_reverse_complement(query.letters, query.length, complemented);
        query.letters = complemented;
    }
    const double score = add_up(self, found, query, target);
    free(complemented);
    if (!(fabs(score - found->score) < 0.005))
        errx(1, "wrong answer: query %zu and target %zu score %.2f, but their CIGAR %.2f",
             found->query, found->target, found->score, score);
}

void check_cigars(const job *work, const adiag_results *results)
{
    rescorer *scorer = create_rescorer(work);
    for (size_t i = 0; i < adiag_results_count(results); i++)
        check_cigar(scorer, adiag_results_get(results, i));
    free(scorer);
}

static void align_again(const job *work, adiag_context *context, const adiag_alignment *found,
                        bool trace)
{
    const sequence_list *queries = &work->input->queries, *targets = &work->input->targets;
    const adiag_batch batch = {.size = sizeof batch,
                               .queries = &queries->sequences[found->query],
                               .query_count = 1,
                               .targets = &targets->sequences[found->target],
                               .target_count = 1};
    adiag_align_options options = work->options;
    options.score_only = !trace;
    adiag_error error;
    adiag_results *results;
    require(adiag_align(context, work->scoring, &batch, &options, &results, &error), &error);
    adiag_alignment again = *adiag_results_get(results, 0);
    again.query = found->query;
    again.target = found->target;
    if (again.score != found->score || again.reverse != found->reverse)
        errx(1, "wrong answer: query %zu and target %zu score %.2f, but %.2f when checked",
             found->query, found->target, found->score, again.score);
    if (trace) {
        rescorer *scorer = create_rescorer(work);
        check_cigar(scorer, &again);
        free(scorer);
    }
    adiag_results_free(results);
}

static adiag_context *create_reference(void)
{
    adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
    options.device = ADIAG_DEVICE_CPU;
    options.simd = "scalar";
    options.threads = 1;
    options.no_pruning = true; /* or a fault in a shortcut would agree with itself */
    adiag_error error;
    adiag_context *context;
    require(adiag_context_create(&options, &context, &error), &error);
    return context;
}

const char *check_sample(const job *work, adiag_context *context, const adiag_results *results)
{
    const size_t count = adiag_results_count(results), samples = MIN(count, SAMPLES);
    if (count == 0)
        errx(1, "wrong answer: no results");
    adiag_context *reference = create_reference();
    double cells_left = reference_cells;
    for (size_t k = 1; k <= samples; k++) {
        const adiag_alignment *found = adiag_results_get(results, count * k / samples - 1);
        const double cells = (double)work->input->queries.sequences[found->query].length *
                             (double)work->input->targets.sequences[found->target].length;
        if (cells <= cells_left) {
            align_again(work, reference, found, false);
            cells_left -= cells;
        }
    }
    adiag_context_free(reference);
    if (cells_left < reference_cells)
        return "reference";
    if (work->options.score_only)
        align_again(work, context, adiag_results_get(results, count - 1), true);
    return "CIGAR";
}
