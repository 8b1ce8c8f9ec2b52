/* The holes become rows of their own, each a pair of slices. They go to the engines in up to three
 * lists, as the first and last of a pair keep its mode at their outer end. */
#include "base/status.h"
#include "pairs/stages.h"

typedef struct hole_batch {
    const pair_list *list;
    size_t count;
    hole *holes;
    adiag_alignment *alignments;
    size_t *chosen;
    int32_t *least_scores;
    adiag_results *cigars;
} hole_batch;

static void list_holes(hole_batch *self, const narrowed_pair *one)
{
    slice_pair both = slices_at(self->list, one->index);
    both.query.reverse = one->result.reverse;
    for (const hole *area = one->holes; area < one->holes + one->hole_count; area++) {
        const size_t i = (size_t)area->i, j = (size_t)area->j;
        self->holes[self->count] = *area;
        self->alignments[self->count++] =
            row_of_slices(self->list->owner, slice_part(both.query, i, i + (size_t)area->m),
                          slice_part(both.target, j, j + (size_t)area->n));
    }
}

static uint32_t free_ends_of(const scoring_scheme *scheme, const hole *area)
{
    if (scheme->local)
        return area->first || area->last ? scheme->free_ends : 0;
    return scheme->free_ends & ((area->first ? FREE_STARTS : 0U) | (area->last ? FREE_ENDS : 0U));
}

static adiag_status fill_those_with(hole_batch *self, uint32_t free_ends, adiag_error *error)
{
    const scoring_scheme *scheme = &self->list->scoring->scheme;
    pair_list list = {.owner = self->list->owner,
                      .rows = self->alignments,
                      .known = KNOWN_STRAND,
                      .sliced = true,
                      .keeper = self->list->keeper ? self->cigars : NULL,
                      .least_scores = self->least_scores};
    double live_cells = 0;
    for (size_t at = 0; at < self->count; at++) {
        const hole *area = &self->holes[at];
        if (free_ends_of(scheme, area) != free_ends)
            continue;
        self->least_scores[list.count] = area->least_score;
        self->chosen[list.count++] = at;
        list.cells += (double)area->m * area->n;
        live_cells += area->live_cells;
    }
    if (list.count == 0)
        return ADIAG_OK;
    list.pruned_share = 1 - live_cells / list.cells;

    adiag_scoring scoring = *self->list->scoring;
    scoring.scheme.local = scheme->local && free_ends;
    scoring.scheme.free_ends = free_ends;
    scoring.mirror = mirror_of(&scoring.scheme);
    list.scoring = &scoring;
    return fill_pairs(&list, self->chosen, error);
}

/* Puts a hole's columns in place of the run that stands for it. */
static adiag_status join_hole(const hole *area, const adiag_alignment *filled, slice_pair both,
                              cigar_builder *cigar, path *whole, adiag_error *error)
{
    const bool empty = filled->cigar_length == 0;
    const size_t bottom = filled->reverse
                              ? both.query.start + both.query.length - filled->query_start
                              : filled->query_end - both.query.start;
    const int32_t i = empty ? area->i : (int32_t)bottom;
    const int32_t j = empty ? area->j : (int32_t)(filled->target_end - both.target.start);
    if (area->last) {
        cigar->i = whole->query_end = i;
        cigar->j = whole->target_end = j;
    }
    const bool meets_below = cigar->i == i && cigar->j == j;
    for (size_t run = filled->cigar_length; run-- > 0;)
        cigar_prepend(cigar, filled->cigar[run].op, (int32_t)filled->cigar[run].length);
    return meets_below && (area->first || (cigar->i == area->i && cigar->j == area->j))
               ? ADIAG_OK
               : lost_path(error);
}

static adiag_status join_cigar(const hole_batch *self, slice_pair both, size_t first, size_t end,
                               path *whole, adiag_error *error)
{
    size_t most = whole->run_count;
    for (size_t at = first; at < end; at++)
        most += self->alignments[at].cigar_length;
    adiag_run *runs = arena_take(runs_of(self->list), most, sizeof *runs, error);
    if (!runs)
        return ADIAG_ERROR_MEMORY;
    cigar_builder cigar = {whole->query_end, whole->target_end, runs + most, runs + most};
    for (const adiag_run *run = whole->runs + whole->run_count; run-- > whole->runs;) {
        if (run->op == HOLE_OP)
            TRY(join_hole(&self->holes[first], &self->alignments[first], both, &cigar, whole,
                          error));
        else
            cigar_prepend(&cigar, run->op, (int32_t)run->length);
        first += run->op == HOLE_OP;
    }
    whole->query_start = cigar.i;
    whole->target_start = cigar.j;
    whole->runs = cigar.first;
    whole->run_count = (uint32_t)(cigar.end - cigar.first);
    return ADIAG_OK;
}

static adiag_status join_pair(const hole_batch *self, const narrowed_pair *one, size_t first,
                              adiag_error *error)
{
    const pair_list *list = self->list;
    const size_t end = first + one->hole_count;
    path whole = one->result.found;
    for (size_t at = first; at < end; at++)
        whole.score += scaled(list->scoring, self->alignments[at].score);
    if (list->keeper && whole.score >= least_score_at(list, one->index))
        TRY(join_cigar(self, slices_at(list, one->index), first, end, &whole, error));
    else
        whole.run_count = 0;
    complete_row(list, one->index, one->result.reverse, whole);
    return ADIAG_OK;
}

adiag_status fill_holes(const pair_list *list, const narrowed_pair *holed, adiag_error *error)
{
    size_t count = 0, first = 0;
    for (const narrowed_pair *one = holed; one; one = one->next)
        count += one->hole_count;
    FREED_BY(results_clear) adiag_results cigars = {0};
    hole_batch self = {list, .cigars = &cigars};
    TRY(TAKE(&cigars.runs, self.holes, count, error));
    TRY(TAKE(&cigars.runs, self.alignments, count, error));
    TRY(TAKE(&cigars.runs, self.chosen, count, error));
    TRY(TAKE(&cigars.runs, self.least_scores, count, error));
    for (const narrowed_pair *one = holed; one; one = one->next)
        list_holes(&self, one);
    for (uint32_t free_ends = 0; free_ends <= (FREE_STARTS | FREE_ENDS); free_ends++)
        TRY(fill_those_with(&self, free_ends, error));
    for (const narrowed_pair *one = holed; one; first += one->hole_count, one = one->next)
        TRY(join_pair(&self, one, first, error));
    return ADIAG_OK;
}
