/* Intra-sequence alignment: one pair has all the lanes, and if it is large all the threads. */
#ifndef CPU_INTRA_SEQUENCE_H
#define CPU_INTRA_SEQUENCE_H

#include "cpu/workspace.h"

enum { MOST_SLABS = 64 }; /* that checkpoints cut a region into */

/* The least `budget` that a pair of this size needs. */
size_t intra_budget(const cpu_call *call, int32_t rows, int32_t columns);

adiag_status intra_align(const dp_pair *dp, path *result, adiag_error *error);

/* What a group has found out about a pair. */
typedef struct group_findings {
    end_cell end;
    int32_t column_slack; /* if not 0, the end is in any row, and up to so many columns earlier */
    boundary_cell *lines; /* checkpoints across the columns, as a sweep leaves them, or NULL */
    int32_t spacing;
    const interval *band; /* the rows that each line holds, or NULL for all */
} group_findings;

adiag_status intra_trace(const dp_pair *dp, const group_findings *findings, path *result,
                         adiag_error *error);

#endif
