#include "hits/hit_windows.h"

#include "base/numbers.h"
#include "base/status.h"
#include "pairs/rows.h"

#include <stdlib.h>
#include <string.h>

/* In a round of fewer cells, a second call to the engines costs more than needless tracing. */
static const double tiny_round = 1 << 16;

/* Most windows are empty, so as a rule they are scored, and only those that pass are traced. */
typedef enum window_step { SCORE_ALL, TRACE_PASSING, TRACE_AT_ONCE } window_step;

static double window_cells(const window_aligner *self, const hit_window *window, size_t place)
{
    const adiag_batch *batch = &self->owner->batch;
    const adiag_pair which = window->axis->job->pairs[place];
    const size_t other = splits(self->owner) ? batch->targets[which.target].length
                                             : batch->queries[which.query].length;
    return (double)other * (double)(window->end - window->start);
}

/* Numbers a window's letters. Many queries have the same windows in a target, and under one number
 * those are encoded once. The table is open-addressed, and holds numbers plus one. */
static size_t number_stretch(window_aligner *self, size_t mask, const hit_window *window,
                             size_t *count)
{
    const adiag_sequence wanted = {window->axis->sequence.letters + window->start,
                                   window->end - window->start};
    size_t slot =
        (size_t)(((uintptr_t)wanted.letters + wanted.length) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    for (;; slot++) {
        uint32_t *entry = &self->stretch_table.at[slot & mask];
        if (*entry == 0) {
            self->stretches.at[*count] = wanted;
            *count += 1;
            *entry = (uint32_t)*count;
        }
        const adiag_sequence *known = &self->stretches.at[*entry - 1];
        if (known->letters == wanted.letters && known->length == wanted.length)
            return *entry - 1;
    }
}

/* Makes the rows, and a call whose batch has the windows in place of the axes. */
static adiag_status list_rows(window_aligner *self, call *windowed, adiag_error *error)
{
    size_t slots = 2;
    while (slots < 2 * self->count)
        slots *= 2;
    TRY(RESERVE(self->rows, self->count, error));
    TRY(RESERVE(self->least_scores, self->count, error));
    TRY(RESERVE(self->stretches, self->count, error));
    TRY(RESERVE(self->stretch_table, slots, error));
    memset(self->stretch_table.at, 0, slots * sizeof *self->stretch_table.at);

    size_t stretches = 0;
    *windowed = *self->owner;
    windowed->cells = 0;
    for (size_t index = 0; index < self->count; index++) {
        const window_row source = self->sources.at[index];
        const hit_window *window = source.window;
        const adiag_pair which = window->axis->job->pairs[source.pair];
        const size_t stretch = number_stretch(self, slots - 1, window, &stretches);
        self->rows.at[index] =
            (adiag_alignment){.query = splits(self->owner) ? stretch : which.query,
                              .target = splits(self->owner) ? which.target : stretch,
                              .score = window->best.score,
                              .reverse = window->state == WINDOW_PASSES ? window->best.reverse
                                                                        : window->axis->reverse};
        self->least_scores.at[index] = window->axis->least_score;
        windowed->cells += window_cells(self, window, source.pair);
    }
    adiag_batch *batch = &windowed->batch;
    *(splits(self->owner) ? &batch->queries : &batch->targets) = self->stretches.at;
    *(splits(self->owner) ? &batch->query_count : &batch->target_count) = stretches;
    windowed->database = NULL;
    return ADIAG_OK;
}

static adiag_status mark_failed(hit_window *window, size_t place, adiag_error *error)
{
    if (window->axis->job->count == 1)
        return ADIAG_OK;
    if (!window->failed)
        window->failed = allocate_zeroed(failed_words(window->axis), sizeof *window->failed, error);
    if (!window->failed)
        return ADIAG_ERROR_MEMORY;
    window->failed[place / 64] |= UINT64_C(1) << place % 64;
    return ADIAG_OK;
}

/* A window's pairs come in the order of their targets, so the earlier wins a tie. */
static adiag_status take_row(const window_aligner *self, window_row source, adiag_alignment row,
                             window_step step, adiag_error *error)
{
    hit_window *window = source.window;
    const adiag_pair which = window->axis->job->pairs[source.pair];
    if (step != TRACE_PASSING) {
        if (scaled(self->owner->scoring, row.score) < window->axis->least_score ||
            !row_score_passes(self->owner, which.query, which.target, row.score))
            return mark_failed(window, source.pair, error);
        if (window->state == WINDOW_PASSES && row.score <= window->best.score)
            return ADIAG_OK;
    }
    row.query = which.query;
    row.target = which.target;
    *(splits(self->owner) ? &row.query_start : &row.target_start) += window->start;
    *(splits(self->owner) ? &row.query_end : &row.target_end) += window->start;
    if (step != SCORE_ALL) {
        adiag_run *runs = allocate(row.cigar_length, sizeof *runs, error);
        if (!runs)
            return ADIAG_ERROR_MEMORY;
        row.cigar = memcpy(runs, row.cigar, row.cigar_length * sizeof *runs);
    }
    window->state = WINDOW_PASSES;
    window->winner = source.pair;
    window->best = row;
    return ADIAG_OK;
}

static adiag_status align_listed(window_aligner *self, window_step step, adiag_error *error)
{
    if (self->count == 0)
        return ADIAG_OK;
    call windowed;
    TRY(list_rows(self, &windowed, error));
    const double share = self->share * windowed.cells / (windowed.cells + self->cells / 2);
    self->share -= share;
    const row_knowledge known = step == TRACE_PASSING ? KNOWN_SCORE
                                : splits(self->owner) ? KNOWN_PAIR
                                                      : KNOWN_STRAND;
    adiag_results rows = {.alignments = self->rows.at, .count = self->count};
    adiag_status status =
        align_rows(&windowed, &rows,
                   (row_request){known, step != SCORE_ALL, self->least_scores.at, share}, error);
    for (size_t index = 0; status == ADIAG_OK && index < self->count; index++)
        status = take_row(self, self->sources.at[index], self->rows.at[index], step, error);
    arena_free(&rows.runs);
    self->count = 0;
    return status;
}

static adiag_status add_row(window_aligner *self, window_row source, window_step step,
                            adiag_error *error)
{
    TRY(RESERVE(self->sources, self->count + 1, error));
    self->sources.at[self->count++] = source;
    return self->count == rows_at_once(self->owner) ? align_listed(self, step, error) : ADIAG_OK;
}

static adiag_status add_window(window_aligner *self, hit_window *window, window_step step,
                               bool traces_lone_pairs, adiag_error *error)
{
    const size_t pairs = window->axis->job->count;
    if ((traces_lone_pairs && pairs == 1) != (step == TRACE_AT_ONCE))
        return ADIAG_OK;
    if (step == TRACE_PASSING)
        return window->state == WINDOW_PASSES
                   ? add_row(self, (window_row){window, window->winner}, step, error)
                   : ADIAG_OK;
    window->state = WINDOW_EMPTY;
    for (size_t place = 0; place < pairs; place++)
        if (!window->failed || !(window->failed[place / 64] >> place % 64 & 1))
            TRY(add_row(self, (window_row){window, place}, step, error));
    return ADIAG_OK;
}

adiag_status align_windows(window_aligner *self, hit_window *const *unknown, size_t count,
                           adiag_error *error)
{
    double cells = 0;
    for (size_t index = 0; index < count && cells < tiny_round; index++)
        cells += window_cells(self, unknown[index], 0);
    /* A pair of two strands is scored first in any case. */
    const bool traces_lone_pairs =
        cells < tiny_round || (splits(self->owner) && strand_count(self->owner) == 2);
    for (window_step step = SCORE_ALL; step <= TRACE_AT_ONCE; step++) {
        for (size_t index = 0; index < count; index++)
            TRY(add_window(self, unknown[index], step, traces_lone_pairs, error));
        TRY(align_listed(self, step, error));
    }
    return ADIAG_OK;
}

void window_aligner_free(window_aligner *self)
{
    free(self->sources.at);
    free(self->rows.at);
    free(self->least_scores.at);
    free(self->stretches.at);
    free(self->stretch_table.at);
}
