/* Inter-sequence alignment (Rognes 2011): a group of pairs at once, one to each lane of a vector.
 * This part sizes a group's memory, runs the kernel, finds the end cells and starts tracebacks. */
#ifndef CPU_INTER_SEQUENCE_H
#define CPU_INTER_SEQUENCE_H

#include "cpu/workspace.h"

/* What a least score tells of a pair before it is filled, or of all in a group. */
typedef struct score_band {
    interval diagonals;              /* that hold the live cells */
    int32_t dead_score, least_score; /* the lowest, and the highest */
    int32_t live_rows; /* a guess at those of an average column; 0 if no rows are to be skipped */
} score_band;

typedef struct group_shape {
    int bytes; /* of a lane */
    score_source source;
    int32_t rows, columns; /* the most of any pair */
    score_band band;
} group_shape;

/* Whether such pairs may share a group. They may still overflow its lanes. */
bool group_is_possible(const cpu_call *call, group_shape shape);

/* What a thread may hold of groups' checkpoints, out of its room. */
size_t group_line_budget(const cpu_call *call);

/* Whether they cannot overflow. */
bool group_is_safe(const cpu_call *call, group_shape shape);

/* `results` points to each pair's path, and the pointer is set to NULL once that is filled; the
 * other pairs overflowed. */
adiag_status inter_align(const dp_pair *tasks, path **results, int count, group_shape shape,
                         adiag_error *error);

#endif
