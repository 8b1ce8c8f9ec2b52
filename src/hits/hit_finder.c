#include "hits/hit_finder.h"

#include "hits/hit_axis.h"

#include <limits.h>
#include <stdlib.h>

enum {
    /* The axes in hand are so few that, were they all hits, they would take this part of the
       budget. */
    BUDGET_DIVISOR = 8,
    HIT_BYTES = 256,
    MOST_AXES = 1 << 16
};

enum { DEFAULT_DROP_MATCHES = 200, SAMPLED_PAIRS = 128 };

typedef struct hit_finder {
    const call *owner;
    const hit_job *jobs;
    const hit_listener *listener;
    int64_t max_drop;
    bool cuts_inversions;
    LIST(hit_axis) axes;
    length_memo least_scores;
    hit_schedule schedule;
    window_list queue;  /* whose best may have become a hit */
    adiag_results hits; /* not yet told; each has its job's number for its query */
    size_t unsettled;   /* jobs whose best alignment was tried in vain */
    bool *settled;      /* for each job, or NULL */
} hit_finder;

/* The windows from one to another, both included. */
typedef struct window_range {
    hit_window *first, *last;
} window_range;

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
 * Those overlap it, but a circle's first hit decides where it opens. */
static window_range rivals_of(hit_window *window, axis_span part)
{
    return overlapping(window, window->axis->closed ? whole_stretch : part);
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

/* Whether the window's best is a hit. If only dormant windows leave that open, it wakes them. */
static adiag_status judge_window(hit_finder *self, hit_window *window, bool *is_hit,
                                 adiag_error *error)
{
    hit_axis *axis = window->axis;
    const axis_span part = span_of(axis, &window->best);
    const window_range rivals = rivals_of(window, part);
    const hit_window *const end = rivals.last->next;
    axis->meets_origin |= axis->opened_at_origin &&
                          (part.start < axis->longest || part.end + axis->longest > axis->length);
    *is_hit = !axis->meets_origin;
    for (const hit_window *rival = rivals.first; *is_hit && rival != end; rival = rival->next)
        *is_hit = rival == window || rival->state == WINDOW_DORMANT ||
                  (rival->state != WINDOW_UNKNOWN && !comes_first(rival, window));
    const bool leads = *is_hit;
    for (hit_window *rival = rivals.first, *next; leads && rival != end; rival = next) {
        next = rival->next;
        if (rival->state == WINDOW_DORMANT) {
            *is_hit = false;
            TRY(wake_window(&self->schedule, rival, part, error));
        }
    }
    return ADIAG_OK;
}

/* Queues the windows for which this one may have been in the way, and itself. */
static adiag_status queue_around(hit_finder *self, hit_window *window, adiag_error *error)
{
    const window_range around = rivals_of(window, (axis_span){window->start, window->end});
    for (hit_window *near = around.first; near != around.last->next; near = near->next)
        if (near->state == WINDOW_PASSES && !near->queued) {
            TRY(APPEND(self->queue, near, error));
            near->queued = true;
        }
    return ADIAG_OK;
}

/* ---- Taking a hit ---- */

static adiag_status cut_into_hits(hit_finder *self, const adiag_alignment *best, adiag_error *error)
{
    const aligned_pair aligned = aligned_in(self->owner, best);
    if (!aligned.scoring->scheme.local)
        return results_append(&self->hits, best, error);
    return cut_at_drops(&aligned, self->max_drop, self->cuts_inversions, NULL, &self->hits, error);
}

/* Adds the pieces to the hits, in their order along the axis. One that scores no more than the drop
 * may be chance within a poor part, so unless it is the best its letters are aligned again. */
static adiag_status add_pieces(hit_finder *self, const hit_window *window, adiag_error *error)
{
    const call *owner = self->owner;
    const adiag_alignment *best = &window->best;
    adiag_results *hits = &self->hits;
    const size_t first = hits->count;
    TRY(cut_into_hits(self, best, error));
    double highest = -INFINITY;
    for (size_t at = first; at < hits->count; at++)
        highest = fmax(highest, hits->alignments[at].score);
    size_t end = first;
    for (const adiag_alignment *piece = hits->alignments + first;
         piece < hits->alignments + hits->count; piece++)
        if (piece->score == highest || scaled(owner->scoring, piece->score) > self->max_drop) {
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
    const window_range range = rivals_of(window, span_of(axis, &window->best));
    TRY(queue_around(self, range.first, error));
    TRY(queue_around(self, range.last, error));

    axis_span left = {range.first->start, range.last->end};
    hit_window *const after = range.last->next;
    hit_window *previous = range.first->previous;
    const bool joined_before = range.first->same_stretch;
    const bool joined_after = after && after->same_stretch;
    /* What is left of them need not meet the targets that failed in all. */
    for (hit_window *gone = range.first, *next; gone != after; gone = next) {
        next = gone->next;
        for (size_t word = 0; word < failed_words(axis); word++)
            window->failed[word] &= gone->failed[word];
        remove_window(&self->schedule, gone);
    }
    if (after)
        after->same_stretch = false;
    const bool opens = axis->closed;
    if (opens)
        left = open_circle(self, axis, first_piece);

    for (size_t index = first_piece; index <= self->hits.count; index++) {
        const bool is_last = index == self->hits.count;
        const axis_span piece = is_last ? (axis_span){left.end, left.end}
                                        : span_of(axis, &self->hits.alignments[index]);
        if (piece.start >= left.start + axis->shortest) {
            hit_window *added = NULL;
            TRY(insert_window(axis, previous, window, (axis_span){left.start, piece.start}, &added,
                              error));
            added->same_stretch = index == first_piece && joined_before;
            added->beside_hit = !opens;
            if (is_last && joined_after)
                after->same_stretch = true;
            TRY(schedule_window(&self->schedule, added, error));
            for (previous = added; previous->next != after;)
                previous = previous->next;
        }
        left.start = piece.end;
    }
    return ADIAG_OK;
}

static adiag_status run_round(hit_finder *self, adiag_error *error)
{
    hit_window **aligned = self->schedule.unknown.at;
    const size_t count = self->schedule.unknown.count;
    TRY(align_windows(self->owner, aligned, count, error));
    self->schedule.unknown.count = self->queue.count = 0;
    /* Where a whole stretch is queued, once is enough. */
    for (size_t index = 0; index < count; index++) {
        const bool follows =
            index && aligned[index]->same_stretch && aligned[index]->previous == aligned[index - 1];
        const hit_axis *axis = aligned[index]->axis;
        if (!follows || !axis->closed)
            TRY(queue_around(self, aligned[index], error));
    }
    for (size_t index = 0; index < count; index++)
        if (aligned[index]->state == WINDOW_EMPTY)
            remove_window(&self->schedule, aligned[index]);

    for (size_t index = 0; index < self->queue.count; index++) {
        hit_window *window = self->queue.at[index];
        window->queued = false;
        bool is_hit = false;
        if (window->state == WINDOW_PASSES)
            TRY(judge_window(self, window, &is_hit, error));
        if (is_hit)
            TRY(take_hit(self, window, error));
    }
    free_removed(&self->schedule);
    return ADIAG_OK;
}

/* ---- Many axes at a time ---- */

static void clear_axis(hit_finder *self, hit_axis *axis)
{
    while (axis->first)
        remove_window(&self->schedule, axis->first);
}

/* A circle's best starts in its first lap. */
static adiag_status start_axis(hit_axis *axis, adiag_error *error)
{
    const size_t end =
        axis->closed ? MIN(axis->length, axis->length / 2 + axis->longest) : axis->length;
    return end ? insert_window(axis, NULL, NULL, (axis_span){0, end}, &(hit_window *){NULL}, error)
               : ADIAG_OK;
}

/* Forgets the hits of a circle that was opened at its origin, and takes it up again as a whole. */
static adiag_status close_circle(hit_finder *self, hit_axis *axis, adiag_error *error)
{
    size_t kept = 0;
    for (const adiag_alignment *found = self->hits.alignments;
         found < self->hits.alignments + self->hits.count; found++)
        if (&self->jobs[found->query] != axis->job || found->reverse != axis->reverse)
            self->hits.alignments[kept++] = *found;
    self->hits.count = kept;
    *axis = axis_of_job(self->owner, &self->least_scores, axis->job, axis->reverse);
    return start_axis(axis, error);
}

/* Only the laps of a circle can give one strand two hits with one start. */
static int along_axis(const void *left, const void *right, void *axis)
{
    const adiag_alignment *one = left, *other = right;
    if (one->query != other->query)
        return one->query < other->query ? -1 : 1;
    if (span_of(axis, one).start != span_of(axis, other).start)
        return span_of(axis, one).start < span_of(axis, other).start ? -1 : 1;
    if (one->reverse != other->reverse)
        return one->reverse - other->reverse;
    return (one->query_start > other->query_start) - (one->query_start < other->query_start);
}

/* Hits are found in no order. This tells those that start before `limit`, which nothing can
 * precede. */
static adiag_status tell_hits(hit_finder *self, size_t limit, adiag_error *error)
{
    if (self->hits.count == 0)
        return ADIAG_OK;
    FREED_BY(results_clear) adiag_results all = self->hits;
    self->hits = (adiag_results){0};
    for (adiag_alignment *found = all.alignments; found < all.alignments + all.count; found++)
        move_to_first_lap(found, self->owner->batch.targets[found->target].length);
    qsort_r(all.alignments, all.count, sizeof *all.alignments, along_axis, self->axes.at);
    for (size_t index = 0; index < all.count; index++) {
        adiag_alignment found = all.alignments[index];
        const size_t number = found.query;
        found.query = self->jobs[number].query;
        if (span_of(self->axes.at, &found).start >= limit)
            TRY(results_append(&self->hits, &all.alignments[index], error));
        else if (row_columns_pass(self->owner, &found))
            TRY(self->listener->take(self->listener->user, number, &found, error));
    }
    return ADIAG_OK;
}

/* Works through the axes in hand, moving the horizon by so many letters at a time. */
static adiag_status run_axes(hit_finder *self, size_t letters, adiag_error *error)
{
    hit_axis *const axes = self->axes.at;
    size_t leftmost = 0;
    for (self->schedule.horizon = letters; leftmost != SIZE_MAX;
         self->schedule.horizon += letters) {
        for (hit_axis *axis = axes; axis < axes + self->axes.count; axis++)
            for (hit_window *window = axis->first, *next; window; window = next) {
                next = window->next;
                if (window->state == WINDOW_UNKNOWN)
                    TRY(schedule_window(&self->schedule, window, error));
            }
        while (self->schedule.unknown.count)
            TRY(run_round(self, error));
        leftmost = SIZE_MAX;
        for (hit_axis *axis = axes; axis < axes + self->axes.count; axis++) {
            if (axis->region_count)
                clear_axis(self, axis);
            if (axis->meets_origin)
                TRY(close_circle(self, axis, error));
            leftmost = axis->first ? MIN(leftmost, axis->first->start) : leftmost;
        }
        TRY(tell_hits(self, leftmost, error));
    }
    return ADIAG_OK;
}

/* The most bytes that the hits of a job's strand could take. */
static double hit_bytes(const hit_axis *axis)
{
    const candidate *source = axis->job->targets;
    size_t letters = source->region_count ? 0 : axis->length;
    for (size_t at = 0; at < source->region_count; at++)
        letters += source->regions[at].end - source->regions[at].start;
    const size_t most_hits = letters / axis->shortest + 1;
    return (double)most_hits * (HIT_BYTES + (double)axis->job->count / CHAR_BIT);
}

/* Takes up jobs from `*next` on, and gives the most bytes that their hits could take. A job that is
 * too large for the budget goes alone and without its regions. */
static adiag_status list_axes(hit_finder *self, size_t *next, size_t count, double allowed,
                              double *bytes, adiag_error *error)
{
    const call *owner = self->owner;
    self->axes.count = 0;
    for (*bytes = 0; *next < count && self->axes.count < MOST_AXES; ++*next) {
        if (self->settled && self->settled[*next])
            continue;
        hit_axis axis = axis_of_job(owner, &self->least_scores, &self->jobs[*next],
                                    owner->options.strand == ADIAG_STRAND_REVERSE);
        const size_t strands = axis.along_query ? 1 : strand_count(owner);
        const double more = (double)strands * hit_bytes(&axis);
        if (self->axes.count && *bytes + more > allowed)
            break;
        *bytes += more;
        for (size_t strand = 0; strand < strands; strand++, axis.reverse = true) {
            hit_axis narrowed_axis = axis;
            if (*bytes > allowed || take_regions(&narrowed_axis))
                TRY(APPEND(self->axes, narrowed_axis, error));
        }
    }
    return ADIAG_OK;
}

static adiag_status take_best(void *user, row_source source, adiag_alignment *best,
                              adiag_error *error)
{
    hit_finder *self = user;
    TRY(cut_into_hits(self, best, error));
    adiag_alignment *piece = self->hits.alignments;
    const bool passes = self->hits.count == 1 && piece->score == best->score &&
                        piece->target_end > piece->target_start &&
                        row_columns_pass(self->owner, piece);
    self->settled[source.number] = passes;
    self->unsettled += !passes;
    self->hits.count = 0;
    return passes ? self->listener->take(self->listener->user, source.number, piece, error)
                  : ADIAG_OK;
}

/* Pairs that the caller named are mostly related. If a pair's best alignment is uncut and passes,
 * it is its one row, and the other strand need only be shown to score less. That is tried until
 * most have failed. */
static adiag_status try_best_alignments(hit_finder *self, size_t count, adiag_error *error)
{
    self->settled = allocate_zeroed(count, sizeof *self->settled, error);
    row_queue queue = {{self->owner, KNOWN_PAIR, .keeper = &queue.cigars}, take_best, .user = self};
    adiag_status status = self->settled ? ADIAG_OK : ADIAG_ERROR_MEMORY;
    for (size_t number = 0; number < count && status == ADIAG_OK && 2 * self->unsettled <= number;
         number++) {
        const hit_job *work = &self->jobs[number];
        self->settled[number] = true;
        status = queue_row(&queue, (adiag_alignment){work->query, .target = work->targets->target},
                           work->least_score, (row_source){.number = number}, error);
        if (status == ADIAG_OK && number == SAMPLED_PAIRS)
            status = queue_flush(&queue, error);
    }
    return queue_finish(&queue, status, error);
}

static adiag_status run_jobs(hit_finder *self, size_t count, adiag_error *error)
{
    const call *owner = self->owner;
    if (owner->batch.pairs && owner->options.hits == ADIAG_HITS_BEST && !divides_query(owner) &&
        !has_circles(owner))
        TRY(try_best_alignments(self, count, error));
    const double allowed = (double)owner->context->budget / BUDGET_DIVISOR;
    for (size_t next = 0; next < count;) {
        double bytes = 0;
        TRY(list_axes(self, &next, count, allowed, &bytes, error));
        for (hit_axis *axis = self->axes.at; axis < self->axes.at + self->axes.count; axis++)
            TRY(start_axis(axis, error));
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
    const bool by_default = isnan(owner->filter.max_drop);
    /* The margin is for the rounding of a drop with decimals. */
    const double max_drop =
        by_default ? DEFAULT_DROP_MATCHES * (double)owner->scoring->scheme.highest
                   : fmin(owner->filter.max_drop * owner->scoring->scale + 1e-3, UINT32_MAX);
    hit_finder self = {.owner = owner,
                       .jobs = jobs,
                       .listener = listener,
                       .max_drop = (int64_t)max_drop,
                       .cuts_inversions = by_default && owner->options.hits == ADIAG_HITS_SPLIT &&
                                          strand_count(owner) == 2,
                       .schedule.protein = owner->scoring->alphabet.kind == ADIAG_ALPHABET_PROTEIN};
    const adiag_status status = run_jobs(&self, count, error);
    for (size_t index = 0; index < self.axes.count; index++)
        clear_axis(&self, &self.axes.at[index]);
    free_removed(&self.schedule);
    results_clear(&self.hits);
    free(self.axes.at);
    free(self.schedule.unknown.at);
    free(self.queue.at);
    free(self.settled);
    return status;
}
