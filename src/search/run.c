#include "search/run.h"

#include "base/numbers.h"
#include "base/status.h"
#include "core/recurrence.h"
#include "pairs/rows.h"
#include "search/passing.h"
#include "search/several_hits.h"
#include "search/top_hits.h"

#include <string.h>

/* Of equal alignments the leftmost wins, so the best starts in a circle's first lap, and needs only
 * as much of the second as it can reach. Further hits may lie anywhere up to its start. */
static size_t second_lap_letters(const call *self)
{
    const scoring_scheme *scheme = &self->scoring->scheme;
    if (self->options.hits == ADIAG_HITS_ALL || !span_is_bounded(scheme))
        return SIZE_MAX;
    size_t longest = 0;
    for (size_t index = 0; index < self->batch.query_count; index++)
        longest = MAX(longest, self->batch.queries[index].length);
    return longest_span(scheme, longest);
}

/* Follows each target by itself. */
static adiag_status double_circles(call *self, arena *memory, adiag_error *error)
{
    const size_t count = self->batch.target_count;
    const size_t most = second_lap_letters(self);
    const adiag_sequence *circles = self->given_targets;
    size_t letters = 0;
    for (size_t index = 0; index < count; index++)
        letters += circles[index].length + MIN(circles[index].length, most);
    adiag_sequence *doubled = arena_take(memory, count, sizeof *doubled, error);
    char *next = arena_take(memory, letters, 1, error);
    if (!doubled || !next)
        return ADIAG_ERROR_MEMORY;
    for (size_t index = 0; index < count; index++) {
        const adiag_sequence circle = circles[index];
        const size_t again = MIN(circle.length, most);
        doubled[index] = (adiag_sequence){next, circle.length + again};
        if (circle.length)
            next = mempcpy(mempcpy(next, circle.letters, circle.length), circle.letters, again);
    }
    self->batch.targets = doubled;
    self->database = NULL;
    return ADIAG_OK;
}

/* The index of the first sequence with a letter that the scoring does not take, or else `count`. */
static size_t first_refused(const uint8_t *code, const adiag_sequence *sequences, size_t count)
{
    for (size_t index = 0; index < count; index++)
        for (size_t at = 0; at < sequences[index].length; at++)
            if (code[(uint8_t)sequences[index].letters[at]] == NOT_A_LETTER)
                return index;
    return count;
}

/* A step that aligns stretches, or a part of the batch, numbers a bad letter within those. Aligning
 * the whole sequence fails at once, with the numbers that the caller knows. */
static void name_bad_letter(const call *self, adiag_error *error)
{
    const adiag_batch *batch = &self->batch;
    const uint8_t *code = self->scoring->alphabet.code;
    const size_t query = first_refused(code, batch->queries, batch->query_count);
    const size_t target = first_refused(code, batch->targets, batch->target_count);
    if (query == batch->query_count && target == batch->target_count)
        return;
    adiag_alignment row = {.query = query < batch->query_count ? query : 0,
                           .target = target < batch->target_count ? target : 0};
    adiag_results rows = {.alignments = &row, .count = 1};
    (void)align_rows(self, &rows, (row_request){.known = KNOWN_STRAND}, error);
}

adiag_status call_run(call *self, producer produce, adiag_results **results, adiag_error *error)
{
    adiag_results *made = allocate_zeroed(1, sizeof *made, error);
    if (!made)
        return ADIAG_ERROR_MEMORY;
    call_begin(self);
    arena circles = {0};
    adiag_status status = ADIAG_OK;
    if (self->options.topology == ADIAG_CIRCULAR)
        status = double_circles(self, &circles, error);
    if (status == ADIAG_OK)
        status = produce(self, made, error);
    /* A GPU that was asked for must have started, even if the work never came to need it. */
    if (status == ADIAG_OK)
        status = context_wait(self->context, error);
    if (status == ADIAG_ERROR_INPUT && self->pair_count &&
        (self->options.hits != ADIAG_HITS_BEST ||
         (self->searching && limits_columns(&self->filter))))
        name_bad_letter(self, error);
    arena_free(&circles);
    if (status == ADIAG_OK)
        *results = made;
    else
        results_free(made);
    return context_end(self->context, status);
}

adiag_status align_each_pair(const call *self, adiag_results *results, adiag_error *error)
{
    return (self->options.hits == ADIAG_HITS_BEST ? align_passing
                                                  : find_several_hits)(self, results, error);
}

adiag_status search_targets(const call *self, adiag_results *results, adiag_error *error)
{
    return (self->options.hits == ADIAG_HITS_BEST ? find_top_hits
                                                  : find_several_hits)(self, results, error);
}
