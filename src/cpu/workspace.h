/* What the vector engine's parts share during a call, and what each thread keeps to itself. */
#ifndef CPU_WORKSPACE_H
#define CPU_WORKSPACE_H

#include "base/workers.h"
#include "core/cigar.h"
#include "cpu/kernels.h"

typedef struct workspace {
    _Alignas(WIDEST_VECTOR) growable scratch; /* a kernel's vectors */
    GROWABLE(struct tile_strip) strips;       /* a sweep's */
    GROWABLE(boundary_cell) boundaries;       /* the lines around a sweep's tiles */
    GROWABLE(boundary_cell) checkpoints;      /* a group's, held for one round */
    GROWABLE(kept_stretch) stretches;         /* a group's */
    growable runs;                            /* for cigar_reserve */
    cigar_pool cigars;
    int backoff; /* groups to pass over before lanes that overflowed are tried again */
    double pruned_cells, ruled_out_cells;
} workspace;

/* Frees its memory and leaves it ready for use. */
void workspace_release(workspace *self);

typedef struct cpu_call {
    const job *work;
    const instruction_set *simd;
    score_tables scores;
    edit_costs edits;
    engine_task task;
    arena *runs;    /* NULL when nothing is traced */
    size_t scratch; /* the most that a thread may hold in scratch and boundaries */
} cpu_call;

/* One pair, and the means to align it. */
typedef struct dp_pair {
    const cpu_call *call;
    const uint8_t *letters[2];
    dp_region whole;
    pair_facts known;
    workers *pool; /* not used when there is one thread */
    int threads;
    workspace *spaces; /* one for each thread */
    size_t budget;     /* bytes for lines that span the matrix */
} dp_pair;

/* What a task short of a traceback reports of an end cell. */
static inline void report_end(const cpu_call *call, const end_cell *end, path *result)
{
    *result = (path){.score = end->score};
    if (call->task == TASK_END_CELL) {
        result->query_end = end->at[ROWS];
        result->target_end = end->at[COLUMNS];
    }
}

/* What is reported of a pair that does not reach its least score. */
static inline path failed_path(const dp_pair *dp)
{
    return (path){.score = dp->known.least_score - 1};
}

/* Changes the letters and the size, on which the borders do not depend. */
static inline void dp_pair_set(dp_pair *dp, const pair *subject)
{
    dp->letters[ROWS] = dp->call->work->codes + subject->query.offset;
    dp->letters[COLUMNS] = dp->call->work->codes + subject->target.offset;
    dp->whole.end[ROWS] = subject->query.length;
    dp->whole.end[COLUMNS] = subject->target.length;
}

/* With one thread, and nothing known. */
dp_pair dp_pair_of(const cpu_call *call, const pair *subject, workspace *space, size_t budget);

#endif
