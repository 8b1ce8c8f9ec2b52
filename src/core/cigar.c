#include "core/cigar.h"

#include "base/status.h"

#include <string.h>

adiag_status cigar_finish(cigar_builder *self, const scoring_scheme *scheme, arena *runs,
                          path *found, adiag_error *error)
{
    if (self->j == 0 && self->i > 0 && !is_free(scheme, ADIAG_FREE_QUERY_START))
        cigar_prepend(self, 'I', self->i);
    if (self->i == 0 && self->j > 0 && !is_free(scheme, ADIAG_FREE_TARGET_START))
        cigar_prepend(self, 'D', self->j);

    const size_t count = (size_t)(self->end - self->first);
    if (count == 0) {
        *found = (path){0};
        return ADIAG_OK;
    }
    adiag_run *kept = arena_take(runs, count, sizeof *kept, error);
    if (!kept)
        return ADIAG_ERROR_MEMORY;
    found->query_start = self->i;
    found->target_start = self->j;
    found->run_count = (uint32_t)count;
    found->runs = memcpy(kept, self->first, count * sizeof *kept);
    return ADIAG_OK;
}

adiag_status lost_path(adiag_error *error)
{
    return FAIL(error, ADIAG_ERROR_DEVICE,
                "the traceback met a cell that no move explains; the hardware or this program is "
                "at fault");
}
