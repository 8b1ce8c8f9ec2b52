#include "pipeline/formatter.h"

#include "base/numbers.h"
#include "pipeline/thread.h"

#include <stdlib.h>

/* A run of rows is cut when it weighs this much. A row weighs its letters and a fixed part, which
 * keeps a page under a few megabytes in every format. */
enum { RUN_WEIGHT = 1 << 20, ROW_WEIGHT = 128 };

typedef struct chosen_row {
    const adiag_alignment *alignment;
    size_t query;
    bool secondary;
} chosen_row;

/* Threads take runs in order, and each writes its page when the runs before it are out. */
typedef struct format_job {
    alignment_report *report;
    const result_batch *results;
    const chosen_row *rows;
    const size_t *cuts; /* run k is rows cuts[k] to cuts[k + 1] */
    size_t run_count;
    atomic_size_t next_run;
    pthread_mutex_t lock;
    pthread_cond_t turned;
    size_t turn;
    adiag_status status; /* these two belong to whichever thread has the turn */
    adiag_error *error;
} format_job;

struct press {
    report_page page;
    format_job *work;
    pthread_t thread;
};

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
        found && !work->report->format->maps_reads
            ? found->query_end - found->query_start
            : queries->block->records.sequences[queries->first + row->query].length;
    return ROW_WEIGHT + query_letters + (found ? found->target_end - found->target_start : 0);
}

static bool plan_pages(formatter *self, format_job *work)
{
    const size_t query_count = work->results->sides[QUERY].count;
    const size_t most = result_count(work->results) + query_count;
    chosen_row *rows = (chosen_row *)byte_buffer_room(&self->rows, most * sizeof(*rows));
    size_t *cuts = (size_t *)byte_buffer_room(&self->cuts, (most + 1) * sizeof(*cuts));
    if (!rows || !cuts)
        return false;
    chosen_row *end = rows;
    for (size_t query = 0, next = 0; query < query_count; query++)
        end = choose_for_query(self, work->results, query, &next, end);

    const size_t count = (size_t)(end - rows);
    cuts[0] = 0;
    for (size_t i = 0, weight = 0; i < count; i++) {
        weight += weight_of(work, &rows[i]);
        if (weight >= RUN_WEIGHT || i + 1 == count) {
            cuts[++work->run_count] = i + 1;
            weight = 0;
        }
    }
    work->rows = rows;
    work->cuts = cuts;
    return true;
}

static adiag_status format_run(const format_job *work, size_t run, report_page *page,
                               adiag_error *error)
{
    for (size_t i = work->cuts[run]; i < work->cuts[run + 1]; i++) {
        report_row row = result_row(work->results, work->rows[i].query, work->rows[i].alignment);
        row.secondary = work->rows[i].secondary;
        TRY(work->report->format->row(work->report, &row, page, error));
    }
    return report_seal_page(work->report, page, error);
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

static void *run_press(void *argument)
{
    struct press *self = argument;
    format_job *work = self->work;
    bool going = true;
    for (size_t run; going && (run = work->next_run++) < work->run_count;) {
        adiag_error error;
        const adiag_status formatted = format_run(work, run, &self->page, &error);
        pthread_mutex_lock(&work->lock);
        while (work->turn != run)
            pthread_cond_wait(&work->turned, &work->lock);
        pthread_mutex_unlock(&work->lock);

        if (work->status == ADIAG_OK && formatted != ADIAG_OK) {
            work->status = formatted;
            *work->error = error;
        }
        if (work->status == ADIAG_OK)
            work->status = write_page(work->report, &self->page, work->error);
        going = work->status == ADIAG_OK;

        pthread_mutex_lock(&work->lock);
        work->turn++;
        pthread_cond_broadcast(&work->turned);
        pthread_mutex_unlock(&work->lock);
    }
    return NULL;
}

/* A thread that cannot start leaves its share to the others. */
static void run_presses(struct press *presses, size_t count, format_job *work)
{
    for (size_t i = 0; i < count; i++)
        presses[i].work = work;
    size_t started = 1;
    adiag_error ignored;
    while (started < count && start_thread(&presses[started].thread, run_press, &presses[started],
                                           &ignored) == ADIAG_OK)
        started++;
    run_press(&presses[0]);
    for (size_t i = 1; i < started; i++)
        pthread_join(presses[i].thread, NULL);
}

adiag_status format_and_write(formatter *self, const result_batch *results, adiag_error *error)
{
    format_job work = {.report = self->report,
                       .results = results,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .turned = PTHREAD_COND_INITIALIZER,
                       .error = error};
    if (!self->presses)
        self->presses = calloc(self->threads, sizeof(*self->presses));
    if (!self->presses || !plan_pages(self, &work))
        return OUT_OF_MEMORY(error);
    /* The header waits for the first parcel, so that a run that fails at once prints nothing. */
    if (!self->report->begun) {
        progress_pause();
        work.status = report_begin(self->report, error);
        progress_resume();
    }
    if (work.status == ADIAG_OK && work.run_count > 0)
        run_presses(self->presses, MIN(self->threads, work.run_count), &work);
    return work.status;
}

void formatter_free(formatter *self)
{
    for (size_t i = 0; self->presses && i < self->threads; i++)
        report_page_free(&self->presses[i].page);
    free(self->presses);
    free(self->rows.bytes);
    free(self->cuts.bytes);
}
