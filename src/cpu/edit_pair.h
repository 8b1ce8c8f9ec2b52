/* One pair under the edit distance, in strips of rows that follow its live cells. */
#ifndef CPU_EDIT_PAIR_H
#define CPU_EDIT_PAIR_H

#include "cpu/workspace.h"

static inline int32_t edit_strip_rows(const instruction_set *simd)
{
    return STRIP_CHAINS * simd->vector * 8;
}

/* On one thread. A pair that outgrows its budget is left undone. */
adiag_status edit_align(const dp_pair *dp, path *result, bool *done, adiag_error *error);

#endif
