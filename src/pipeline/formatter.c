#include "pipeline/formatter.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "base/status.h"

#include <stdlib.h>

/* A page is cut when it weighs this much. A row weighs its letters and a fixed part, which
 * keeps it under a few megabytes in every format. */
enum { PAGE_WEIGHT = 1 << 20, ROW_WEIGHT = 128 };

/* Threads take pages in order, and each writes its own when those before it are out. */
typedef struct format_job {
    const formatter *owner;
    const result_batch *results;
    size_t page_count;
    pthread_mutex_t lock;
    pthread_cond_t turned;
    size_t turn;
    bool failed; /* belongs to whichever thread has the turn */
} format_job;

/* Appends the rows of one query, whose alignments start at *next. */
static chosen_row *choose_for_query(const formatter *self, const result_batch *results,
                                    size_t query, size_t *next, chosen_row *out)
{
    chosen_row *best = NULL;
    for (const size_t count = result_count(results); *next < count; ++*next) {
        const adiag_alignment *alignment = result_alignment(results, *next);
        if (alignment->query != query)
            break;
        if (!result_is_shown(results, alignment, self->report, &self->filter))
            continue;
        *out = (chosen_row){alignment, query, true};
        if (results->knows_primary
                ? result_row(results, query, alignment).target.number == results->primary
                : !best || alignment->score > best->alignment->score)
            best = out;
        out++;
    }
    if (best)
        best->secondary = false;
    else if (self->report->format->maps_reads && !results->knows_primary)
        *out++ = (chosen_row){NULL, query, false};
    return out;
}

static size_t weight_of(const format_job *work, const chosen_row *row)
{
    const adiag_alignment *found = row->alignment;
    const block_slice *queries = &work->results->sides[QUERY];
    const size_t query_letters =
        found && !work->owner->report->format->maps_reads
            ? found->query_end - found->query_start
            : queries->block->records.sequences[queries->first + row->query].length;
    return ROW_WEIGHT + query_letters + (found ? found->target_end - found->target_start : 0);
}

static adiag_status plan_pages(formatter *self, format_job *work, adiag_error *error)
{
    const size_t query_count = work->results->sides[QUERY].count;
    const size_t most = result_count(work->results) + query_count;
    TRY(RESERVE(self->rows, most, error));
    TRY(RESERVE(self->cuts, most + 1, error));
    chosen_row *end = self->rows.at;
    for (size_t query = 0, next = 0; query < query_count; query++)
        end = choose_for_query(self, work->results, query, &next, end);

    const size_t count = (size_t)(end - self->rows.at);
    self->cuts.at[0] = 0;
    for (size_t i = 0, weight = 0; i < count; i++) {
        weight += weight_of(work, &self->rows.at[i]);
        if (weight >= PAGE_WEIGHT || i + 1 == count) {
            self->cuts.at[++work->page_count] = i + 1;
            weight = 0;
        }
    }
    return ADIAG_OK;
}

static adiag_status fill_page(const format_job *work, size_t number, report_page *page,
                              adiag_error *error)
{
    const formatter *self = work->owner;
    for (size_t i = self->cuts.at[number]; i < self->cuts.at[number + 1]; i++) {
        report_row row =
            result_row(work->results, self->rows.at[i].query, self->rows.at[i].alignment);
        row.secondary = self->rows.at[i].secondary;
        TRY(report_add_row(self->report, &row, page, error));
    }
    return report_seal_page(self->report, page, error);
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
    TRY(plan_pages(self, &work, error));
    /* The header waits for the first batch, so that a run that fails at once prints nothing. */
    if (!self->report->begun) {
        progress_pause();
        const adiag_status status = report_begin(self->report, error);
        progress_resume();
        TRY(status);
    }
    return workers_run(self->pool, work.page_count, format_page, &work, error);
}

adiag_status formatter_start(formatter *self, alignment_report *report, adiag_filter filter,
                             int threads, adiag_error *error)
{
    *self = (formatter){.report = report, .filter = filter};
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
    free(self->cuts.at);
}
