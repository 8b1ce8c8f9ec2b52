/* What the parts of a CPU engine share during a call, and what each thread keeps to itself. */
#ifndef CPU_CALL_H
#define CPU_CALL_H

#include "core/cigar.h"
#include "cpu/kernels.h"

typedef struct workspace {
    _Alignas(WIDEST_VECTOR) growable scratch; /* a kernel's vectors */
    GROWABLE(struct tile_strip) strips;       /* a sweep's */
    GROWABLE(boundary_cell) boundaries;       /* the lines around a sweep's tiles */
    growable checkpoints;                     /* a group's, held for one round */
    GROWABLE(kept_stretch) stretches;         /* a group's */
    growable runs;                            /* for cigar_reserve */
    cigar_pool cigars;
    int backoff; /* groups to pass over before lanes that overflowed are tried again */
    double pruned_cells, ruled_out_cells;
} workspace;

/* Half of the budget is scratch, three eighths are for lines that span a matrix, and the rest lists
 * the pairs. */
typedef struct cpu_call {
    const instruction_set *simd; /* NULL in the scalar engine */
    workers *pool;
    int threads;       /* that the budget allows for */
    workspace *spaces; /* one for each of those */
    size_t budget, line_budget;
    size_t scratch, line_share; /* for each thread; its boundaries count as scratch */

    const job *work;
    score_tables scores;
    edit_costs edits;
    engine_task task;
    arena *runs; /* NULL when nothing is traced */
} cpu_call;

/* One pair, and the means to align it. */
typedef struct dp_pair {
    const cpu_call *call;
    const uint8_t *letters[2];
    dp_region whole;
    pair_facts known;
    int threads;
    workspace *spaces; /* one for each thread */
    size_t budget;     /* bytes for lines that span the matrix */
} dp_pair;

/* Changes the letters and the size, on which the borders do not depend. */
static inline void dp_pair_set(dp_pair *dp, const pair *subject)
{
    dp->letters[ROWS] = dp->call->work->codes + subject->query.offset;
    dp->letters[COLUMNS] = dp->call->work->codes + subject->target.offset;
    dp->whole.end[ROWS] = subject->query.length;
    dp->whole.end[COLUMNS] = subject->target.length;
}

/* With one thread, nothing known, and no letters yet. */
static inline dp_pair blank_pair(const cpu_call *call, workspace *space, size_t budget)
{
    return (dp_pair){.call = call,
                     .whole = whole_matrix(call->work->scheme, 0, 0),
                     .known = {.least_score = ANY_SCORE},
                     .threads = 1,
                     .spaces = space,
                     .budget = budget};
}

/* Reports as much of the best end as the task asks for. Returns whether it is to be traced. */
static inline bool report_end(const dp_pair *dp, end_cell end, path *result)
{
    const bool reached = end.score >= dp->known.least_score;
    *result = (path){.score = reached ? end.score : dp->known.least_score - 1};
    if (reached && dp->call->task != TASK_SCORE) {
        result->query_end = end.at[ROWS];
        result->target_end = end.at[COLUMNS];
    }
    return reached && dp->call->runs;
}

/* scalar.c. These take the whole budget, and of the call only that, the pool and the job. */
adiag_status scalar_align(const cpu_call *call, const align_request *wanted, adiag_error *error);
adiag_status scalar_dump(const cpu_call *call, const pair *subject, const rectangle *part,
                         adiag_error *error);

/* intra_sequence.c: one pair has all the lanes, and if it is large all the threads. */
enum { MOST_SLABS = 64 }; /* that checkpoints cut a region into */
adiag_status intra_align(const dp_pair *dp, path *result, adiag_error *error);

/* The least `budget` that a pair of this size needs. */
size_t intra_budget(const cpu_call *call, int32_t rows, int32_t columns);

/* Traces from an end that a group has found, through the checkpoints that it left every `spacing`
 * columns. In local mode, `end` is only the last column of the end's block. */
adiag_status intra_trace(const dp_pair *dp, end_cell end, boundary *lines, int32_t spacing,
                         path *result, adiag_error *error);

/* edit_pair.c: on one thread. Sets `done`, unless the pair outgrows its budget. */
adiag_status edit_align(const dp_pair *dp, path *result, bool *done, adiag_error *error);

static inline int32_t edit_strip_rows(const instruction_set *simd)
{
    return STRIP_CHAINS * simd->vector * 8;
}

/* rank.c: does nothing if the sequences do not suit it. */
adiag_status rank_in_lanes(const cpu_call *call, const ranking *wanted, bool *done,
                           adiag_error *error);

/* sieve.c: the work of cpu_sift. */
adiag_status find_islands(const cpu_call *call, const sifting *wanted, bool *done,
                          adiag_error *error);

/* dump.c: for a pair that ends with the rectangle, and is transposed if that shows F. Takes one
 * line of the budget, across the pair's columns. */
adiag_status dump_tiles(const dp_pair *dp, rectangle part, adiag_error *error);

/* traceback.c: steps back through the H that the kernels kept. */
typedef struct traceback {
    const dp_pair *dp;
    end_cell end;
    cigar_builder cigar; /* in the first thread's workspace */
    bool in_gap;         /* a gap along gap_axis starts here or further back */
    int gap_axis;
    int64_t value; /* H here; in a gap, the value of its start (see boundary_cell) */
} traceback;

traceback traceback_from(const dp_pair *dp, end_cell end);

static inline int32_t traceback_at(const traceback *self, int axis)
{
    return axis == ROWS ? self->cigar.i : self->cigar.j;
}

/* Whether there is a step to take in a region that holds the traceback or lies before it. */
bool traceback_is_inside(const traceback *self, const dp_region *part);

/* If the traceback is in a gap that runs through the whole region, as its far side shows, follows
 * it there and returns true. The region's cells are then not needed. */
bool traceback_pass_through(traceback *self, const dp_region *part);

/* Steps back until the alignment starts or the grid is left. */
adiag_status traceback_cross(traceback *self, const h_grid *kept, adiag_error *error);

adiag_status traceback_finish(traceback *self, path *result, adiag_error *error);

#endif
