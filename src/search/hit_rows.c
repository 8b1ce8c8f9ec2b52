/* The rows that come from the recursion of hits/: all hits of candidates, and split alignments.
 *
 * A hit's place and role depend on the best hit of every pair of its query, which is known only at
 * the end. So where the caller has a sink and hits outgrow the budget, only each pair's best is
 * ranked, and the hits are found a second time, in their final order. */
#include "base/status.h"
#include "hits/hit_finder.h"
#include "search/rounds.h"

#include <stdlib.h>

/* The parts of the budget for rows that wait for their order, and for those that go to a sink. */
enum { HELD_DIVISOR = 8, PART_DIVISOR = 32 };

static bool outgrows(const call *owner, const adiag_results *rows, size_t divisor)
{
    return rows->count * sizeof *rows->alignments + rows->pool.used * sizeof(adiag_run) >
           owner->context->budget / divisor;
}

typedef struct ranked_hits {
    const call *owner;
    const hit_job *chosen;
    ranker *ranks;
} ranked_hits;

static adiag_status rank_hit(void *user, size_t number, const adiag_alignment *found,
                             adiag_error *error)
{
    const ranked_hits *self = user;
    ranker *ranks = self->ranks;
    ranked_row entry = passing_row(self->owner, self->chosen[number].group, found);
    entry.source = self->chosen[number].targets;
    TRY(ranker_add(ranks, entry, found, error));
    if (!self->owner->options.sink || self->owner->options.hits != ADIAG_HITS_ALL ||
        ranks->order.count < 2 * ranks->settled ||
        !outgrows(self->owner, &ranks->rows, HELD_DIVISOR))
        return ADIAG_OK;
    ranks->rules.one_row = ranks->hits_dropped = true;
    ranker_settle(ranks, NULL);
    return ranker_compact(ranks, error);
}

adiag_status add_hit_rows(const listing *groups, const hit_job *chosen, size_t count, ranker *ranks,
                          adiag_error *error)
{
    const hit_listener listener = {rank_hit, &(ranked_hits){groups->owner, chosen, ranks}};
    return find_hits(groups->owner, chosen, count, &listener, error);
}

typedef struct hit_stream {
    const call *owner;
    adiag_results *results;
    adiag_results bests; /* of each job, with their roles */
} hit_stream;

static adiag_status stream_hit(void *user, size_t number, const adiag_alignment *found,
                               adiag_error *error)
{
    hit_stream *self = user;
    if (outgrows(self->owner, self->results, PART_DIVISOR)) {
        adiag_results *part = allocate(1, sizeof *part, error);
        if (!part)
            return ADIAG_ERROR_MEMORY;
        *part = *self->results;
        *self->results = (adiag_results){0};
        TRY(self->owner->options.sink(self->owner->options.user, part, error));
    }
    adiag_alignment row = *found, *best = &self->bests.alignments[number];
    row.role = ADIAG_ROLE_SECONDARY;
    if (best->role == ADIAG_ROLE_PRIMARY && row.score == best->score) {
        row.role = ADIAG_ROLE_PRIMARY;
        row.mapping_quality = best->mapping_quality;
        row.lead = best->lead;
        best->role = ADIAG_ROLE_SECONDARY;
    }
    return results_append(self->results, &row, error);
}

adiag_status stream_hits(const call *owner, const ranker *ranks, adiag_results *results,
                         adiag_error *error)
{
    hit_job *jobs = arena_take(&results->runs, ranks->order.count, sizeof *jobs, error);
    if (!jobs)
        return ADIAG_ERROR_MEMORY;
    for (size_t at = 0; at < ranks->order.count; at++)
        jobs[at] = (hit_job){results->alignments[at].query, ranks->order.at[at].source, 1,
                             .least_score = ANY_SCORE};
    hit_stream self = {owner, results, *results};
    *results = (adiag_results){0};
    const adiag_status status =
        find_hits(owner, jobs, ranks->order.count, &(hit_listener){stream_hit, &self}, error);
    results->were_cut = self.bests.were_cut;
    results_clear(&self.bests);
    return status;
}

static adiag_status append_hit(void *results, size_t number, const adiag_alignment *found,
                               adiag_error *error)
{
    (void)number;
    return results_append(results, found, error);
}

static int by_target(const void *left, const void *right)
{
    return ((const candidate *)left)->target < ((const candidate *)right)->target ? -1 : 1;
}

/* In a search a query's targets compete for its letters, and otherwise each pair stands alone. */
adiag_status add_split_rows(listing *groups, adiag_results *results, adiag_error *error)
{
    const call *owner = groups->owner;
    TRY(list_candidates(groups, AIM_ALL_ROWS, ADIAG_TOP_ALL, error));
    FREED_BY(list_free) LIST(hit_job) jobs = {0};
    for (shortlist *list = groups->lists.at; list < groups->lists.at + groups->count; list++) {
        size_t kept = 0;
        for (size_t at = 0; at < list->count; at++)
            if (may_have_rows(owner, list->query, &list->at[at]))
                list->at[kept++] = list->at[at];
        list->count = kept;
        if (list->count > 1)
            qsort(list->at, list->count, sizeof *list->at, by_target);
        const size_t each = owner->searching ? list->count : 1;
        for (size_t at = 0; at < list->count; at += each)
            TRY(APPEND(jobs,
                       ((hit_job){list->query, list->at + at, each, .least_score = ANY_SCORE}),
                       error));
    }
    return find_hits(owner, jobs.at, jobs.count, &(hit_listener){append_hit, results}, error);
}
