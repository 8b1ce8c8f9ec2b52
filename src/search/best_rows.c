/* Aligns candidates for the best alignment of each, many at a time, and ranks those that pass. */
#include "base/status.h"
#include "pairs/pairs.h"
#include "search/rounds.h"
#include "shortcuts/windows.h"

/* Scores alone take a third to all of the time of tracing, so a pass for them pays only if it
 * leaves few cells to trace. The first whole pairs are scored to find that out. */
static const double few_cells = 0.25;
enum { SAMPLED_PAIRS = 256, FEWEST_TO_SAMPLE = 16 };

typedef struct best_rows {
    const call *owner;
    const listing *groups;
    const hit_job *chosen;
    ranker *ranks;
    row_queue pairs, regions;
    row_queue passing;    /* pairs that were scored first */
    double passing_cells; /* in one batch of pairs */
} best_rows;

/* A row that fails may hide a lesser alignment of its pair that was found in a region. */
static bool may_hide(const best_rows *self, row_source source)
{
    return self->groups->lists.at[self->chosen[source.number].group - self->groups->first]
        .had_regions;
}

static adiag_status rank_row(void *user, row_source source, adiag_alignment *row,
                             adiag_error *error)
{
    const best_rows *self = user;
    const call *owner = self->owner;
    const hit_job *chosen = &self->chosen[source.number];
    if (owner->options.score_only)
        set_spans(row, (slice){0}, (slice){0});
    if (row_columns_pass(owner, row) &&
        (row->score > 0 || may_be_reported(owner, row->query, row->target, row->score)))
        return ranker_add(self->ranks, passing_row(owner, chosen->group, row), row, error);
    if (may_hide(self, source))
        return ranker_add(self->ranks, (ranked_row){chosen->group, .verdict = ROW_FAILS}, row,
                          error);
    return ADIAG_OK;
}

static adiag_status take_pair(void *user, row_source source, adiag_alignment *row,
                              adiag_error *error)
{
    best_rows *self = user;
    const call *owner = self->owner;
    if (!may_hide(self, source) && !may_be_reported(owner, row->query, row->target, row->score))
        return ADIAG_OK;
    self->passing_cells += pair_cells(owner, row->query, row->target);
    if (self->pairs.list.keeper || owner->options.score_only)
        return rank_row(self, source, row, error);
    return queue_row(&self->passing, *row, scaled(owner->scoring, row->score), source, error);
}

/* The fill itself scores two strands, or the windows of a long target, before it traces. */
static bool is_scored_anyway(const call *owner, const hit_job *first)
{
    return strand_count(owner) == 2 ||
           is_lopsided(&owner->scoring->scheme, owner->batch.queries[first->query].length,
                       owner->batch.targets[first->targets->target].length);
}

/* In one region, or by its exact score on one strand. */
static bool is_located(const candidate *source)
{
    return source->region_count || source->exact;
}

static adiag_status add_whole_pairs(best_rows *self, size_t count, adiag_error *error)
{
    const call *owner = self->owner;
    bool scores_first = limits_score(&owner->filter) && count >= FEWEST_TO_SAMPLE;
    size_t size = MIN(scores_first ? SAMPLED_PAIRS : count, rows_at_once(owner));
    for (size_t next = 0; next < count; size = rows_at_once(owner)) {
        const bool traced = !owner->options.score_only &&
                            (!scores_first || is_scored_anyway(owner, &self->chosen[next]));
        self->pairs.list.keeper = traced ? &self->pairs.cigars : NULL;
        double cells = 0;
        self->passing_cells = 0;
        for (; next < count && size > 0; next++) {
            const hit_job *one = &self->chosen[next];
            if (is_located(one->targets))
                continue;
            const adiag_alignment row = {.query = one->query, .target = one->targets->target};
            cells += pair_cells(owner, row.query, row.target);
            TRY(queue_row(&self->pairs, row, one->least_score, (row_source){.number = next},
                          error));
            size--;
        }
        TRY(queue_flush(&self->pairs, error));
        scores_first = self->passing_cells < few_cells * cells;
    }
    return ADIAG_OK;
}

static adiag_status add_region(best_rows *self, size_t number, adiag_error *error)
{
    const call *owner = self->owner;
    const hit_job *one = &self->chosen[number];
    const candidate *source = one->targets;
    slice query = query_slice(owner, one->query);
    slice target = target_slice(owner, source->target);
    query.reverse = source->exact ? source->reverse : source->regions->reverse;
    if (!source->exact)
        target = slice_part(target, source->regions->start, source->regions->end);
    adiag_alignment row = row_of_slices(owner, query, target);
    row.score = unscaled(owner->scoring, source->bound);
    if (source->exact && owner->options.score_only)
        return rank_row(self, (row_source){.number = number}, &row, error);
    return queue_row(&self->regions, row, source->exact ? source->bound : one->least_score,
                     (row_source){.number = number}, error);
}

adiag_status add_best_rows(const listing *groups, const hit_job *chosen, size_t count,
                           ranker *ranks, adiag_error *error)
{
    const call *owner = groups->owner;
    best_rows self = {
        owner,
        groups,
        chosen,
        ranks,
        .pairs = {{owner, .known = KNOWN_PAIR}, take_pair, .user = &self},
        .passing = {{owner, KNOWN_STRAND, .keeper = &self.passing.cigars}, rank_row, .user = &self},
        .regions = {{owner, KNOWN_STRAND, .sliced = true}, rank_row, .user = &self}};
    self.regions.list.keeper = owner->options.score_only ? NULL : &self.regions.cigars;
    adiag_status status = queue_finish(&self.pairs, add_whole_pairs(&self, count, error), error);
    status = queue_finish(&self.passing, status, error);
    for (size_t number = 0; number < count && status == ADIAG_OK; number++)
        if (is_located(chosen[number].targets))
            status = add_region(&self, number, error);
    return queue_finish(&self.regions, status, error);
}
