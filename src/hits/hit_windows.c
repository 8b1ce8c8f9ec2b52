/* Finds the best alignment in each of many windows, which go to the engines as one list. */
#include "hits/hit_axis.h"

#include <stdlib.h>
#include <string.h>

/* In a round of fewer cells, a second call to the engines costs more than needless tracing. */
static const double tiny_round = 1 << 16;

/* Most windows are empty, so as a rule they are scored, and only those that pass are traced. */
typedef enum window_step { PROBE, SCORE_ALL, TRACE_AT_ONCE, ISLANDS, TRACE_PASSING } window_step;

/* A row's source is its window, and its target's place among the job's. */
typedef struct window_aligner {
    const call *owner;
    window_step step;
    row_queue queue;
    GROWABLE(sifting) siftings;
} window_aligner;

static adiag_status take_row(void *user, row_source source, adiag_alignment *row,
                             adiag_error *error)
{
    const window_aligner *self = user;
    hit_window *window = source.item;
    if (self->step == PROBE) {
        if (window->axis->along_query && row->target_end != window->best.target_end)
            return ADIAG_OK;
    } else if (self->step != TRACE_PASSING) {
        if (!row_score_passes(self->owner, row->query, row->target, row->score))
            return ADIAG_OK;
        if (self->step == ISLANDS)
            window->islands.at[window->islands.count++] =
                (island){(uint32_t)row->target_start, (uint32_t)row->target_end,
                         (uint32_t)source.number, row->reverse};
        else
            window->failed[source.number / 64] &= ~(UINT64_C(1) << source.number % 64);
        if (window->state == WINDOW_PASSES && !goes_before(row, &window->best))
            return ADIAG_OK;
    }
    if (self->queue.list.keeper) {
        adiag_run *runs = allocate(row->cigar_length, sizeof *runs, error);
        if (!runs)
            return ADIAG_ERROR_MEMORY;
        row->cigar = memcpy(runs, row->cigar, row->cigar_length * sizeof *runs);
    }
    window->state = WINDOW_PASSES;
    window->best = *row;
    return ADIAG_OK;
}

/* A row that names the slices which a part of the axis makes with a target. */
static adiag_alignment row_of_part(const call *owner, const hit_axis *axis, slice part,
                                   size_t target)
{
    adiag_alignment row = {.query = axis->job->query, .target = target, .reverse = part.reverse};
    set_spans(&row, axis->along_query ? part : query_slice(owner, row.query),
              axis->along_query ? target_slice(owner, target) : part);
    return row;
}

/* A target counts as failed until its row passes. */
static adiag_status add_target(window_aligner *self, hit_window *window, size_t place,
                               adiag_error *error)
{
    const hit_axis *axis = window->axis;
    window->failed[place / 64] |= UINT64_C(1) << place % 64;
    if (axis->along_query) {
        /* Islands pass to what a window's hit leaves, so the window must be its whole stretch. */
        island_list *found = axis->longest >= axis->length ? &window->islands : NULL;
        pair_list *list = &self->queue.list;
        TRY(RESERVE(self->siftings, list->count + 1, error));
        self->siftings.at[list->count] =
            (sifting){found, axis->least_score, .label.place = (uint32_t)place};
        list->siftings = self->siftings.at;
        list->known = KNOWN_PAIR;
    }
    const slice part = slice_between(NULL, window->start, window->end, axis->reverse);
    return queue_row(&self->queue,
                     row_of_part(self->owner, axis, part, axis->job->targets[place].target),
                     axis->least_score, (row_source){place, window}, error);
}

/* Those that pass are listed again, in place. */
static adiag_status add_islands(window_aligner *self, hit_window *window, adiag_error *error)
{
    const hit_axis *axis = window->axis;
    size_t left = window->islands.count;
    window->islands.count = 0;
    for (const island *next = window->islands.at; left > 0; left--, next++) {
        const slice part = slice_between(NULL, window->start, window->end, next->reverse);
        adiag_alignment row =
            row_of_part(self->owner, axis, part, axis->job->targets[next->place].target);
        row.target_start = next->start;
        row.target_end = next->end;
        TRY(queue_row(&self->queue, row, axis->least_score, (row_source){next->place, window},
                      error));
    }
    return ADIAG_OK;
}

static adiag_status add_window(window_aligner *self, hit_window *window, bool traces_lone_pairs,
                               adiag_error *error)
{
    const size_t pairs = window->axis->job->count;
    if (window->best.cigar || (self->step == TRACE_PASSING && window->state != WINDOW_PASSES))
        return ADIAG_OK;
    if (self->step == ISLANDS)
        return add_islands(self, window, error);
    if (self->step == TRACE_PASSING)
        return queue_row(&self->queue, window->best,
                         scaled(self->owner->scoring, window->best.score),
                         (row_source){.item = window}, error);
    if (((traces_lone_pairs || window->axis->region_count) && pairs == 1) !=
        (self->step == TRACE_AT_ONCE))
        return ADIAG_OK;
    window->state = WINDOW_EMPTY;
    for (size_t place = 0; place < pairs; place++)
        if (!(window->failed[place / 64] >> place % 64 & 1))
            TRY(add_target(self, window, place, error));
    return ADIAG_OK;
}

/* The queue is empty. */
static void begin_step(window_aligner *self, window_step step)
{
    self->step = step;
    self->queue.list = (pair_list){self->owner, KNOWN_STRAND, .sliced = true};
    if (step != SCORE_ALL && step != ISLANDS)
        self->queue.list.keeper = &self->queue.cigars;
}

/* Nothing beside a hit comes before that hit, so its equal near a window's start is the window's
 * best. Where gaps are cheap and windows long, this spares each copy in a row a pass over the rest.
 */
static adiag_status probe_starts(window_aligner *self, hit_window *const *unknown, size_t count,
                                 adiag_error *error)
{
    begin_step(self, PROBE);
    for (size_t times = 2, probes = 1; probes; times *= 4) {
        probes = 0;
        for (hit_window *const *next = unknown; next < unknown + count; next++) {
            hit_window *window = *next;
            const hit_axis *axis = window->axis;
            const size_t letters = times * axis->other_length;
            if (!window->beside_hit || window->state != WINDOW_UNKNOWN ||
                4 * letters > MIN(axis->longest, window->end - window->start))
                continue;
            const adiag_alignment *beside = &window->best;
            slice start = slice_part(slice_between(NULL, window->start, window->end,
                                                   axis->along_query && beside->reverse),
                                     0, letters);
            start.reverse = beside->reverse;
            TRY(queue_row(&self->queue, row_of_part(self->owner, axis, start, beside->target),
                          scaled(self->owner->scoring, beside->score), (row_source){.item = window},
                          error));
            probes++;
        }
        TRY(queue_flush(&self->queue, error));
    }
    return ADIAG_OK;
}

static adiag_status run_steps(window_aligner *self, hit_window *const *unknown, size_t count,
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
        begin_step(self, step);
        for (size_t index = 0; index < count; index++)
            TRY(add_window(self, unknown[index], traces_lone_pairs, error));
        TRY(queue_flush(&self->queue, error));
    }
    return ADIAG_OK;
}

adiag_status align_windows(const call *owner, hit_window *const *unknown, size_t count,
                           adiag_error *error)
{
    window_aligner self = {owner, .queue = {.take = take_row, .user = &self}};
    const adiag_status status =
        queue_finish(&self.queue, run_steps(&self, unknown, count, error), error);
    free(self.siftings.at);
    return status;
}
