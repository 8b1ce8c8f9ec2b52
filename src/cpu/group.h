/* Inter-sequence alignment (Rognes 2011): a group of pairs at once, one to each lane of a vector.
 * From their sizes and bands follow whether they can share the lanes, how they are traced, and the
 * memory that it takes. */
#ifndef CPU_GROUP_H
#define CPU_GROUP_H

#include "cpu/call.h"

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

typedef struct group_member {
    dp_pair dp;
    path *result;

    bool overflowed; /* and so has no result */
    end_cell end;    /* in local mode, the column is the last of the end's block */
    uint64_t filled; /* cells, in a band */
    boundary *lines; /* its checkpoints, and after them their cells */
} group_member;

/* Reads only `dp` and `result` of each member. */
adiag_status inter_align(group_member *members, int count, group_shape shape, adiag_error *error);

/* Whether such pairs may share a group. They may still overflow its lanes. */
bool group_is_possible(const cpu_call *call, group_shape shape);

/* Whether they cannot overflow. */
bool group_is_safe(const cpu_call *call, group_shape shape);

/* What a thread has for a member's traceback, beside the group's checkpoints. */
static inline size_t group_pair_budget(const cpu_call *call)
{
    return call->line_share - (call->runs ? call->scratch / 4 : 0);
}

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

/* The columns from one checkpoint to the next, or NO_LINES if they would not pay or fit. */
enum { NO_LINES = INT32_MAX };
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
static inline size_t checkpoint_bytes(group_shape shape, int32_t spacing)
{
    return (size_t)((shape.columns - 1) / spacing) * (sizeof(boundary) + line_bytes(shape.rows));
}

#endif
