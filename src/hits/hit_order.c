#include "hits/hit_order.h"

#include <stdlib.h>

static int compare(size_t one, size_t other)
{
    return (one > other) - (one < other);
}

static int along_query(const void *left, const void *right)
{
    const adiag_alignment *one = left;
    const adiag_alignment *other = right;
    return one->query != other->query ? compare(one->query, other->query)
                                      : compare(one->query_start, other->query_start);
}

/* Only the laps of a circle can give one strand two hits with one start. */
static int along_target(const void *left, const void *right)
{
    const adiag_alignment *one = left;
    const adiag_alignment *other = right;
    if (one->query != other->query)
        return compare(one->query, other->query);
    if (one->target_start != other->target_start)
        return compare(one->target_start, other->target_start);
    return one->reverse != other->reverse ? compare(one->reverse, other->reverse)
                                          : compare(one->query_start, other->query_start);
}

adiag_status tell_hits(const call *owner, const hit_axis *kind, const hit_job *jobs,
                       adiag_results *hits, size_t limit, const hit_listener *listener,
                       adiag_error *error)
{
    if (hits->count == 0)
        return ADIAG_OK;
    for (adiag_alignment *found = hits->alignments; found < hits->alignments + hits->count; found++)
        move_to_first_lap(found, owner->batch.targets[found->target].length);
    adiag_results all = *hits;
    *hits = (adiag_results){0};
    qsort(all.alignments, all.count, sizeof *all.alignments,
          kind->along_query ? along_query : along_target);
    adiag_status status = ADIAG_OK;
    for (size_t index = 0; status == ADIAG_OK && index < all.count; index++) {
        adiag_alignment found = all.alignments[index];
        const size_t number = found.query;
        found.query = jobs[number].query;
        if (span_of(kind, &found).start >= limit)
            status = results_append(hits, &all.alignments[index], error);
        else if (row_columns_pass(owner, &found))
            status = listener->take(listener->user, number, &found, error);
    }
    results_clear(&all);
    return status;
}
