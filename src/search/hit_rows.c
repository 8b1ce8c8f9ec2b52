#include "search/hit_rows.h"

#include "base/status.h"
#include "hits/hit_finder.h"
#include "search/best_scores.h"
#include "search/roles.h"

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
    const chosen_candidate *chosen;
    ranker *ranks;
} ranked_hits;

static adiag_status rank_hit(void *user, size_t number, const adiag_alignment *found,
                             adiag_error *error)
{
    const ranked_hits *self = user;
    ranker *ranks = self->ranks;
    ranked_row entry = passing_row(self->owner, self->chosen[number].group, found);
    entry.source = self->chosen[number].source;
    TRY(ranker_add(ranks, entry, found, error));
    if (!self->owner->options.sink || self->owner->options.hits != ADIAG_HITS_ALL ||
        ranks->count < 2 * ranks->settled || !outgrows(self->owner, &ranks->rows, HELD_DIVISOR))
        return ADIAG_OK;
    ranks->rules.one_row = ranks->hits_dropped = true;
    TRY(ranker_settle(ranks, NULL, error));
    return ranker_compact(ranks, error);
}

adiag_status add_hit_rows(const call *owner, const chosen_candidate *chosen, size_t count,
                          ranker *ranks, adiag_error *error)
{
    hit_job *jobs = allocate(count, sizeof *jobs, error);
    if (!jobs)
        return ADIAG_ERROR_MEMORY;
    for (size_t at = 0; at < count; at++)
        jobs[at] = (hit_job){chosen[at].query, chosen[at].source, 1, chosen[at].least};
    const hit_listener listener = {rank_hit, &(ranked_hits){owner, chosen, ranks}};
    const adiag_status status = find_hits(owner, jobs, count, &listener, error);
    free(jobs);
    return status;
}

typedef struct hit_stream {
    const call *owner;
    adiag_results *results;
    role_marker roles;
    const adiag_alignment *bests; /* of each job */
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
    adiag_alignment row = *found;
    row.role = next_role(&self->roles, found);
    row.mapping_quality = row.role == ADIAG_ROLE_PRIMARY ? self->bests[number].mapping_quality : 0;
    return results_append(self->results, &row, error);
}

adiag_status stream_hits(const call *owner, const ranker *ranks, adiag_results *results,
                         adiag_error *error)
{
    hit_stream self = {.owner = owner, .results = results};
    TRY(role_marker_init(&self.roles, results, owner->batch.query_count, ADIAG_HITS_ALL, error));
    hit_job *jobs = allocate(ranks->count, sizeof *jobs, error);
    for (size_t at = 0; jobs && at < ranks->count; at++)
        jobs[at] =
            (hit_job){results->alignments[at].query, ranks->order.at[at].source, 1, ANY_SCORE};
    adiag_results bests = *results;
    self.bests = bests.alignments;
    *results = (adiag_results){0};
    const adiag_status status =
        jobs ? find_hits(owner, jobs, ranks->count, &(hit_listener){stream_hit, &self}, error)
             : ADIAG_ERROR_MEMORY;
    results->were_cut = bests.were_cut;
    results_clear(&bests);
    free(jobs);
    free(self.roles.best);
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
    shortlist *const lists = groups->lists.at;
    size_t count = 0;
    for (size_t at = 0; at < groups->count; at++)
        count += lists[at].count;
    hit_job *jobs = arena_take(&groups->memory, count, sizeof *jobs, error), *next = jobs;
    if (!jobs)
        return ADIAG_ERROR_MEMORY;
    for (shortlist *list = lists; list < lists + groups->count; list++) {
        size_t kept = 0;
        for (size_t at = 0; at < list->count; at++)
            if (may_have_rows(owner, list->query, &list->at[at]))
                list->at[kept++] = list->at[at];
        list->count = kept;
        if (list->count > 1)
            qsort(list->at, list->count, sizeof *list->at, by_target);
        const size_t each = owner->searching ? list->count : 1;
        for (size_t at = 0; at < list->count; at += each)
            *next++ = (hit_job){list->query, list->at + at, each, ANY_SCORE};
    }
    return find_hits(owner, jobs, (size_t)(next - jobs), &(hit_listener){append_hit, results},
                     error);
}
