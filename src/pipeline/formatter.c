#include "pipeline/formatter.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "base/status.h"

#include <stdlib.h>

/* A page is cut when it weighs this much. A row weighs its letters and a fixed part, which
 * keeps it under a few megabytes in every format. */
enum { PAGE_WEIGHT = 1 << 20, ROW_WEIGHT = 128, SMALL_ROWS = PAGE_WEIGHT / ROW_WEIGHT };
/* In SAM a part of a split query lists all the others, and weighs this much more for each. */
enum { LISTED_PART_WEIGHT = 64 };

/* Threads take pages in order, and each writes its own when those before it are out. */
typedef struct format_job {
    const formatter *owner;
    const result_batch *results; /* NULL for the pages that close a report */
    size_t page_count;
    pthread_mutex_t lock;
    pthread_cond_t turned;
    size_t turn;
    bool failed; /* belongs to whichever thread has the turn */
} format_job;

static bool is_split(const formatter *self)
{
    return self->how->hits == ADIAG_HITS_SPLIT;
}

/* Appends the rows of one query, whose alignments start at *next. */
static chosen_row *choose_for_query(const formatter *self, const result_batch *results,
                                    size_t query, size_t *next, chosen_row *out)
{
    const report_format *format = self->report->format;
    const chosen_row *first = out;
    for (const size_t count = adiag_results_count(results->alignments); *next < count; ++*next) {
        const adiag_alignment *alignment = adiag_results_get(results->alignments, *next);
        if (alignment->query != query)
            break;
        if (report_shows(self->report, alignment))
            *out++ = (chosen_row){alignment, query};
    }
    if (out == first && !results->lacks_primary &&
        (format->maps_reads || format->shows_unaligned_queries) &&
        result_query(results, query).number >= self->next_query)
        *out++ = (chosen_row){NULL, query};
    return out;
}

static size_t choose_rows(formatter *self, const result_batch *results)
{
    const size_t count = adiag_results_count(results->alignments);
    size_t query = results->first_query,
           end = results->unfinished ? 0 : results->sides[QUERY].count;
    if (count > 0) {
        query = MIN(query, adiag_results_get(results->alignments, 0)->query);
        end = MAX(end, adiag_results_get(results->alignments, count - 1)->query + 1);
    }
    chosen_row *out = self->rows.at;
    for (size_t next = 0; query < end; query++)
        out = choose_for_query(self, results, query, &next, out);
    if (out > self->rows.at)
        self->next_query = result_query(results, out[-1].query).number + 1;
    return (size_t)(out - self->rows.at);
}

static void set_row(report_row *row, const formatter *self, const result_batch *results,
                    chosen_row chosen)
{
    row->query = result_query(results, chosen.query);
    row->alignment = chosen.alignment;
    row->secondary = chosen.alignment &&
                     (chosen.alignment->role != ADIAG_ROLE_PRIMARY || results->lacks_primary);
    if (chosen.alignment)
        row->target = result_target(results, chosen.alignment->target);
    else if (results->paired)
        row->target = result_target(results, chosen.query);
    else if (results->sides[TARGET].count == 1 && self->report->target_count == 1)
        row->target = result_target(results, 0);
    else
        row->target = (row_side){0};
}

/* Gives each part of a split query the list of them all. */
static adiag_status link_parts(formatter *self, const result_batch *results, size_t count,
                               adiag_error *error)
{
    TRY(RESERVE(self->parts, count, error));
    const chosen_row *rows = self->rows.at;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && rows[end].query == rows[first].query)
            end++;
        for (size_t i = first; i < end; i++) {
            set_row(&self->parts.at[i], self, results, rows[i]);
            self->parts.at[i].parts = &self->parts.at[first];
            self->parts.at[i].part_count = end - first;
        }
    }
    return ADIAG_OK;
}

static size_t weight_of(const formatter *self, const result_batch *results, size_t index)
{
    const chosen_row *row = &self->rows.at[index];
    const adiag_alignment *found = row->alignment;
    const size_t weight = ROW_WEIGHT + (found ? found->target_end - found->target_start : 0);
    if (found && !self->report->format->maps_reads)
        return weight + found->query_end - found->query_start;
    const size_t listed = is_split(self) ? self->parts.at[index].part_count - 1 : 0;
    return weight + result_query(results, row->query).sequence.length + listed * LISTED_PART_WEIGHT;
}

static adiag_status plan_pages(formatter *self, format_job *work, adiag_error *error)
{
    /* Rows without a CIGAR are all shown, and none is marked primary, so they need no choosing. */
    if (has_small_rows(self->how)) {
        work->page_count = DIVIDE_UP(adiag_results_count(work->results->alignments), SMALL_ROWS);
        return ADIAG_OK;
    }
    const size_t most =
        adiag_results_count(work->results->alignments) + work->results->sides[QUERY].count;
    TRY(RESERVE(self->rows, most, error));
    TRY(RESERVE(self->cuts, most + 1, error));
    const size_t count = choose_rows(self, work->results);
    if (is_split(self))
        TRY(link_parts(self, work->results, count, error));
    self->cuts.at[0] = 0;
    for (size_t i = 0, weight = 0; i < count; i++) {
        weight += weight_of(self, work->results, i);
        if (weight >= PAGE_WEIGHT || i + 1 == count) {
            self->cuts.at[++work->page_count] = i + 1;
            weight = 0;
        }
    }
    return ADIAG_OK;
}

static adiag_status fill_small_rows(const format_job *work, size_t first, report_page *page,
                                    adiag_error *error)
{
    const size_t end = MIN(first + SMALL_ROWS, adiag_results_count(work->results->alignments));
    report_row row = {0};
    for (size_t i = first; i < end; i++) {
        const adiag_alignment *found = adiag_results_get(work->results->alignments, i);
        set_row(&row, work->owner, work->results, (chosen_row){found, found->query});
        TRY(report_add_row(work->owner->report, &row, page, error));
    }
    return ADIAG_OK;
}

static adiag_status fill_page(const format_job *work, size_t number, report_page *page,
                              adiag_error *error)
{
    const formatter *self = work->owner;
    if (!work->results)
        return self->report->format->closing_page(self->report, number, page, error);
    if (has_small_rows(self->how))
        return fill_small_rows(work, number * SMALL_ROWS, page, error);
    const bool linked = is_split(self);
    report_row row = {0};
    for (size_t i = self->cuts.at[number]; i < self->cuts.at[number + 1]; i++) {
        if (!linked)
            set_row(&row, self, work->results, self->rows.at[i]);
        TRY(report_add_row(self->report, linked ? &self->parts.at[i] : &row, page, error));
    }
    return ADIAG_OK;
}

static adiag_status write_page(alignment_report *report, report_page *page, adiag_error *error)
{
    if (report->out->terminal)
        progress_pause();
    const adiag_status status = report_write_page(report, page, error);
    if (report->out->terminal)
        progress_resume();
    return status;
}

static adiag_status format_page(void *shared, size_t number, int worker, adiag_error *error)
{
    format_job *work = shared;
    report_page *page = &work->owner->pages[worker];
    adiag_status status = fill_page(work, number, page, error);
    if (status == ADIAG_OK)
        status = report_seal_page(work->owner->report, page, error);
    pthread_mutex_lock(&work->lock);
    while (work->turn != number)
        pthread_cond_wait(&work->turned, &work->lock);
    pthread_mutex_unlock(&work->lock);

    if (status == ADIAG_OK && !work->failed)
        status = write_page(work->owner->report, page, error);
    work->failed |= status != ADIAG_OK;

    pthread_mutex_lock(&work->lock);
    work->turn++;
    pthread_cond_broadcast(&work->turned);
    pthread_mutex_unlock(&work->lock);
    return status;
}

adiag_status format_and_write(formatter *self, const result_batch *results, adiag_error *error)
{
    format_job work = {.owner = self,
                       .results = results,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .turned = PTHREAD_COND_INITIALIZER};
    /* The header waits for the first batch, so that a run that fails at once prints nothing. */
    if (!self->report->begun) {
        progress_pause();
        const adiag_status status = report_begin(self->report, error);
        progress_resume();
        TRY(status);
    }
    if (results)
        TRY(plan_pages(self, &work, error));
    else if (self->report->format->closing_pages)
        work.page_count = self->report->format->closing_pages(self->report);
    return workers_run(self->pool, work.page_count, format_page, &work, error);
}

adiag_status formatter_end(formatter *self, adiag_error *error)
{
    TRY(format_and_write(self, NULL, error));
    return report_end(self->report, error);
}

adiag_status formatter_start(formatter *self, alignment_report *report,
                             const adiag_align_options *how, int threads, adiag_error *error)
{
    *self = (formatter){.report = report, .how = how};
    self->pages = allocate_zeroed((size_t)threads, sizeof(*self->pages), error);
    return self->pages ? workers_create(threads, &self->pool, error) : ADIAG_ERROR_MEMORY;
}

void formatter_free(formatter *self)
{
    for (int i = 0; self->pool && i < workers_count(self->pool); i++)
        report_page_free(&self->pages[i]);
    workers_free(self->pool);
    free(self->pages);
    free(self->rows.at);
    free(self->parts.at);
    free(self->cuts.at);
}
