/* What the scalar, the vector and the GPU engine each provide. They give the same results,
 * ties included. Strands, empty sequences and the limits are settled before an engine is called. */
#ifndef CORE_ENGINE_H
#define CORE_ENGINE_H

#include "base/both_sides.h"
#include "base/memory.h"
#include "base/monitor.h"
#include "core/scheme.h"

/* A sequence, or part of one, in a job's codes. Never empty. */
typedef struct span {
    size_t offset;
    int32_t length;
} span;

static inline bool is_same_span(span a, span b)
{
    return a.offset == b.offset && a.length == b.length;
}

typedef struct pair {
    span query, target;
} pair;

static inline int64_t cells_in_pair(const pair *subject)
{
    return (int64_t)subject->query.length * subject->target.length;
}

/* An alignment. The spans are 0-based, half-open and relative to the pair's. An alignment of no
 * columns is all zeros, and so is whatever the task does not ask for. */
typedef struct path {
    int32_t score;
    int32_t query_start, query_end;
    int32_t target_start, target_end;
    uint32_t run_count;
    const adiag_run *runs;
} path;

/* The most runs that a CIGAR across so many rows and columns can have: of any two neighbours, one
 * uses a letter of the shorter side, and one more may run along the matrix's border. */
BOTH_SIDES size_t most_runs(int32_t rows, int32_t columns)
{
    return 2 * (size_t)(rows < columns ? rows : columns) + 2;
}

typedef struct hit {
    int32_t score;
    uint32_t target; /* index into the call's targets */
} hit;

/* How much of each path is wanted. */
typedef enum engine_task {
    TASK_SCORE,
    TASK_END_CELL, /* also query_end and target_end: the cell at which the traceback would start */
    TASK_PATH
} engine_task;

enum { ANY_SCORE = INT32_MIN };

/* What is already known of a pair. An engine may use it to fill fewer cells, or ignore it.
 *
 * `least_score` is a score that the pair reaches, or one below which it is of no interest. If the
 * pair's optimum is at least that, its path is exact. If not, the path has some score below
 * `least_score`, and its other fields mean nothing. */
typedef struct pair_facts {
    int32_t least_score; /* or ANY_SCORE */
    bool has_end;        /* TASK_END_CELL gave `least_score` and this cell */
    int32_t query_end, target_end;
} pair_facts;

typedef struct align_request {
    engine_task task;
    const pair *pairs;
    const pair_facts *known; /* one for each pair, or NULL */
    size_t count;
    path *paths; /* one is filled for each pair */
    arena *runs; /* keeps the CIGARs under TASK_PATH, and is otherwise NULL */
} align_request;

enum { SHORT_PAIR = 64 * 64 }; /* cells, up to which a list of pairs costs more than they do */
/* Letters on each side in a scan for edits; beyond that, a band saves more than lanes. */
enum { MOST_SCANNED = 1 << 13 };

/* Every query against every target. Each query's best `keep` (at most target_count; on a tie the
 * earlier target) go into hits[query * keep ...], in target order. */
typedef struct ranking {
    const span *queries;
    size_t query_count;
    const span *targets;
    size_t target_count;
    size_t keep;
    hit *hits;
    /* One for each query, or NULL. A pair that is below its query's may have any lower score. */
    const int32_t *least_scores;
} ranking;

/* Part of one matrix, inside its borders: 1 <= first <= last, inclusive. Cell (i, j) goes into
 * values[(i - origin_row) / row_step * stride + (j - origin_column) / column_step] by maximum. */
typedef struct rectangle {
    adiag_show show;
    int32_t first_row, last_row;
    int32_t first_column, last_column;
    int32_t origin_row, origin_column; /* at most first_row and first_column */
    int32_t row_step, column_step;
    size_t stride, count; /* values in a row, and in all */
    int32_t *values;
} rectangle;

typedef struct job {
    const struct scoring_scheme *scheme;
    const uint8_t *codes; /* and 64 readable bytes more; NULL after gpu_load_codes */
    size_t code_count;
    int32_t codes_used;      /* every code in `codes` is below this */
    bool prune;              /* cells that cannot be on an optimal path may be skipped */
    bool totals_only;        /* a CIGAR may be just one run of each op, which holds its total */
    struct monitor *monitor; /* an engine advances it by each pair's cells, once */
    int other_streams;       /* that run like jobs on the same card meanwhile */
    const struct gpu_targets *held; /* a ranking's targets, whose codes come first; or NULL */
} job;

typedef struct engine engine;
struct engine {
    adiag_status (*align)(engine *self, const job *work, const align_request *wanted,
                          adiag_error *error);

    /* NULL in an engine that gains nothing over align. */
    adiag_status (*rank)(engine *self, const job *work, const ranking *wanted, adiag_error *error);

    adiag_status (*dump)(engine *self, const job *work, const pair *subject, const rectangle *part,
                         adiag_error *error);

    void (*destroy)(engine *self);

    size_t lanes;                         /* pairs that it takes to keep the engine busy */
    double pruned_cells, ruled_out_cells; /* so far: skipped, and only filled coarsely */
};

#endif
