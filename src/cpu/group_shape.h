/* What follows from the sizes and bands of a group's pairs: whether they can share an
 * inter-sequence kernel's lanes, how they are traced, and the memory that it takes. */
#ifndef CPU_GROUP_SHAPE_H
#define CPU_GROUP_SHAPE_H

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

/* What a thread may hold of groups' checkpoints, out of its budget. */
size_t group_line_budget(const cpu_call *call);

/* Whether they cannot overflow. */
bool group_is_safe(const cpu_call *call, group_shape shape);

/* The score that a lane's lowest number stands for. */
int64_t group_floor(const scoring_scheme *scheme, group_shape shape);

/* A band is only a guess: repeats and ties can keep any number of rows alive. A group that keeps
 * its cells, or is half empty, gives up after this many in a lane. */
static inline int64_t most_band_cells(group_shape shape)
{
    return (2 * (int64_t)shape.band.live_rows + 1) * ROUND_UP(shape.columns, STRETCH);
}

/* Whether every cell that is filled stays for the traceback. */
bool group_keeps_all(const cpu_call *call, group_shape shape);

/* The columns from one checkpoint to the next, or 0 if checkpoints would not pay or fit. */
int32_t group_line_spacing(const cpu_call *call, group_shape shape);

/* The scratch holds the state, then the kept cells, then the state of any wider lanes. */
size_t group_state_bytes(const cpu_call *call, group_shape shape);
size_t group_scratch_bytes(const cpu_call *call, group_shape shape, bool keeps_all);

/* An odd number of vectors, so that a block's columns fall into different sets of the cache. */
static inline size_t column_stride(int32_t rows)
{
    return (size_t)rows | 1;
}

/* Of one lane's checkpoints. */
static inline size_t lane_cells(group_shape shape, int32_t spacing)
{
    return (size_t)((shape.columns - 1) / spacing) * ((size_t)shape.rows + 1);
}

#endif
