/* An engine's rank rules out most windows of a long target. Sellers' table then gives each end in
 * the stretches that are left, and the span of its best alignment, which is traced as a global
 * pair. On either strand the table runs toward the query's 3' end.
 *
 *     edits    . . 3 2 1 1 2 3 . . 2 1 0 0 1 2 .      Of a level run, the site is the end with
 *     sites              ^             ^ ^            the fewest gaps, or every exact one.
 */
#include "hits/sites.h"

#include "base/status.h"
#include "core/columns.h"
#include "core/recurrence.h"
#include "pairs/pairs.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW = 256, MOST_QUERIES = 256, MOST_WINDOWS = 1 << 11, POLLED_COLUMNS = 1 << 12 };
enum { APART = 16 }; /* cells between two threads' columns */

/* A cell counts a path's edits, then the gaps among them, then the deletions among those. */
enum { GAP = 1 << 20 };
static const int64_t EDIT = (int64_t)GAP * GAP;

/* A range of a job's target, for one strand. */
typedef struct job_range {
    size_t job, target;
    uint32_t start, end;
    bool reverse;
} job_range;

typedef struct range_list {
    GROWABLE(job_range) ranges;
    size_t count;
} range_list;

typedef struct site_search {
    const call *owner;
    const hit_job *jobs;
    bool gapless;
    int32_t most; /* differences */
    size_t reach; /* the most letters of a site with its PAM */
    size_t step;  /* from one window to the next */
    adiag_scoring tracing;
    chunk codes;
    job work;
    GROWABLE(span) spans;
    GROWABLE(hit) hits;
    GROWABLE(int64_t) columns; /* of the table, one for each thread */
    range_list wholes, stretches, sites;
    const job_range *in_hand; /* the stretches whose query and letters are in `spans` */
    pthread_mutex_t lock;     /* for the sites */
    adiag_results rows;
} site_search;

static adiag_status add_range(range_list *list, job_range range, adiag_error *error)
{
    TRY(RESERVE(list->ranges, list->count + 1, error));
    list->ranges.at[list->count++] = range;
    return ADIAG_OK;
}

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

static slice query_of(const site_search *self, size_t number, bool reverse)
{
    const adiag_sequence *query = &self->owner->batch.queries[self->jobs[number].query];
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
    const size_t reach =
        2 * query_of(self, range.job, false).length + strlen(self->owner->options.pam);
    return is_circle(self->owner, range.target)
               ? MIN(reach, letters_of(self, range, false).whole->length / 3)
               : 0;
}

static adiag_status encode_spans(site_search *self, adiag_error *error)
{
    return chunk_encode(&self->codes, self->owner->scoring, self->owner->context->pool, &self->work,
                        error);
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
        TRY(chunk_add(&self->codes, false, query_of(self, wholes[at].job, wholes[at].reverse),
                      &queries[at], error));
        least_scores[at] = -self->most;
    }
    TRY(chunk_add(&self->codes, true, letters_of(self, piece, false), &all, error));
    for (size_t at = 0; at < windows; at++)
        targets[at] =
            (span){all.offset + at * step, (int32_t)MIN(step + self->reach, length - at * step)};
    TRY(encode_spans(self, error));
    const ranking wanted = {queries, count, targets, windows, windows, self->hits.at, least_scores};
    TRY(ranker->rank(ranker, &self->work, &wanted, error));
    for (size_t at = 0; at < count * windows; at++) {
        if (self->hits.at[at].score < -self->most)
            continue;
        job_range window = wholes[at / windows];
        window.start = piece.start + (uint32_t)(at % windows * step);
        window.end = MIN(window.start + (uint32_t)targets[at % windows].length, window.end);
        if (window.start < window.end)
            TRY(add_range(&self->stretches, window, error));
    }
    return ADIAG_OK;
}

/* Leaves them in order, with those that touch joined. */
static adiag_status list_stretches(site_search *self, engine *ranker, adiag_error *error)
{
    const size_t step = self->step, budget = self->owner->context->budget / 16;
    const size_t each = step * MIN(budget / (step + MOST_QUERIES * sizeof(hit)) + 1, MOST_WINDOWS);
    job_range *wholes = self->wholes.ranges.at;
    qsort(wholes, self->wholes.count, sizeof *wholes, by_target);
    for (size_t first = 0, end = 0; first < self->wholes.count; first = end) {
        job_range piece = wholes[first];
        size_t length = 0;
        for (; end < MIN(first + MOST_QUERIES, self->wholes.count) &&
               wholes[end].target == piece.target;
             end++)
            length = MAX(length, wholes[end].end);
        const bool ranks = ranker->rank && length > 2 * step;
        for (size_t at = first; !ranks && at < end; at++)
            TRY(add_range(&self->stretches, wholes[at], error));
        for (size_t start = 0; ranks && start + self->reach < length; start += each) {
            piece.start = (uint32_t)start,
            piece.end = (uint32_t)MIN(start + each + self->reach, length);
            TRY(rank_windows(self, ranker, wholes + first, end - first, piece, error));
        }
    }
    job_range *all = self->stretches.ranges.at, *kept = all, *last[2] = {NULL, NULL};
    qsort(all, self->stretches.count, sizeof *all, by_place);
    for (size_t at = 0; at < self->stretches.count; at++) {
        job_range *open = last[all[at].reverse];
        if (open && open->job == all[at].job && open->end >= all[at].start)
            open->end = all[at].end;
        else
            *(last[all[at].reverse] = kept++) = all[at];
    }
    self->stretches.count = (size_t)(kept - all);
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

/* The site that ends after so many letters of a stretch, as it is read. */
static adiag_status add_site(site_search *self, job_range stretch, int32_t rows, int32_t end,
                             int64_t cell, adiag_error *error)
{
    const int64_t letters = rows - cell / GAP % GAP + 2 * (cell % GAP);
    const slice site = slice_part(letters_of(self, stretch, stretch.reverse),
                                  (size_t)(end - letters), (size_t)end);
    if (site.start - circle_margin(self, stretch) >= site.whole->length ||
        site.length > site.whole->length)
        return ADIAG_OK;
    stretch.start = (uint32_t)on_circle(site.start, site.whole->length);
    stretch.end = stretch.start + site.length;
    pthread_mutex_lock(&self->lock);
    const adiag_status status = add_range(&self->sites, stretch, error);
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
static adiag_status scan_stretch(void *shared, size_t index, int worker, adiag_error *error)
{
    site_search *self = shared;
    const span query = self->spans.at[2 * index], target = self->spans.at[2 * index + 1];
    const uint8_t *letters = self->work.codes + target.offset;
    const int32_t rows = query.length, most = MIN(self->most, rows - !self->gapless);
    const int64_t limit = (most + 1) * EDIT, gap = self->gapless ? limit : EDIT + GAP;
    int64_t *cells = self->columns.at + (size_t)worker * (self->reach + APART);
    for (int32_t row = 0; row <= rows; row++)
        cells[row] = row ? MIN(cells[row - 1] + gap, limit) : 0;
    int64_t before = limit, best = limit; /* the last end, and the best of a run that fell to it */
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
            TRY(add_site(self, self->in_hand[index], rows, end, cell, error));
        else if (best < limit && cell / EDIT > best / EDIT)
            TRY(add_site(self, self->in_hand[index], rows, best_end, best, error));
        if (stands_alone || cell / EDIT > before / EDIT)
            best = limit;
        else if (cell / EDIT < before / EDIT || (best < limit && cell / GAP < best / GAP))
            best = cell, best_end = end;
        before = cell;
    }
    return ADIAG_OK;
}

/* ---- Rows ---- */

static adiag_status tell_sites(site_search *self, const job_range *sites, size_t count,
                               const hit_listener *listener, adiag_error *error)
{
    const call *owner = self->owner;
    adiag_results *rows = &self->rows;
    results_clear(rows);
    TRY(results_renew(rows, count, error));
    for (size_t at = 0; at < count; at++) {
        rows->alignments[at] = (adiag_alignment){self->jobs[sites[at].job].query, sites[at].target,
                                                 .reverse = sites[at].reverse};
        set_spans(&rows->alignments[at], query_of(self, sites[at].job, false),
                  letters_of(self, sites[at], false));
    }
    TRY(align_rows(owner, rows, (row_request){KNOWN_STRAND, true, true, .scoring = &self->tracing},
                   error));
    for (size_t at = 0; at < count; at++) {
        adiag_alignment *row = &rows->alignments[at];
        row->score = unscaled(owner->scoring, (int32_t)row->score / -self->tracing.scheme.lowest);
        if (row_columns_pass(owner, row))
            TRY(listener->take(listener->user, sites[at].job, row, error));
    }
    return ADIAG_OK;
}

/* Takes the stretches of some whole jobs, from `in_hand` on. */
static adiag_status find_some(site_search *self, const job_range *end, const hit_listener *listener,
                              adiag_error *error)
{
    const call *owner = self->owner;
    const size_t most = rows_at_once(owner);
    TRY(chunk_begin(&self->codes, owner, MIN(most, (size_t)(end - self->in_hand)), error));
    size_t count = 0;
    for (const job_range *next = self->in_hand; next < end; next++, count++) {
        if (count && next->job != next[-1].job && self->codes.code_count > WINDOW * most)
            break;
        TRY(RESERVE(self->spans, 2 * count + 2, error));
        span *both = self->spans.at + 2 * count;
        TRY(chunk_add(&self->codes, false, query_of(self, next->job, false), both, error));
        TRY(chunk_add(&self->codes, true, letters_of(self, *next, next->reverse), both + 1, error));
    }
    TRY(encode_spans(self, error));
    self->sites.count = 0;
    TRY(workers_run(owner->context->pool, count, scan_stretch, self, error));
    self->in_hand += count;
    qsort(self->sites.ranges.at, self->sites.count, sizeof(job_range), by_place);
    for (size_t first = 0; first < self->sites.count; first += most)
        TRY(tell_sites(self, self->sites.ranges.at + first, MIN(most, self->sites.count - first),
                       listener, error));
    return ADIAG_OK;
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

static adiag_status find_all(site_search *self, size_t count, const hit_listener *listener,
                             adiag_error *error)
{
    const call *owner = self->owner;
    size_t longest = 0;
    double cells = 0;
    for (size_t number = 0; number < count; number++) {
        const slice query = query_slice(owner, self->jobs[number].query);
        job_range whole = {number, self->jobs[number].targets->target, .reverse = query.reverse};
        whole.end =
            (uint32_t)(owner->batch.targets[whole.target].length + 3 * circle_margin(self, whole));
        for (size_t strand = 0; query.length && whole.end && strand < strand_count(owner);
             strand++) {
            TRY(add_range(&self->wholes, whole, error));
            cells += (double)query.length * whole.end;
            whole.reverse = true;
        }
        longest = MAX(longest, query.length);
    }
    if (self->wholes.count == 0)
        return ADIAG_OK;
    self->gapless = owner->options.sites == ADIAG_SITES_MISMATCHES;
    self->most = (int32_t)fmin(-owner->filter.min_score, (double)longest);
    self->reach = longest + (size_t)self->most + strlen(owner->options.pam);
    self->step = MAX(WINDOW, 2 * self->reach);
    TRY(set_tracing(self, longest, error));
    const size_t threads = (size_t)owner->context->options.threads;
    TRY(RESERVE(self->stretches.ranges, 1, error));
    TRY(RESERVE(self->sites.ranges, 1, error));
    TRY(RESERVE(self->columns, threads * (self->reach + APART), error));
    engine_set *engines = NULL;
    TRY(context_engines(owner->context, cells, 2 * EDIT_GAIN, false, &engines, error));
    TRY(list_stretches(self, engines->slots->engine, error));
    self->in_hand = self->stretches.ranges.at;
    for (const job_range *end = self->in_hand + self->stretches.count; self->in_hand < end;)
        TRY(find_some(self, end, listener, error));
    return ADIAG_OK;
}

adiag_status find_sites(const call *owner, const hit_job *jobs, size_t count,
                        const hit_listener *listener, adiag_error *error)
{
    site_search self = {.owner = owner, .jobs = jobs, .lock = PTHREAD_MUTEX_INITIALIZER};
    const adiag_status status = find_all(&self, count, listener, error);
    chunk_free(&self.codes);
    results_clear(&self.rows);
    void *const held[] = {self.spans.at,
                          self.hits.at,
                          self.columns.at,
                          self.wholes.ranges.at,
                          self.stretches.ranges.at,
                          self.sites.ranges.at};
    for (size_t at = 0; at < COUNT_OF(held); at++)
        free(held[at]);
    return status;
}
