#include "hits/hit_windows.h"

#include "base/numbers.h"
#include "base/status.h"
#include "pairs/pairs.h"

#include <stdlib.h>
#include <string.h>

/* In a round of fewer cells, a second call to the engines costs more than needless tracing. */
static const double tiny_round = 1 << 16;

/* Most windows are empty, so as a rule they are scored, and only those that pass are traced. */
typedef enum window_step { PROBE, SCORE_ALL, TRACE_AT_ONCE, ISLANDS, TRACE_PASSING } window_step;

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

static adiag_status take_row(const window_aligner *self, window_row source, adiag_alignment row,
                             window_step step, adiag_error *error)
{
    hit_window *window = source.window;
    if (step == PROBE) {
        if (row.score < window->best.score ||
            (window->axis->along_query && row.target_end != window->best.target_end))
            return ADIAG_OK;
    } else if (step != TRACE_PASSING) {
        if (scaled(self->owner->scoring, row.score) < window->axis->least_score ||
            !row_score_passes(self->owner, row.query, row.target, row.score))
            return mark_failed(window, source.place, error);
        if (step == ISLANDS) /* it passes, and so is kept */
            window->islands.all.at[window->islands.count++] = *source.area;
        if (window->state == WINDOW_PASSES && !goes_before(&row, &window->best))
            return ADIAG_OK;
    }
    if (step != SCORE_ALL && step != ISLANDS) {
        adiag_run *runs = allocate(row.cigar_length, sizeof *runs, error);
        if (!runs)
            return ADIAG_ERROR_MEMORY;
        row.cigar = memcpy(runs, row.cigar, row.cigar_length * sizeof *runs);
    }
    window->state = WINDOW_PASSES;
    window->winner = source.place;
    window->best = row;
    return ADIAG_OK;
}

static adiag_status align_listed(window_aligner *self, window_step step, adiag_error *error)
{
    if (self->count == 0)
        return ADIAG_OK;
    const bool both_strands =
        (step == SCORE_ALL || step == TRACE_AT_ONCE) && self->sources.at->window->axis->along_query;
    const row_knowledge known = step == TRACE_PASSING ? KNOWN_SCORE
                                : both_strands        ? KNOWN_PAIR
                                                      : KNOWN_STRAND;
    const row_request wanted = {.known = known,
                                .traced = step != SCORE_ALL && step != ISLANDS,
                                .sliced = true,
                                .least_scores = self->least_scores.at,
                                .siftings = both_strands ? self->siftings.at : NULL};
    adiag_results rows = {.alignments = self->rows.at, .count = self->count};
    adiag_status status = align_rows(self->owner, &rows, wanted, error);
    for (size_t index = 0; status == ADIAG_OK && index < self->count; index++)
        status = take_row(self, self->sources.at[index], self->rows.at[index], step, error);
    arena_free(&rows.runs);
    self->count = 0;
    return status;
}

static adiag_status add_row(window_aligner *self, window_row source, adiag_alignment row,
                            window_step step, adiag_error *error)
{
    TRY(RESERVE(self->sources, self->count + 1, error));
    TRY(RESERVE(self->rows, self->count + 1, error));
    TRY(RESERVE(self->least_scores, self->count + 1, error));
    TRY(RESERVE(self->siftings, self->count + 1, error));
    /* Islands pass to what a window's hit leaves, so the window must be its whole stretch. */
    const hit_axis *axis = source.window->axis;
    island_list *found = axis->longest >= axis->length ? &source.window->islands : NULL;
    self->siftings.at[self->count] =
        (sifting){found, axis->least_score, .label.place = (uint32_t)source.place};
    self->rows.at[self->count] = row;
    self->least_scores.at[self->count] =
        step == PROBE ? scaled(self->owner->scoring, row.score) : axis->least_score;
    self->sources.at[self->count++] = source;
    return self->count == rows_at_once(self->owner) ? align_listed(self, step, error) : ADIAG_OK;
}

/* Those that pass are listed again, in place. */
static adiag_status add_islands(window_aligner *self, hit_window *window, adiag_error *error)
{
    size_t left = window->islands.count;
    window->islands.count = 0;
    for (const island *next = window->islands.all.at; left > 0; left--, next++) {
        adiag_alignment row = row_of_window(self->owner, window, next->place);
        row.reverse = next->reverse;
        row.target_start = next->start;
        row.target_end = next->end;
        TRY(add_row(self, (window_row){window, next->place, next}, row, ISLANDS, error));
    }
    return ADIAG_OK;
}

static adiag_status add_window(window_aligner *self, hit_window *window, window_step step,
                               bool traces_lone_pairs, adiag_error *error)
{
    const size_t pairs = window->axis->job->count;
    if (window->best.cigar)
        return ADIAG_OK;
    if (step == ISLANDS)
        return add_islands(self, window, error);
    if (step == TRACE_PASSING)
        return window->state == WINDOW_PASSES
                   ? add_row(self, (window_row){window, .place = window->winner}, window->best,
                             step, error)
                   : ADIAG_OK;
    if (((traces_lone_pairs || window->axis->region_count) && pairs == 1) !=
        (step == TRACE_AT_ONCE))
        return ADIAG_OK;
    window->state = WINDOW_EMPTY;
    for (size_t place = 0; place < pairs && (pairs > 1 || !window->islands.count); place++)
        if (!window->failed || !(window->failed[place / 64] >> place % 64 & 1))
            TRY(add_row(self, (window_row){window, .place = place},
                        row_of_window(self->owner, window, place), step, error));
    return ADIAG_OK;
}

/* Nothing beside a hit comes before that hit, so its equal near a window's start is the window's
 * best. Where gaps are cheap and windows long, this spares each copy in a row a pass over the rest.
 */
static adiag_status probe_starts(window_aligner *self, hit_window *const *unknown, size_t count,
                                 adiag_error *error)
{
    for (size_t times = 2, probes = 1; probes; times *= 4) {
        probes = 0;
        for (hit_window *const *next = unknown; next < unknown + count; next++) {
            hit_window *window = *next;
            const hit_axis *axis = window->axis;
            const size_t letters = times * axis->other_length;
            if (!window->beside_hit || window->state != WINDOW_UNKNOWN ||
                4 * letters > MIN(axis->longest, window->end - window->start))
                continue;
            adiag_alignment row = window->best;
            const bool along = axis->along_query;
            const slice start = slice_part(
                slice_between(NULL, window->start, window->end, along && row.reverse), 0, letters);
            set_spans(&row, along ? start : query_slice(self->owner, row.query),
                      along ? target_slice(self->owner, row.target) : start);
            TRY(add_row(self, (window_row){.window = window}, row, PROBE, error));
            probes++;
        }
        TRY(align_listed(self, PROBE, error));
    }
    return ADIAG_OK;
}

adiag_status align_windows(window_aligner *self, hit_window *const *unknown, size_t count,
                           adiag_error *error)
{
    TRY(probe_starts(self, unknown, count, error));
    double cells = 0;
    for (size_t index = 0; index < count && cells < tiny_round; index++)
        cells += (double)unknown[index]->axis->other_length *
                 (double)(unknown[index]->end - unknown[index]->start);
    /* A pair of two strands is scored first in any case. */
    const bool traces_lone_pairs =
        cells < tiny_round || ((*unknown)->axis->along_query && strand_count(self->owner) == 2);
    for (window_step step = SCORE_ALL; step <= TRACE_PASSING; step++) {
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
    free(self->siftings.at);
}
