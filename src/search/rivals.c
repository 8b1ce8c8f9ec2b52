/* The mapping quality of a query's primary row, from the exact score of its best rival: an
 * alignment on another target or strand, or too far to one side to be a variant of the row. */
#include "base/status.h"
#include "pairs/pairs.h"
#include "search/rounds.h"

static int32_t least_rival(const call *owner, const adiag_alignment *primary)
{
    return scaled(owner->scoring, primary->score) - telling_lead(owner);
}

static void note_rival(const call *owner, adiag_alignment *primary, int32_t score)
{
    const int64_t lead = MAX((int64_t)scaled(owner->scoring, primary->score) - score, 0);
    const int64_t quality = lead * QUALITY_PER_MISMATCH / mismatch_loss(owner->scoring);
    if (quality >= ADIAG_TOP_QUALITY)
        return;
    const double points = fmax(round(primary->score) - round(unscaled(owner->scoring, score)), 0);
    if (primary->mapping_quality == ADIAG_TOP_QUALITY || points < primary->lead)
        primary->lead = (uint16_t)points;
    primary->mapping_quality = (uint8_t)MIN(primary->mapping_quality, quality);
}

static adiag_status take_rival(void *queue, row_source source, adiag_alignment *row,
                               adiag_error *error)
{
    (void)error;
    const call *owner = ((const row_queue *)queue)->list.owner;
    note_rival(owner, source.item, scaled(owner->scoring, row->score));
    return ADIAG_OK;
}

/* Adds the part of a region between two columns, unless its diagonals leave too few letters there.
 */
static adiag_status add_rival(row_queue *self, adiag_alignment *primary, size_t target,
                              const target_region *region, int64_t start, int64_t end,
                              adiag_error *error)
{
    const call *owner = self->list.owner;
    slice query = query_slice(owner, primary->query);
    query.reverse = region->reverse;
    const int32_t least = least_rival(owner, primary);
    start = MAX(start, region->start);
    end = MIN(end, region->end);
    const int64_t letters = MIN(
        end - start, MIN(end - region->lowest, (int64_t)region->highest + query.length - start));
    if (end <= start || MAX(letters, 0) * owner->scoring->scheme.highest < least)
        return ADIAG_OK;
    const slice part = slice_part(target_slice(owner, target), (size_t)start, (size_t)end);
    return queue_row(self, row_of_slices(owner, query, part), least, (row_source){.item = primary},
                     error);
}

/* A rival to the left ends where the primary's diagonals cannot yet have earned a rival's score,
 * and one to the right likewise. So a copy in tandem counts although it overlaps. */
static adiag_status add_sides(row_queue *self, adiag_alignment *primary, size_t target,
                              const target_region *region, adiag_error *error)
{
    const call *owner = self->list.owner;
    const int64_t m = (int64_t)owner->batch.queries[primary->query].length;
    int64_t diagonal =
        (int64_t)primary->target_start -
        (primary->reverse ? m - (int64_t)primary->query_end : (int64_t)primary->query_start);
    int64_t lowest = diagonal, highest = diagonal;
    for (const adiag_run *run = primary->cigar; run < primary->cigar + primary->cigar_length;
         run++) {
        diagonal += run->op == 'D' ? run->length : run->op == 'I' ? -(int64_t)run->length : 0;
        lowest = MIN(lowest, diagonal);
        highest = MAX(highest, diagonal);
    }
    const int32_t least = least_rival(owner, primary), match = owner->scoring->scheme.highest;
    const int64_t too_few = least > 0 && match > 0 ? (least - 1) / match : 0;
    const int64_t left = MAX(lowest + too_few, (int64_t)primary->target_start);
    const int64_t right = MIN(highest + m - too_few, (int64_t)primary->target_end);
    const int64_t lap =
        is_circle(owner, target) ? (int64_t)owner->batch.targets[target].length : UINT32_MAX;
    TRY(add_rival(self, primary, target, region, right - lap, left, error));
    return add_rival(self, primary, target, region, right, left + lap, error);
}

static adiag_status add_candidate(row_queue *self, adiag_alignment *primary, bool own_target,
                                  const candidate *source, adiag_error *error)
{
    const call *owner = self->list.owner;
    if (source->exact && !own_target) {
        note_rival(owner, primary, source->bound);
        return ADIAG_OK;
    }
    const bool whole = source->region_count == 0;
    for (size_t at = 0; at < (whole ? strand_count(owner) : source->region_count); at++) {
        const target_region region =
            whole ? (target_region){0, target_slice(owner, source->target).length, INT32_MIN,
                                    INT32_MAX, at || owner->options.strand == ADIAG_STRAND_REVERSE}
                  : source->regions[at];
        if (!own_target || region.reverse != primary->reverse)
            TRY(add_rival(self, primary, source->target, &region, 0, UINT32_MAX, error));
        else if (has_places(&owner->scoring->scheme))
            TRY(add_sides(self, primary, source->target, &region, error));
    }
    return ADIAG_OK;
}

static adiag_status queue_rivals(row_queue *self, const shortlist *list, size_t first_target,
                                 adiag_error *error)
{
    adiag_alignment *primary = list->primary;
    for (const candidate *next = list->at;
         next < list->at + list->count && next->bound >= list->least && may_lose_more(primary);
         next++)
        TRY(add_candidate(self, primary, next->target + first_target == primary->target, next,
                          error));
    return ADIAG_OK;
}

adiag_status weigh_rivals(listing *groups, size_t first_target, adiag_error *error)
{
    shortlist *const lists = groups->lists.at;
    for (shortlist *list = lists; list < lists + groups->count; list++) {
        list->least = list->primary ? least_rival(groups->owner, list->primary) : NOT_LISTED;
        list->floor = list->rival_floor;
        list->next = list->count;
    }
    adiag_status status = list_candidates(groups, AIM_RIVALS, 2, error);
    row_queue rivals = {{groups->owner, KNOWN_STRAND, .sliced = true}, take_rival, .user = &rivals};
    for (size_t at = 0; at < groups->count && status == ADIAG_OK; at++)
        if (lists[at].primary)
            status = queue_rivals(&rivals, &lists[at], first_target, error);
    return queue_finish(&rivals, status, error);
}
