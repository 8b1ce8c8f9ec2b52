#include "search/several_hits.h"

#include "base/status.h"
#include "hits/hit_finder.h"
#include "pairs/rows.h"
#include "search/best_scores.h"

#include <stdlib.h>

/* The parts of the budget for rows that wait for their order, and for those that go to a sink. */
enum { HELD_DIVISOR = 8, PART_DIVISOR = 32 };
static const double share_for_scores = 0.7;

/* What a job has given. */
typedef struct job_outcome {
    hit_job job;
    double best;
    size_t first_row, rows;
} job_outcome;

typedef struct hit_collection {
    const call *owner;
    adiag_results *results;
    GROWABLE(adiag_pair) pairs;
    GROWABLE(hit_job) jobs;
    GROWABLE(job_outcome) outcomes;
    size_t count;
    GROWABLE(size_t) primary_jobs; /* for each query, until it has its primary row */
    bool overflowed;
} hit_collection;

static const size_t no_job = SIZE_MAX;

/* No stretch scores more than the whole pair, so among many targets one fast pass for the scores
 * finds the only ones that can have hits. */
static adiag_status list_scoring_pairs(hit_collection *self, size_t *count, adiag_error *error)
{
    adiag_results scored = {0};
    adiag_status status =
        list_best_scores(self->owner, ADIAG_TOP_ALL, BY_TARGET, share_for_scores, &scored, error);
    if (status == ADIAG_OK)
        status = RESERVE(self->pairs, scored.count, error);
    for (*count = 0; status == ADIAG_OK && *count < scored.count; ++*count)
        self->pairs.at[*count] =
            (adiag_pair){scored.alignments[*count].query, scored.alignments[*count].target};
    results_clear(&scored);
    return status;
}

static adiag_status list_jobs(hit_collection *self, bool scores_first, adiag_error *error)
{
    const call *owner = self->owner;
    size_t count = owner->pair_count;
    if (scores_first) {
        TRY(list_scoring_pairs(self, &count, error));
    } else {
        TRY(RESERVE(self->pairs, count, error));
        for (size_t index = 0; index < count; index++)
            self->pairs.at[index] = pair_of_batch(&owner->batch, index);
    }
    const bool targets_compete = owner->searching && splits(owner);
    TRY(RESERVE(self->jobs, count, error));
    for (const adiag_pair *which = self->pairs.at; which < self->pairs.at + count; which++)
        if (targets_compete && self->count && which[-1].query == which->query)
            self->jobs.at[self->count - 1].count++;
        else
            self->jobs.at[self->count++] = (hit_job){which, 1};
    TRY(RESERVE(self->outcomes, self->count, error));
    for (size_t number = 0; number < self->count; number++)
        self->outcomes.at[number] = (job_outcome){.job = self->jobs.at[number], .best = -INFINITY};
    return ADIAG_OK;
}

static bool outgrows(const hit_collection *self, size_t divisor)
{
    const adiag_results *rows = self->results;
    return rows->count * sizeof *rows->alignments + rows->pool.used * sizeof(adiag_run) >
           context_budget(self->owner->context) / divisor;
}

static adiag_status hold_row(void *user, size_t number, const adiag_alignment *found,
                             adiag_error *error)
{
    hit_collection *self = user;
    const adiag_align_options *options = &self->owner->options;
    job_outcome *outcome = &self->outcomes.at[number];
    if (outcome->rows++ == 0)
        outcome->first_row = self->results->count;
    outcome->best = fmax(outcome->best, found->score);
    if (options->sink && options->hits == ADIAG_HITS_ALL && outgrows(self, HELD_DIVISOR)) {
        results_clear(self->results);
        self->overflowed = true;
    }
    return self->overflowed ? ADIAG_OK : results_append(self->results, found, error);
}

static int by_best_hit(const void *left, const void *right)
{
    const job_outcome *one = left;
    const job_outcome *other = right;
    if (one->job.pairs->query == other->job.pairs->query && one->best != other->best)
        return one->best > other->best ? -1 : 1;
    return one->job.pairs < other->job.pairs ? -1 : 1;
}

/* Leaves the jobs that have rows, in their final order, and finds each query's best. */
static adiag_status order_jobs(hit_collection *self, bool *were_cut, adiag_error *error)
{
    const call *owner = self->owner;
    job_outcome *outcomes = self->outcomes.at;
    if (owner->searching)
        qsort(outcomes, self->count, sizeof *outcomes, by_best_hit);
    TRY(RESERVE(self->primary_jobs, owner->batch.query_count, error));
    for (size_t query = 0; query < owner->batch.query_count; query++)
        self->primary_jobs.at[query] = no_job;

    size_t kept = 0;
    for (const job_outcome *next = outcomes; next < outcomes + self->count; next++) {
        size_t *primary = &self->primary_jobs.at[next->job.pairs->query];
        if (next->rows == 0)
            continue;
        /* In a search the query's primary job is its first. */
        if (owner->searching && *primary != no_job && kept - *primary == owner->options.top) {
            *were_cut = true;
            continue;
        }
        if (*primary == no_job || next->best > outcomes[*primary].best)
            *primary = kept;
        self->jobs.at[kept] = next->job;
        outcomes[kept++] = *next;
    }
    self->count = kept;
    return ADIAG_OK;
}

/* Rows come here in their final order. */
static adiag_alignment with_role(hit_collection *self, size_t number, adiag_alignment row)
{
    size_t *primary = &self->primary_jobs.at[row.query];
    if (*primary == number && row.score == self->outcomes.at[number].best)
        *primary = no_job;
    else
        row.role = self->owner->options.hits == ADIAG_HITS_ALL ? ADIAG_ROLE_SECONDARY
                                                               : ADIAG_ROLE_SUPPLEMENTARY;
    return row;
}

static adiag_status order_held_rows(hit_collection *self, adiag_error *error)
{
    adiag_results *results = self->results;
    adiag_alignment *held = results->alignments;
    results->alignments = NULL;
    const adiag_status status = results_renew(results, results->count, error);
    results->count = 0;
    for (size_t number = 0; status == ADIAG_OK && number < self->count; number++)
        for (size_t row = 0; row < self->outcomes.at[number].rows; row++)
            results->alignments[results->count++] =
                with_role(self, number, held[self->outcomes.at[number].first_row + row]);
    free(held);
    return status;
}

static adiag_status stream_row(void *user, size_t number, const adiag_alignment *found,
                               adiag_error *error)
{
    hit_collection *self = user;
    if (outgrows(self, PART_DIVISOR)) {
        adiag_results *part = allocate(1, sizeof *part, error);
        if (!part)
            return ADIAG_ERROR_MEMORY;
        *part = *self->results;
        *self->results = (adiag_results){0};
        TRY(self->owner->options.sink(self->owner->options.user, part, error));
    }
    const adiag_alignment row = with_role(self, number, *found);
    return results_append(self->results, &row, error);
}

static adiag_status collect(hit_collection *self, adiag_error *error)
{
    const call *owner = self->owner;
    const bool scores_first = !owner->batch.pairs && owner->batch.target_count >= MANY_TARGETS;
    TRY(list_jobs(self, scores_first, error));
    TRY(find_hits(owner, self->jobs.at, self->count, scores_first ? 1 - share_for_scores : 1,
                  &(hit_listener){hold_row, self}, error));
    bool were_cut = false;
    TRY(order_jobs(self, &were_cut, error));
    TRY(self->overflowed ? find_hits(owner, self->jobs.at, self->count, 0,
                                     &(hit_listener){stream_row, self}, error)
                         : order_held_rows(self, error));
    self->results->were_cut = were_cut;
    return ADIAG_OK;
}

adiag_status find_several_hits(const call *self, adiag_results *results, adiag_error *error)
{
    hit_collection found = {.owner = self, .results = results};
    const adiag_status status = collect(&found, error);
    free(found.pairs.at);
    free(found.jobs.at);
    free(found.outcomes.at);
    free(found.primary_jobs.at);
    return status;
}
