/* What the vector engine's parts share during a call, and what each thread keeps to itself. */
#ifndef CPU_WORKSPACE_H
#define CPU_WORKSPACE_H

#include "base/workers.h"
#include "core/cigar.h"
#include "cpu/kernels.h"

typedef struct workspace {
    _Alignas(WIDEST_VECTOR) growable scratch; /* a kernel's */
    growable rims;                            /* the lines around a sweep's tiles */
    growable lines;                           /* a bundle's checkpoints, held for one round */
    growable runs;                            /* a CIGAR as it is walked, backwards */
    cigar_pool cigars;
    int doubt; /* bundles to pass over before narrow lanes are tried again */
    double pruned_cells;
} workspace;

/* Frees its memory and leaves it ready for use. */
void workspace_release(workspace *self);

typedef struct setting {
    const job *work;
    const instruction_set *simd;
    tables scores;
    arena *runs;    /* NULL when nothing is traced */
    size_t scratch; /* the most that a thread may hold in scratch and rims */
} setting;

/* One pair, and the means to align it. */
typedef struct problem {
    const setting *call;
    const uint8_t *letters[2];
    region whole;
    workers *pool; /* not used when there is one thread */
    int threads;
    workspace *spaces; /* one for each thread */
    size_t room;       /* bytes for lines that span the matrix */
} problem;

/* With one thread. */
problem problem_of(const setting *call, const pair *subject, workspace *space, size_t room);

#endif
