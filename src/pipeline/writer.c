#include "pipeline/writer.h"

#include "base/numbers.h"

#include <stdlib.h>

/* A page is cut when it weighs this much. A row weighs its letters and a fixed part, which
 * keeps it under a few megabytes in every format. */
enum { PAGE_WEIGHT = 1 << 20, ROW_WEIGHT = 128 };
/* In SAM a part of a split query lists all the others, and weighs this much more for each. */
enum { LISTED_PART_WEIGHT = 64 };

static bool is_split(const writer *self)
{
    return self->how->hits == ADIAG_HITS_SPLIT;
}

/* Passes the next row, if there is one: an alignment that is shown, or a query that has none. */
static bool next_row(const writer *self, row_cursor *at)
{
    const result_batch *results = &self->results;
    const report_format *format = self->report->format;
    const adiag_alignment *found;
    while ((found = adiag_results_get(results->alignments, at->alignments)) &&
           !report_shows(self->report, found))
        at->alignments++;
    const size_t end = found ? found->query : results->unfinished ? 0 : results->sides[QUERY].count;
    if (at->queries < end && !results->lacks_primary &&
        (format->maps_reads || format->shows_unaligned_queries))
        *at = (row_cursor){at->rows + 1, at->alignments, at->queries + 1, NULL};
    else if (found)
        *at = (row_cursor){at->rows + 1, at->alignments + 1, found->query + 1, found};
    else
        return false;
    return true;
}

static void set_row(report_row *row, const writer *self, const row_cursor *after)
{
    const result_batch *results = &self->results;
    const adiag_alignment *found = after->latest;
    row->query = result_side(results, QUERY, after->queries - 1);
    row->alignment = found;
    row->secondary = found && (found->role != ADIAG_ROLE_PRIMARY || results->lacks_primary);
    if (found || results->paired)
        row->target = result_side(results, TARGET, found ? found->target : after->queries - 1);
    else if (results->sides[TARGET].count == 1 && self->report->target_count == 1)
        row->target = result_side(results, TARGET, 0);
    else
        row->target = (row_side){0};
}

/* Gives each part of a split query the list of them all. */
static void link_parts(writer *self, row_cursor at)
{
    while (next_row(self, &at)) {
        GROW(self->parts, at.rows);
        set_row(&self->parts.at[at.rows - 1], self, &at);
    }
    report_row *rows = self->parts.at;
    for (size_t first = 0, end = 0; first < at.rows; first = end) {
        while (end < at.rows && rows[end].query.number == rows[first].query.number)
            end++;
        for (size_t i = first; i < end; i++) {
            rows[i].parts = &rows[first];
            rows[i].part_count = end - first;
        }
    }
}

static size_t weight_of(const writer *self, const row_cursor *after)
{
    const adiag_alignment *found = after->latest;
    const size_t weight = ROW_WEIGHT + (found ? found->target_end - found->target_start : 0);
    if (found && !self->report->format->maps_reads)
        return weight + found->query_end - found->query_start;
    const size_t listed = is_split(self) ? self->parts.at[after->rows - 1].part_count - 1 : 0;
    return weight + result_side(&self->results, QUERY, after->queries - 1).sequence.length +
           listed * LISTED_PART_WEIGHT;
}

/* Returns their count. */
static size_t plan_pages(writer *self)
{
    const size_t count = adiag_results_count(self->results.alignments);
    const size_t first_query = result_side(&self->results, QUERY, 0).number;
    row_cursor at = {.queries = MAX(self->next_query, first_query) - first_query};
    if (is_split(self))
        link_parts(self, at);
    for (size_t page = 0;; page++) {
        GROW(self->cuts, page + 1);
        self->cuts.at[page] = at;
        if (has_small_rows(self->how)) /* there is one for each alignment, and all weigh alike */
            at.rows = at.alignments = MIN(at.rows + PAGE_WEIGHT / ROW_WEIGHT, count);
        else
            for (size_t weight = 0; weight < PAGE_WEIGHT && next_row(self, &at);)
                weight += weight_of(self, &at);
        self->next_query = first_query + at.queries;
        if (at.rows == self->cuts.at[page].rows)
            return page;
    }
}

static void fill_page(const writer *self, size_t number, report_page *page)
{
    report_row row = {0};
    row_cursor at = self->cuts.at[number];
    while (at.rows < self->cuts.at[number + 1].rows && next_row(self, &at)) {
        set_row(&row, self, &at);
        report_add_row(self->report, is_split(self) ? &self->parts.at[at.rows - 1] : &row, page);
    }
}

static adiag_status format_page(void *shared, size_t number, int worker, adiag_error *error)
{
    (void)error;
    writer *self = shared;
    report_page *page = &self->pages[worker];
    if (self->closing)
        self->report->format->closing_page(self->report, number, page);
    else
        fill_page(self, number, page);
    report_seal_page(self->report, page);
    pthread_mutex_lock(&self->lock);
    while (self->turn != number)
        pthread_cond_wait(&self->turned, &self->lock);
    pthread_mutex_unlock(&self->lock);

    if (self->run->out.terminal)
        progress_pause();
    report_write_page(self->report, page);
    if (self->run->out.terminal)
        progress_resume();

    pthread_mutex_lock(&self->lock);
    self->turn++;
    pthread_cond_broadcast(&self->turned);
    pthread_mutex_unlock(&self->lock);
    return ADIAG_OK;
}

static void write_pages(writer *self, size_t count)
{
    /* The header waits for the first batch, so that a run that fails at once prints nothing. */
    if (!self->report->begun) {
        progress_pause();
        report_begin(self->report);
        progress_resume();
    }
    self->turn = 0;
    OR_QUIT(workers_run(self->pool, count, format_page, self, &error));
}

static void *write_batch(void *argument)
{
    writer *self = argument;
    write_pages(self, plan_pages(self));
    block_hold(self->results.sides[QUERY].block, false);
    block_hold(self->results.sides[TARGET].block, false);
    adiag_results_free(self->results.alignments);
    return NULL;
}

void writer_start(writer *self, invocation *run, alignment_report *report,
                  const adiag_align_options *how)
{
    *self = (writer){run, report, how, .lock = PTHREAD_MUTEX_INITIALIZER,
                     .turned = PTHREAD_COND_INITIALIZER};
    self->pages = must_have(calloc((size_t)run->threads, sizeof(*self->pages)));
    OR_QUIT(workers_create(run->threads, &self->pool, &error));
}

void writer_send(writer *self, result_batch results)
{
    await_writer(self->run);
    self->results = results;
    self->rows_sent += adiag_results_count(results.alignments);
    block_hold(results.sides[QUERY].block, true);
    block_hold(results.sides[TARGET].block, true);
    start_thread(&self->run->writer, write_batch, self);
    self->run->writing = true;
}

void writer_end(writer *self)
{
    const report_format *format = self->report->format;
    self->closing = true;
    write_pages(self, format->closing_pages ? format->closing_pages(self->report) : 0);
    report_end(self->report);
    for (int i = 0; i < self->run->threads; i++)
        report_page_free(&self->pages[i]);
    workers_free(self->pool);
    free(self->pages);
    free(self->parts.at);
    free(self->cuts.at);
}
