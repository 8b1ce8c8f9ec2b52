#include "hits/hit_finder.h"

#include "base/numbers.h"
#include "base/status.h"
#include "core/cutting.h"
#include "hits/hit_windows.h"
#include "hits/sites.h"

#include <limits.h>
#include <stdlib.h>

enum {
    /* The first windows are long, so that their overlaps cost little. What a hit leaves of one is
     * cut finer, so that a crowded window is not aligned whole for each of its hits. */
    OVERLAPS_PER_FIRST_STEP = 16,
    SHORTEST_FIRST_STEP = 8192,
    PARTS_BESIDE_HIT = 8,
    OVERLAPS_PER_STEP = 4,
    /* The axes in hand are so few that, were they all hits, they would take this part of the
       budget. */
    BUDGET_DIVISOR = 8,
    HIT_BYTES = 256,
    MOST_AXES = 1 << 16
};

typedef struct window_list {
    GROWABLE(hit_window *) windows;
    size_t count;
} window_list;

typedef struct hit_finder {
    const call *owner;
    const hit_job *jobs;
    const hit_listener *listener;
    int64_t max_drop;
    GROWABLE(hit_axis) axes;
    size_t axis_count;
    size_t horizon; /* windows that start from here on are left for later */
    window_pool pool;
    window_aligner aligner;
    window_list unknown; /* to be aligned in the next round */
    window_list queue;   /* whose best may have become a hit */
    adiag_results hits;  /* not yet told; each has its job's number for its query */
    GROWABLE(uint64_t) failed;
} hit_finder;

/* The windows from one to another, both included. */
typedef struct window_range {
    hit_window *first, *last;
} window_range;

static adiag_status append_window(window_list *list, hit_window *window, adiag_error *error)
{
    TRY(growable_reserve(&list->windows.memory, list->count + 1, sizeof(hit_window *), error));
    list->windows.at[list->count++] = window;
    return ADIAG_OK;
}

/* Cuts an unknown window into overlapping ones for the next round, as far as the horizon. */
static adiag_status schedule(hit_finder *self, hit_window *window, adiag_error *error)
{
    const size_t overlap = window->axis->longest;
    size_t step = MAX(OVERLAPS_PER_FIRST_STEP * overlap, SHORTEST_FIRST_STEP);
    if (window->beside_hit)
        step = MAX(MIN(step, (window->end - window->start) / PARTS_BESIDE_HIT),
                   OVERLAPS_PER_STEP * overlap);
    for (hit_window *rest = NULL; window && window->start < self->horizon;
         window = rest, rest = NULL) {
        if (window->end - window->start > step + 2 * overlap) {
            TRY(insert_window(&self->pool, window->axis, window, window->start + step, window->end,
                              window->failed, &rest, error));
            rest->same_stretch = true;
            rest->beside_hit = window->beside_hit;
            window->end = rest->start + overlap;
        }
        TRY(append_window(&self->unknown, window, error));
    }
    return ADIAG_OK;
}

/* ---- Which best alignments are hits ---- */

static const axis_span whole_stretch = {0, SIZE_MAX};

/* The windows of this one's stretch that overlap a span in it. */
static window_range overlapping(hit_window *window, axis_span part)
{
    window_range range = {window, window};
    while (range.first->same_stretch && range.first->previous->end > part.start)
        range.first = range.first->previous;
    while (range.last->next && range.last->next->same_stretch && range.last->next->start < part.end)
        range.last = range.last->next;
    return range;
}

/* The windows that may hold something that the recursion takes first, and that changes this span.
 * As a rule those overlap it. But an alignment with no passing piece ends its whole stretch, and a
 * circle's first decides where it opens. */
static window_range rivals_of(hit_window *window, axis_span part)
{
    return overlapping(window,
                       window->axis->may_end_early || window->axis->closed ? whole_stretch : part);
}

/* By score, target, strand (forward first), and then the tie rule: the leftmost end, and there the
 * top row. One alignment may end two windows alike, and only the first, in the direction of the
 * strand, is sure to hold every path to that end. */
static bool comes_first(const hit_window *one, const hit_window *other)
{
    const adiag_alignment *a = &one->best;
    const adiag_alignment *b = &other->best;
    if (goes_before(a, b) || goes_before(b, a))
        return goes_before(a, b);
    if (a->reverse ? a->query_start != b->query_start : a->query_end != b->query_end)
        return a->reverse ? a->query_start > b->query_start : a->query_end < b->query_end;
    return one->axis->along_query && a->reverse ? one->end > other->end : one->start < other->start;
}

static bool holds_a_hit(hit_window *window)
{
    const window_range rivals = rivals_of(window, span_of(window->axis, &window->best));
    for (const hit_window *rival = rivals.first; rival != rivals.last->next; rival = rival->next)
        if (rival->state == WINDOW_UNKNOWN || (rival != window && comes_first(rival, window)))
            return false;
    return true;
}

/* Queues the windows for which this one may have been in the way, and itself. */
static adiag_status queue_around(hit_finder *self, hit_window *window, adiag_error *error)
{
    const window_range around = rivals_of(window, (axis_span){window->start, window->end});
    for (hit_window *near = around.first; near != around.last->next; near = near->next)
        if (near->state == WINDOW_PASSES && !near->queued) {
            TRY(append_window(&self->queue, near, error));
            near->queued = true;
        }
    return ADIAG_OK;
}

/* ---- Taking a hit ---- */

/* Adds the pieces that pass to the hits, in their order along the axis. */
static adiag_status add_pieces(hit_finder *self, const hit_window *window, adiag_error *error)
{
    const call *owner = self->owner;
    const adiag_alignment *best = &window->best;
    adiag_results *hits = &self->hits;
    const size_t first = hits->count;
    const aligned_pair aligned = {owner->scoring, best, &owner->batch.queries[best->query],
                                  &owner->batch.targets[best->target]};
    TRY(owner->scoring->scheme.local ? cut_at_drops(&aligned, self->max_drop, hits, error)
                                     : results_append(hits, best, error));
    size_t end = first;
    for (const adiag_alignment *piece = hits->alignments + first;
         piece < hits->alignments + hits->count; piece++)
        if (piece->score == best->score ||
            row_score_passes(owner, best->query, best->target, piece->score)) {
            hits->alignments[end] = *piece;
            hits->alignments[end++].query = (size_t)(window->axis->job - self->jobs);
        }
    hits->count = end;
    for (size_t left = first; window->axis->along_query && best->reverse && left + 1 < end;
         left++, end--) {
        const adiag_alignment swapped = hits->alignments[left];
        hits->alignments[left] = hits->alignments[end - 1];
        hits->alignments[end - 1] = swapped;
    }
    return ADIAG_OK;
}

/* Removes the windows. `*failed` gets the pairs that failed in all of them, or NULL. */
static adiag_status remove_range(hit_finder *self, window_range range, const uint64_t **failed,
                                 adiag_error *error)
{
    const size_t words = range.first->failed ? failed_words(range.first->axis) : 0;
    if (words)
        TRY(RESERVE(self->failed, words, error));
    *failed = words ? self->failed.at : NULL;
    const hit_window *end = range.last->next;
    for (hit_window *window = range.first, *next; window != end; window = next) {
        next = window->next;
        for (size_t word = 0; word < words; word++)
            self->failed.at[word] = (window == range.first ? UINT64_MAX : self->failed.at[word]) &
                                    (window->failed ? window->failed[word] : 0);
        remove_window(&self->pool, window);
    }
    return ADIAG_OK;
}

/* What is left of a circle runs from its first hit round to the same hit again. */
static axis_span open_circle(hit_finder *self, hit_axis *axis, size_t first_piece)
{
    const size_t length = axis->length / 2;
    adiag_alignment *pieces = self->hits.alignments;
    const size_t lap = pieces[first_piece].target_start >= length ? length : 0;
    for (size_t index = first_piece; index < self->hits.count; index++) {
        pieces[index].target_start -= lap;
        pieces[index].target_end -= lap;
    }
    axis->closed = false;
    return (axis_span){pieces[first_piece].target_start, pieces[first_piece].target_start + length};
}

/* Takes the window's best, and puts what its pieces leave in place of the windows that it overlaps.
 */
static adiag_status take_hit(hit_finder *self, hit_window *window, adiag_error *error)
{
    hit_axis *axis = window->axis;
    const size_t first_piece = self->hits.count;
    TRY(add_pieces(self, window, error));
    const bool ends = self->hits.count == first_piece;
    const window_range range = overlapping(
        window, ends || axis->closed ? whole_stretch : span_of(window->axis, &window->best));
    TRY(queue_around(self, range.first, error));
    TRY(queue_around(self, range.last, error));

    axis_span left = {range.first->start, range.last->end};
    hit_window *const after = range.last->next;
    hit_window *previous = range.first->previous;
    const bool joined_before = range.first->same_stretch;
    const bool joined_after = after && after->same_stretch;
    const uint64_t *failed = NULL;
    TRY(remove_range(self, range, &failed, error));
    if (after)
        after->same_stretch = false;
    if (ends)
        return ADIAG_OK;
    const bool opens = axis->closed;
    if (opens)
        left = open_circle(self, axis, first_piece);

    for (size_t index = first_piece; index <= self->hits.count; index++) {
        const bool is_last = index == self->hits.count;
        const axis_span piece = is_last ? (axis_span){left.end, left.end}
                                        : span_of(axis, &self->hits.alignments[index]);
        if (piece.start >= left.start + axis->shortest) {
            hit_window *added = NULL;
            TRY(insert_window(&self->pool, axis, previous, left.start, piece.start, failed, &added,
                              error));
            added->same_stretch = index == first_piece && joined_before;
            added->beside_hit = !opens;
            if (is_last && joined_after)
                after->same_stretch = true;
            TRY(schedule(self, added, error));
            for (previous = added; previous->next != after;)
                previous = previous->next;
        }
        left.start = piece.end;
    }
    return ADIAG_OK;
}

static adiag_status run_round(hit_finder *self, adiag_error *error)
{
    hit_window **aligned = self->unknown.windows.at;
    const size_t count = self->unknown.count;
    TRY(align_windows(&self->aligner, aligned, count, error));
    self->unknown.count = self->queue.count = 0;
    /* Where a whole stretch is queued, once is enough. */
    for (size_t index = 0; index < count; index++) {
        const bool follows =
            index && aligned[index]->same_stretch && aligned[index]->previous == aligned[index - 1];
        const hit_axis *axis = aligned[index]->axis;
        if (!follows || !(axis->may_end_early || axis->closed))
            TRY(queue_around(self, aligned[index], error));
    }
    for (size_t index = 0; index < count; index++)
        if (aligned[index]->state == WINDOW_EMPTY)
            remove_window(&self->pool, aligned[index]);

    for (size_t index = 0; index < self->queue.count; index++) {
        hit_window *window = self->queue.windows.at[index];
        window->queued = false;
        if (window->state == WINDOW_PASSES && holds_a_hit(window))
            TRY(take_hit(self, window, error));
    }
    reuse_removed(&self->pool);
    return ADIAG_OK;
}

/* ---- Groups of jobs ---- */

/* Works through the axes in hand, moving the horizon by so many letters at a time. */
static adiag_status run_axes(hit_finder *self, size_t letters, adiag_error *error)
{
    hit_axis *const axes = self->axes.at;
    size_t leftmost = 0;
    for (self->horizon = letters; leftmost != SIZE_MAX; self->horizon += letters) {
        for (hit_axis *axis = axes; axis < axes + self->axis_count; axis++)
            for (hit_window *window = axis->first, *next; window; window = next) {
                next = window->next;
                if (window->state == WINDOW_UNKNOWN)
                    TRY(schedule(self, window, error));
            }
        while (self->unknown.count)
            TRY(run_round(self, error));
        leftmost = SIZE_MAX;
        for (const hit_axis *axis = axes; axis < axes + self->axis_count; axis++)
            leftmost = axis->first ? MIN(leftmost, axis->first->start) : leftmost;
        TRY(tell_hits(self->owner, axes, self->jobs, &self->hits, leftmost, self->listener, error));
    }
    return ADIAG_OK;
}

/* Takes up jobs from `*next` on, and gives the most bytes that their hits could take. */
static adiag_status list_axes(hit_finder *self, size_t *next, size_t count, double allowed,
                              double *bytes, adiag_error *error)
{
    const call *owner = self->owner;
    self->axis_count = 0;
    *bytes = 0;
    for (; *next < count && self->axis_count < MOST_AXES; ++*next) {
        hit_axis axis = axis_of_job(owner, &self->jobs[*next],
                                    owner->options.strand == ADIAG_STRAND_REVERSE, self->max_drop);
        const size_t strands = axis.along_query ? 1 : strand_count(owner);
        const size_t most_hits = strands * (axis.length / axis.shortest + 1);
        const double more = (double)most_hits * (HIT_BYTES + (double)axis.job->count / CHAR_BIT);
        if (self->axis_count && *bytes + more > allowed)
            break;
        *bytes += more;
        TRY(RESERVE(self->axes, self->axis_count + strands, error));
        for (size_t strand = 0; strand < strands; strand++, axis.reverse = true)
            self->axes.at[self->axis_count++] = axis;
    }
    return ADIAG_OK;
}

static adiag_status run_jobs(hit_finder *self, size_t count, adiag_error *error)
{
    const call *owner = self->owner;
    const double allowed = (double)context_budget(owner->context) / BUDGET_DIVISOR;
    for (size_t next = 0; next < count;) {
        double bytes = 0;
        TRY(list_axes(self, &next, count, allowed, &bytes, error));
        for (hit_axis *axis = self->axes.at; axis < self->axes.at + self->axis_count; axis++) {
            /* A circle's best starts in its first lap. */
            const size_t length = axis->length;
            const size_t end = axis->closed ? MIN(length, length / 2 + axis->longest) : length;
            hit_window *whole = NULL;
            if (end)
                TRY(insert_window(&self->pool, axis, NULL, 0, end, NULL, &whole, error));
        }
        /* A job too large for the budget goes from left to right in parts. The hits of a circle
         * cannot, as the last that are found come first. */
        size_t letters = ADIAG_MAX_LENGTH;
        if (bytes > allowed && !self->axes.at->closed)
            letters = (size_t)((double)self->axes.at->length * allowed / bytes) + 1;
        TRY(run_axes(self, letters, error));
    }
    return ADIAG_OK;
}

adiag_status find_hits(const call *owner, const hit_job *jobs, size_t count,
                       const hit_listener *listener, adiag_error *error)
{
    if (owner->options.sites)
        return find_sites(owner, jobs, count, listener, error);
    /* The margin is for the rounding of a drop with decimals. */
    const double max_drop = fmin(owner->filter.max_drop * owner->scoring->scale + 1e-3, UINT32_MAX);
    hit_finder self = {.owner = owner,
                       .jobs = jobs,
                       .listener = listener,
                       .max_drop = (int64_t)max_drop,
                       .aligner.owner = owner};
    const adiag_status status = run_jobs(&self, count, error);
    for (size_t index = 0; index < self.axis_count; index++)
        while (self.axes.at[index].first)
            remove_window(&self.pool, self.axes.at[index].first);
    arena_free(&self.pool.blocks);
    window_aligner_free(&self.aligner);
    results_clear(&self.hits);
    free(self.axes.at);
    free(self.unknown.windows.at);
    free(self.queue.windows.at);
    free(self.failed.at);
    return status;
}
