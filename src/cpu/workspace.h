/* What the vector engine's parts share during a call, and what each thread keeps to itself. */
#ifndef CPU_WORKSPACE_H
#define CPU_WORKSPACE_H

#include "base/workers.h"
#include "core/cigar.h"
#include "cpu/kernels.h"

typedef struct workspace {
    _Alignas(WIDEST_VECTOR) growable scratch; /* a kernel's */
    growable boundaries;                      /* the lines around a sweep's tiles */
    growable lines;                           /* a group's checkpoints, held for one round */
    growable runs;                            /* a CIGAR as it is walked, backwards */
    cigar_pool cigars;
    int backoff; /* groups to pass over before narrow lanes are tried again */
    double pruned_cells;
} workspace;

/* Frees its memory and leaves it ready for use. */
void workspace_release(workspace *self);

typedef struct cpu_call {
    const job *work;
    const instruction_set *simd;
    score_tables scores;
    arena *runs;    /* NULL when nothing is traced */
    size_t scratch; /* the most that a thread may hold in scratch and rims */
} cpu_call;

/* One pair, and the means to align it. */
typedef struct pair_problem {
    const cpu_call *call;
    const uint8_t *letters[2];
    dp_region whole;
    workers *pool; /* not used when there is one thread */
    int threads;
    workspace *spaces; /* one for each thread */
    size_t budget;     /* bytes for lines that span the matrix */
} pair_problem;

/* With one thread. */
pair_problem problem_of(const cpu_call *call, const pair *subject, workspace *space, size_t budget);

#endif
