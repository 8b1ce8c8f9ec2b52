#include "search/roles.h"

#include "base/status.h"

#include <float.h>
#include <stdlib.h>

/* A read that is all one gap, or has no columns, yields to any that has a place on a target. */
static double standing(const adiag_alignment *row)
{
    const bool placed = row->query_end > row->query_start && row->target_end > row->target_start;
    return placed ? row->score : row->score - UINT32_MAX;
}

adiag_status role_marker_init(role_marker *self, const adiag_results *rows, size_t query_count,
                              adiag_hits hits, adiag_error *error)
{
    self->other = hits == ADIAG_HITS_SPLIT ? ADIAG_ROLE_SUPPLEMENTARY : ADIAG_ROLE_SECONDARY;
    self->best = allocate(query_count, sizeof *self->best, error);
    if (!self->best)
        return ADIAG_ERROR_MEMORY;
    for (size_t query = 0; query < query_count; query++)
        self->best[query] = -DBL_MAX;
    for (const adiag_alignment *row = rows->alignments; row < rows->alignments + rows->count; row++)
        self->best[row->query] = fmax(self->best[row->query], standing(row));
    return ADIAG_OK;
}

adiag_role next_role(role_marker *self, const adiag_alignment *row)
{
    if (standing(row) != self->best[row->query])
        return self->other;
    self->best[row->query] = NAN;
    return ADIAG_ROLE_PRIMARY;
}

adiag_status mark_roles(adiag_results *rows, size_t query_count, adiag_hits hits,
                        adiag_error *error)
{
    if (rows->count == 0)
        return ADIAG_OK;
    role_marker marker;
    TRY(role_marker_init(&marker, rows, query_count, hits, error));
    for (size_t index = 0; index < rows->count; index++)
        rows->alignments[index].role = next_role(&marker, &rows->alignments[index]);
    free(marker.best);
    return ADIAG_OK;
}
