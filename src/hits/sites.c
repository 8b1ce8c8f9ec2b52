/* The engines rule out most short targets, and most windows of a long one. Sellers' table then
 * gives each end in the stretches that are left, and the span of its best alignment, which is
 * traced as a global pair. On either strand the table runs toward the query's 3' end.
 *
 *     edits    . . 3 2 1 1 2 3 . . 2 1 0 0 1 2 .      Of a level run, the site is the end with
 *     sites              ^             ^ ^            the fewest gaps, or every exact one.
 */
#include "hits/hit_finder.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW = 256, MOST_QUERIES = 256, MOST_WINDOWS = 1 << 11, POLLED_COLUMNS = 1 << 12 };
enum { APART = 16 }; /* cells between two threads' columns */
enum { SHORTEST_PART = 1 << 14, CODES_PER_ROW = 8 };

/* A cell counts a path's edits, then the gaps among them, then the deletions among those. */
enum { GAP = 1 << 20 };
static const int64_t EDIT = (int64_t)GAP * GAP;

/* A range of a job's target, for one strand. */
typedef struct job_range {
    size_t job, target;
    uint32_t start, end;
    bool reverse;
} job_range;

typedef LIST(job_range) range_list;

/* A part of a stretch, with its margins. Its sites start from `first` to before `end`. */
typedef struct site_scan {
    job_range range;
    size_t first, end;
    span query, letters;
} site_scan;

typedef struct site_search {
    const call *owner;
    const hit_job *jobs;
    const hit_listener *listener;
    bool gapless;
    int32_t most;   /* differences */
    size_t reach;   /* the most letters of a site with its PAM */
    size_t step;    /* from one window to the next */
    size_t margin;  /* around a part of a stretch: it must outlast any level run */
    bool outlasted; /* atomic: it did not */
    adiag_scoring tracing;
    chunk codes;
    job work;
    GROWABLE(span) spans;
    GROWABLE(hit) hits;
    LIST(site_scan) scans;
    GROWABLE(int64_t) columns; /* of the table, one for each thread */
    range_list wholes, stretches, sites;
    pthread_mutex_t lock; /* for the sites */
    row_queue traced;
} site_search;

static int by_place(const void *left, const void *right)
{
    const job_range *one = left, *other = right;
    if (one->job != other->job)
        return one->job < other->job ? -1 : 1;
    if (one->start != other->start)
        return one->start < other->start ? -1 : 1;
    return one->reverse != other->reverse ? one->reverse - other->reverse
                                          : (int)(one->end - other->end);
}

static int by_target(const void *left, const void *right)
{
    const job_range *one = left, *other = right;
    return (one->target > other->target) - (one->target < other->target);
}

static slice query_of(const site_search *self, job_range range, bool reverse)
{
    const adiag_sequence *query = &self->owner->batch.queries[self->jobs[range.job].query];
    return slice_between(query, 0, query->length, reverse);
}

static slice letters_of(const site_search *self, job_range range, bool reverse)
{
    return slice_between(&self->owner->batch.targets[range.target], range.start, range.end,
                         reverse);
}

/* A circle is read on for three margins. The sites that start in a lap after the first margin are
 * then met with all that lies around them. */
static size_t circle_margin(const site_search *self, job_range range)
{
    const size_t reach = 2 * query_of(self, range, false).length + strlen(self->owner->options.pam);
    return is_circle(self->owner, range.target)
               ? MIN(reach, letters_of(self, range, false).whole->length / 3)
               : 0;
}

static adiag_alignment row_of_range(const site_search *self, job_range range)
{
    return row_of_slices(self->owner, query_of(self, range, range.reverse),
                         letters_of(self, range, false));
}

/* ---- Stretches ---- */

/* Lists the windows in a piece of the jobs' one target that hold an alignment with few enough
 * edits. They overlap by the reach, so each site lies whole in one. */
static adiag_status rank_windows(site_search *self, engine *ranker, const job_range *wholes,
                                 size_t count, job_range piece, adiag_error *error)
{
    const size_t step = self->step, length = piece.end - piece.start;
    const size_t windows = DIVIDE_UP(length - self->reach, step);
    TRY(chunk_begin(&self->codes, self->owner, count, error));
    TRY(RESERVE(self->spans, count + windows, error));
    TRY(RESERVE(self->hits, count * windows, error));
    span *queries = self->spans.at, *targets = queries + count, all;
    int32_t least_scores[MOST_QUERIES];
    for (size_t at = 0; at < count; at++) {
        TRY(chunk_add(&self->codes, false, query_of(self, wholes[at], wholes[at].reverse),
                      &queries[at], error));
        least_scores[at] = -self->most;
    }
    TRY(chunk_add(&self->codes, true, letters_of(self, piece, false), &all, error));
    for (size_t at = 0; at < windows; at++)
        targets[at] =
            (span){all.offset + at * step, (int32_t)MIN(step + self->reach, length - at * step)};
    TRY(chunk_encode(&self->codes, self->owner->scoring, self->owner->context->pool, &self->work,
                     error));
    const ranking wanted = {queries, count, targets, windows, windows, self->hits.at, least_scores};
    TRY(ranker->rank(ranker, &self->work, &wanted, error));
    for (size_t at = 0; at < count * windows; at++) {
        if (self->hits.at[at].score < -self->most)
            continue;
        job_range window = wholes[at / windows];
        window.start = piece.start + (uint32_t)(at % windows * step);
        while ((at + 1) % windows && self->hits.at[at + 1].score >= -self->most)
            at++;
        window.end = MIN(piece.start + (uint32_t)(at % windows * step) +
                             (uint32_t)targets[at % windows].length,
                         window.end);
        if (window.start < window.end)
            TRY(APPEND(self->stretches, window, error));
    }
    return ADIAG_OK;
}

static adiag_status rank_long_targets(site_search *self, adiag_error *error)
{
    const size_t step = self->step, budget = self->owner->context->budget / 16;
    const size_t each = step * MIN(budget / (step + MOST_QUERIES * sizeof(hit)) + 1, MOST_WINDOWS);
    job_range *wholes = self->wholes.at;
    qsort(wholes, self->wholes.count, sizeof *wholes, by_target);
    double cells = 0;
    for (size_t at = 0; at < self->wholes.count; at++)
        cells += (double)query_of(self, wholes[at], false).length * wholes[at].end;
    engine_set *engines = NULL;
    TRY(context_engines(self->owner->context, cells, 2 * EDIT_GAIN, false, &engines, error));
    engine *ranker = engines->slots->engine;
    for (size_t at = 0; !ranker->rank && at < self->wholes.count; at++) /* under a tiny budget */
        TRY(APPEND(self->stretches, wholes[at], error));
    for (size_t first = 0, end = 0; ranker->rank && first < self->wholes.count; first = end) {
        job_range piece = wholes[first];
        size_t length = 0;
        for (; end < MIN(first + MOST_QUERIES, self->wholes.count) &&
               wholes[end].target == piece.target;
             end++)
            length = MAX(length, wholes[end].end);
        for (size_t start = 0; start + self->reach < length; start += each) {
            piece.start = (uint32_t)start;
            piece.end = (uint32_t)MIN(start + each + self->reach, length);
            TRY(rank_windows(self, ranker, wholes + first, end - first, piece, error));
        }
    }
    return ADIAG_OK;
}

static adiag_status take_short_target(void *stretches, row_source source, adiag_alignment *row,
                                      adiag_error *error)
{
    const job_range whole = {source.number, row->target, 0, (uint32_t)row->target_end,
                             row->reverse};
    return APPEND(*(range_list *)stretches, whole, error);
}

static adiag_status add_job(site_search *self, size_t number, row_queue *short_targets,
                            adiag_error *error)
{
    const call *owner = self->owner;
    const slice query = query_slice(owner, self->jobs[number].query);
    job_range whole = {number, self->jobs[number].targets->target, .reverse = query.reverse};
    whole.end =
        (uint32_t)(owner->batch.targets[whole.target].length + 3 * circle_margin(self, whole));
    for (size_t strand = 0; query.length && whole.end && strand < strand_count(owner); strand++) {
        if (!owner->context->kernels) /* the scalar engine is no faster than the table */
            TRY(APPEND(self->stretches, whole, error));
        else if (whole.end > 2 * self->step)
            TRY(APPEND(self->wholes, whole, error));
        else
            TRY(queue_row(short_targets, row_of_range(self, whole), -self->most,
                          (row_source){.number = number}, error));
        whole.reverse = true;
    }
    return ADIAG_OK;
}

/* Leaves them in order, with those that touch joined. */
static adiag_status list_stretches(site_search *self, size_t count, adiag_error *error)
{
    range_list *all = &self->stretches;
    row_queue short_targets = {
        {self->owner, KNOWN_STRAND, .sliced = true}, take_short_target, .user = all};
    adiag_status status = RESERVE(*all, 1, error);
    for (size_t number = 0; number < count && status == ADIAG_OK; number++)
        status = add_job(self, number, &short_targets, error);
    TRY(queue_finish(&short_targets, status, error));
    if (self->wholes.count)
        TRY(rank_long_targets(self, error));
    qsort(all->at, all->count, sizeof(job_range), by_place);
    job_range *kept = all->at, *last[2] = {NULL, NULL};
    for (const job_range *next = kept; next < all->at + all->count; next++) {
        job_range *open = last[next->reverse];
        if (open && open->job == next->job && open->end >= next->start)
            open->end = next->end;
        else
            *(last[next->reverse] = kept++) = *next;
    }
    all->count = (size_t)(kept - all->at);
    return ADIAG_OK;
}

/* ---- Ends ---- */

static bool pam_follows(const site_search *self, const uint8_t *codes, size_t count)
{
    const adiag_wildcards sides = self->owner->scoring->values.wildcards | ADIAG_WILDCARDS_QUERY;
    for (size_t at = 0; self->owner->options.pam[at]; at++) {
        const char letter = canonical_letter(ADIAG_ALPHABET_DNA, self->owner->options.pam[at]);
        if (at == count ||
            !codes_match(sides, (uint8_t)(strchr(DNA_LETTERS, letter) - DNA_LETTERS), codes[at]))
            return false;
    }
    return true;
}

/* The site that ends after so many letters of a scan, as it is read. */
static adiag_status add_site(site_search *self, const site_scan *scan, int32_t end, int64_t cell,
                             adiag_error *error)
{
    const int64_t letters = scan->query.length - cell / GAP % GAP + 2 * (cell % GAP);
    job_range range = scan->range;
    const slice site =
        slice_part(letters_of(self, range, range.reverse), (size_t)(end - letters), (size_t)end);
    if (site.start < scan->first || site.start >= scan->end || site.length > site.whole->length)
        return ADIAG_OK;
    range.start = (uint32_t)on_circle(site.start, site.whole->length);
    range.end = range.start + site.length;
    pthread_mutex_lock(&self->lock);
    const adiag_status status = APPEND(self->sites, range, error);
    pthread_mutex_unlock(&self->lock);
    return status;
}

static inline void fill_column(const job *work, const uint8_t *query, uint8_t letter,
                               int64_t *cells, int32_t rows, int64_t gap, int64_t limit)
{
    int64_t diagonal = 0, above = 0;
    for (int32_t row = 1; row <= rows; row++) {
        diagonal -= work->scheme->table[query[row - 1]][letter] * EDIT;
        const int64_t entered = MIN(MIN(diagonal, cells[row] + gap + 1), limit);
        diagonal = cells[row];
        cells[row] = above = MIN(entered, above + gap);
    }
}

/* The rows after `last` are over the limit (Ukkonen). It stays below those that chance reaches. */
static adiag_status scan_part(void *shared, size_t index, int worker, adiag_error *error)
{
    site_search *self = shared;
    const site_scan *scan = &self->scans.at[index];
    const span query = scan->query, target = scan->letters;
    const uint8_t *letters = self->work.codes + target.offset;
    const int32_t rows = query.length, most = MIN(self->most, rows - !self->gapless);
    const int64_t limit = (most + 1) * EDIT, gap = self->gapless ? limit : EDIT + GAP;
    int64_t *cells = self->columns.at + (size_t)worker * (self->reach + APART);
    for (int32_t row = 0; row <= rows; row++)
        cells[row] = row ? MIN(cells[row - 1] + gap, limit) : 0;
    int64_t before = limit, best = limit; /* the last end, and the best of a run that fell to it */
    size_t level = 0;                     /* the ends of that run so far */
    for (int32_t end = 1, best_end = 0, last = rows; end <= target.length + 1; end++) {
        while (last > 2 * most + 1 && cells[last] == limit)
            last--;
        last += last < rows;
        const int32_t left = target.length - end;
        if (left >= 0)
            fill_column(&self->work, self->work.codes + query.offset, letters[end - 1], cells, last,
                        gap, limit);
        const bool ends =
            left >= 0 && cells[rows] < limit && pam_follows(self, letters + end, (size_t)left);
        if (end % POLLED_COLUMNS == 0)
            TRY(monitor_advance(self->work.monitor, 0, error));
        if (!ends && before == limit)
            continue;
        const int64_t cell = ends ? cells[rows] : limit;
        const bool stands_alone = ends && (self->gapless || cell == 0);
        if (stands_alone)
            TRY(add_site(self, scan, end, cell, error));
        else if (best < limit && cell / EDIT > best / EDIT)
            TRY(add_site(self, scan, best_end, best, error));
        if (stands_alone || cell / EDIT > before / EDIT)
            best = limit;
        else if (cell / EDIT < before / EDIT || (best < limit && cell / GAP < best / GAP))
            best = cell, best_end = end;
        level = !stands_alone && cell / EDIT == before / EDIT ? level + 1 : 1;
        if (level + 2 * self->reach + 2 > self->margin)
            __atomic_store_n(&self->outlasted, true, __ATOMIC_RELAXED);
        before = cell;
    }
    return ADIAG_OK;
}

/* ---- Rows ---- */

static adiag_status tell_site(void *user, row_source source, adiag_alignment *row,
                              adiag_error *error)
{
    const site_search *self = user;
    row->score = unscaled(self->owner->scoring, (int32_t)row->score / -self->tracing.scheme.lowest);
    return row_columns_pass(self->owner, row)
               ? self->listener->take(self->listener->user, source.number, row, error)
               : ADIAG_OK;
}

/* Adds what a stretch has between two letters of its target. */
static adiag_status add_scan(site_search *self, job_range stretch, size_t first, size_t end,
                             adiag_error *error)
{
    const size_t lap_start = circle_margin(self, stretch);
    const size_t lap_end = lap_start + self->owner->batch.targets[stretch.target].length;
    stretch.start = (uint32_t)MAX(first - MIN(self->margin, first), stretch.start);
    stretch.end = (uint32_t)MIN(end + self->margin, stretch.end);
    site_scan scan = {stretch, MAX(first, lap_start), .end = MIN(end, lap_end)};
    TRY(chunk_add(&self->codes, false, query_of(self, stretch, false), &scan.query, error));
    TRY(chunk_add(&self->codes, true, letters_of(self, stretch, stretch.reverse), &scan.letters,
                  error));
    return APPEND(self->scans, scan, error);
}

/* The first stretch that is not done, and the letter of its target before which all is. */
typedef struct scan_place {
    const job_range *stretch;
    size_t letter;
} scan_place;

/* Scans from a place on, as far as the budget allows, and moves it. In a circle the first sites are
 * found last, so it is scanned whole. */
static adiag_status scan_some(site_search *self, scan_place *next, adiag_error *error)
{
    const call *owner = self->owner;
    const job_range *const last = self->stretches.at + self->stretches.count;
    const size_t most = CODES_PER_ROW * rows_at_once(owner);
    TRY(chunk_begin(&self->codes, owner, MIN(most / WINDOW, self->stretches.count), error));
    self->scans.count = 0;
    while (next->stretch < last && (self->codes.code_count <= most ||
                                    (next->letter && is_circle(owner, next->stretch->target)))) {
        const size_t number = next->stretch->job, first = MAX(next->letter, next->stretch->start);
        const size_t end = first + MAX(SHORTEST_PART, 4 * self->margin);
        for (const job_range *one = next->stretch;
             one < last && one->job == number && one->start < end; one++)
            if (one->end > first)
                TRY(add_scan(self, *one, first, end, error));
        while (next->stretch < last && next->stretch->job == number && next->stretch->end <= end)
            next->stretch++;
        next->letter = next->stretch < last && next->stretch->job == number ? end : 0;
    }
    TRY(chunk_encode(&self->codes, owner->scoring, owner->context->pool, &self->work, error));
    self->sites.count = 0;
    self->outlasted = false;
    return workers_run(owner->context->pool, self->scans.count, scan_part, self, error);
}

/* A gap costs a little more than a mismatch, or more than all differences together. */
static adiag_status set_tracing(site_search *self, size_t longest, adiag_error *error)
{
    self->tracing = *self->owner->scoring;
    scoring_scheme *scheme = &self->tracing.scheme;
    scheme->free_ends = 0;
    scheme->lowest = self->gapless ? -1 : -(self->most + 1);
    scheme->extend = self->most + 2;
    for (int32_t at = 0; at < SCHEME_CODES * SCHEME_CODES; at++)
        scheme->table[at / SCHEME_CODES][at % SCHEME_CODES] *= -scheme->lowest;
    self->tracing.mirror = mirror_of(scheme);
    mask_scheme_init(&self->tracing.masks, &self->tracing);
    if (!scores_fit(scheme, longest, self->reach))
        return FAIL(error, ADIAG_ERROR_LIMIT,
                    "%d differences are too many for a query of %zu letters", self->most, longest);
    return ADIAG_OK;
}

static adiag_status find_all(site_search *self, size_t count, adiag_error *error)
{
    const call *owner = self->owner;
    size_t longest = 0;
    for (size_t number = 0; number < count; number++)
        longest = MAX(longest, owner->batch.queries[self->jobs[number].query].length);
    self->gapless = owner->options.sites == ADIAG_SITES_MISMATCHES;
    self->most = (int32_t)fmin(-owner->filter.min_score, (double)longest);
    self->reach = longest + (size_t)self->most + strlen(owner->options.pam);
    self->step = MAX(WINDOW, 2 * self->reach);
    self->margin = MAX(WINDOW, 4 * self->reach);
    TRY(set_tracing(self, longest, error));
    TRY(RESERVE(self->columns, (size_t)owner->context->options.threads * (self->reach + APART),
                error));
    TRY(list_stretches(self, count, error));
    const job_range *const stretches = self->stretches.at;
    for (scan_place next = {stretches, 0}; next.stretch < stretches + self->stretches.count;) {
        const scan_place done = next;
        TRY(scan_some(self, &next, error));
        if (self->outlasted) {
            self->margin *= 4;
            next = done;
        } else if (self->sites.count) {
            const job_range *sites = self->sites.at;
            qsort(self->sites.at, self->sites.count, sizeof *sites, by_place);
            for (size_t at = 0; at < self->sites.count; at++)
                TRY(queue_row(&self->traced, row_of_range(self, sites[at]), ANY_SCORE,
                              (row_source){.number = sites[at].job}, error));
        }
    }
    return ADIAG_OK;
}

adiag_status find_sites(const call *owner, const hit_job *jobs, size_t count,
                        const hit_listener *listener, adiag_error *error)
{
    site_search self = {owner, jobs, listener, .lock = PTHREAD_MUTEX_INITIALIZER};
    self.traced = (row_queue){
        {owner, KNOWN_STRAND, &self.traced.cigars, .sliced = true, .scoring = &self.tracing},
        tell_site,
        .user = &self};
    const adiag_status status = queue_finish(&self.traced, find_all(&self, count, error), error);
    chunk_free(&self.codes);
    void *const held[] = {self.spans.at,  self.hits.at,      self.scans.at, self.columns.at,
                          self.wholes.at, self.stretches.at, self.sites.at};
    for (size_t at = 0; at < COUNT_OF(held); at++)
        free(held[at]);
    return status;
}
