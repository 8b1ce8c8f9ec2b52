/* The contract between the planners here and the alignment kernels in cuda/: what each kernel is
 * given, and how much memory it touches. The kernels follow only device pointers. */
#ifndef GPU_KERNELS_H
#define GPU_KERNELS_H

#include "core/engine.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    WARP = 32,
    CHUNK = 32,          /* columns that a warp takes in and hands on at a time */
    PACKED_ZERO = 16384, /* where a 16-bit half keeps scores that may fall as well as rise */
    MAX_PACKED = 32767,
    HIGHEST_BOUND = MAX_PACKED - INT8_MAX /* a coarse fill that gets this far may have wrapped */
};

/* A scheme as the kernels see it. The code `padding` is a letter, on either side, that leaves the
 * matrix's border as it is: sequences are padded at their starts to fill whole lanes. */
typedef struct device_scheme {
    /* [target code * SCHEME_CODES + query code]. A second table follows, with 2 * extend added to
     * each score, for Lane::advance_skewed. */
    const int32_t *table;
    int32_t open, extend, highest;
    int32_t padding;    /* the code after the last letter's */
    int32_t identities; /* a code below this is a match with itself */
    uint32_t gap_range; /* a power of two above `open`; see pack() in boundary.cuh */
    uint32_t free_ends;
    bool local;
} device_scheme;

BOTH_SIDES size_t profile_bytes(int rows, bool packed, int32_t padding)
{
    const size_t bytes = (size_t)rows * (packed ? 1 : 4); /* of a lane, for one letter and half */
    return (size_t)(padding + 1) * (packed ? 2 : 1) * WARP *
           (bytes <= 8 ? bytes : (bytes + 15) / 16 * 16);
}

/* Bytes that one step of a warp stores for the traceback. */
BOTH_SIDES size_t stored_step_bytes(int rows, bool packed)
{
    return (size_t)rows * WARP * (packed ? 2 : 4);
}

/* Where finished tracebacks leave their runs, side by side. */
typedef struct run_pool {
    adiag_run *runs;
    unsigned long long *used; /* counts on past the capacity */
    size_t capacity;
    bool totals_only; /* one run for each op, with its total length */
} run_pool;

typedef enum cursor_state {
    CURSOR_IN_H,
    CURSOR_IN_DELETION,
    CURSOR_IN_INSERTION,
    CURSOR_DONE,
    CURSOR_LOST /* no move explains the cell, which only a fault can cause */
} cursor_state;

/* How far a traceback has come. Rows and columns count the padding, and 0 is the border. */
typedef struct path_cursor {
    int32_t row, column;
    int32_t h;
    int32_t gap; /* inside a gap: the E or F that it would have at this cell */
    cursor_state state;
} path_cursor;

/* ---- The wavefront: pairs that each spread over many warps ---- */

/* A cell on the boundary of a region: its H, the E or F that it passes on, and a tag. */
typedef uint64_t boundary_word;
enum { FEWEST_TAGS = 4096 }; /* more than the warps of a launch */

/* A boundary word of these bytes is a cell that was skipped, and lies below any highest_dead. */
enum { DEAD_BYTE = 0x80, DEAD_SCORE = -0x7f7f7f80 };

/* What a path must score to be of interest, and what it pays for letters that are left over at its
 * end: `extend` for each, or 0 where that end is free. */
typedef struct score_bound {
    int32_t least; /* or ANY_SCORE, and then nothing is pruned */
    int32_t last_row, last_column;
    int32_t row_cost, column_cost;
} score_bound;

/* The highest H with which a cell cannot reach the bound, even if every letter from there on scores
 * `highest`. Such a cell is dead, and so is every cell that is reached only through dead ones. */
BOTH_SIDES int32_t highest_dead(const score_bound *bound, int32_t highest, int32_t row,
                                int32_t column)
{
    const int32_t rows = bound->last_row - row, columns = bound->last_column - column;
    const int32_t finish = rows < columns ? highest * rows - bound->column_cost * (columns - rows)
                                          : highest * columns - bound->row_cost * (rows - columns);
    return bound->least - 1 - finish;
}

/* Rows top + 1 to top + rows, and columns likewise, with the cells just outside them. Those are
 * unused where the region meets the matrix's border. */
typedef struct wave_region {
    int32_t top, left, rows, columns;
    const boundary_word *above, *beside, *corner;
    int32_t band; /* so many diagonals hold all cells that are not dead; 0 if that is not known */
} wave_region;

BOTH_SIDES bool region_holds(const wave_region *area, const path_cursor *at)
{
    return at->row > area->top && at->row <= area->top + area->rows && at->column > area->left &&
           at->column <= area->left + area->columns;
}

/* The order of a region's tasks. A task is one strip of rows across one panel of columns; panel p
 * of a strip is drawn `stagger` strips later than its panel p - 1. */
typedef struct schedule {
    int32_t strips, panels, stagger;
    int32_t segment, segments_per_panel; /* a strip drains every `segment` columns */
} schedule;

typedef struct wave_outcome {
    path_cursor at;
    int32_t best_so_far;
    uint32_t run_count;
    unsigned long long first_run;
    unsigned long long pruned_cells;
} wave_outcome;

typedef enum wave_goal {
    WAVE_KNOWN_CELL, /* the path ends at the job's `start` */
    WAVE_FIND_SCORE,
    WAVE_FIND_END, /* in local mode, its row only to within a strip: the strip's last is given */
    WAVE_FIND_ROW, /* the first row that holds the last column's maximum */
    /* A tile that is stored in case a path comes this way. Such jobs follow that of the path's own
     * tile, in the order in which it would reach them. */
    WAVE_SPECULATIVE
} wave_goal;

/* Checkpoints cut a region into tiles that can each be filled again alone. Cell j of saved row k is
 * at k * row_pitch + j, and the columns' likewise. In a band the pitch is less than a whole row, so
 * that the rows overlap where they are dead. */
typedef struct tiling {
    int32_t rows, columns;
    int32_t row_pitch, column_pitch;
    size_t saved_rows, saved_columns; /* boundary words */
} tiling;

typedef struct wave_job {
    const uint8_t *query, *target;
    wave_region area;    /* a whole number of strips high */
    int32_t padded_rows; /* above the query's first letter */
    score_bound bound;
    schedule order;
    uint32_t first_task;
    wave_goal goal;
    path_cursor start;                         /* of the traceback */
    boundary_word *row, *column, *corners;     /* the hand-over between tasks */
    boundary_word *row_states, *column_states; /* what of it was skipped, by segment and by strip */
    unsigned long long *strip_best; /* local mode: each strip's best cell, by rank_cell() */
    boundary_word *saved_rows, *saved_columns; /* checkpoints, or NULL */
    tiling tiles;                              /* that they make, or zeros */
    int32_t tile_strips, tile_segments;        /* between two checkpoints */
    void *cells;                               /* WAVE_STORE */
    adiag_run *scratch_runs;          /* WAVE_STORE: the CIGAR, until it moves to the pool */
    struct wave_traceback *traceback; /* on the host: the one that is in this region, or NULL */
} wave_job;

typedef enum wave_kind {
    WAVE_FILL,  /* scores and checkpoints */
    WAVE_STORE, /* stores every cell, then traces back */
    WAVE_DUMP
} wave_kind;

typedef struct wave_arguments {
    device_scheme scheme;
    const wave_job *jobs;
    wave_outcome *outcomes;
    uint32_t job_count, tasks;
    bool interleaved; /* task t is job t % job_count's, if it has so many; else jobs go in turn */
    uint32_t panel_tasks; /* if not 0, each job's tasks go panel by panel, with so many for each */
    uint32_t *queue;
    uint64_t *to_clear; /* every job's hand-over, the outcomes and the pool's count */
    size_t clear_count;
    bool prune; /* the jobs that have a bound */
    run_pool pool;
    rectangle part; /* WAVE_DUMP */
} wave_arguments;

enum {
    SHORTEST_PRUNED_SEGMENT = 256,
    WAVE_BASE_ROWS = 4,
    WAVE_MOST_PADDING = 2 * WARP * 24,
    WAVE_STAGE_BYTES = 4864
};

/* The rows in a lane for which the packed WAVE_FILL is compiled. All else has WAVE_BASE_ROWS. */
#define WAVE_ROWS(X) X(4) X(8) X(16) X(24)
const void *wave_kernel(wave_kind kind, int rows, bool packed);

/* ---- The batch: a group of lanes to every two pairs ---- */

enum {
    BATCH_MIN_GROUP = 8,
    BATCH_MAX_QUERY = 1 << 15,
    BATCH_MAX_TARGET = 1 << 20,
    BATCH_TALLEST_TILE = WARP * 32,
    STAGE_BYTES = 544
};

/* One warp's work: up to 2 * WARP / group pairs, padded to the same size. */
typedef struct batch_task {
    uint32_t first, count;  /* in the order */
    int32_t group;          /* lanes that share two pairs */
    int32_t tiles, columns; /* a tile is `group` times a lane's rows high */
} batch_task;

typedef struct batch_outcome {
    int32_t query_start, query_end, target_start, target_end;
    uint32_t first_run, run_count;
} batch_outcome;

/* In place of a score. */
enum { BATCH_OVERFLOWED = INT32_MIN, BATCH_POOL_FULL, BATCH_LOST };

/* Warp or block w does task w, then draws from the queue, and works in its own slot throughout. */
typedef struct task_slots {
    uint32_t *queue;
    uint32_t first, tasks;
    char *memory;
    const size_t *offsets;
} task_slots;

typedef struct batch_arguments {
    device_scheme scheme;
    const uint8_t *codes;
    const pair *pairs; /* or NULL, and then pair k is the query with target k */
    span query;
    const span *targets;
    bool shared_query; /* all pairs of a task have the same query, and so need one profile */
    const uint32_t *order;
    const batch_task *tasks;
    task_slots slots;
    int32_t *scores;         /* by place in the order, or without `pairs` by target */
    batch_outcome *outcomes; /* the same, when tracing */
    run_pool pool;
} batch_arguments;

/* A slot holds the groups' boundary rows, then, when tracing, the cells and the groups' runs. */
BOTH_SIDES size_t batch_boundary_bytes(const batch_task *task)
{
    return ((size_t)task->columns + WARP + 31) / 32 * 32 * (size_t)(WARP / task->group) * 8;
}

BOTH_SIDES size_t batch_cell_bytes(const batch_task *task, int rows)
{
    return (size_t)task->tiles * (size_t)(task->columns + task->group - 1) *
           stored_step_bytes(rows, true);
}

BOTH_SIDES size_t batch_group_runs(const batch_task *task, int rows)
{
    return most_runs(task->tiles * task->group * rows, task->columns);
}

/* The rows in a lane for which the kernel is compiled: its variants. */
#define BATCH_ROWS(X) X(4) X(8) X(12) X(16) X(20) X(32)
const void *batch_kernel(int rows, bool local, bool trace, bool coarse);

/* ---- The search: two stacks of queries against many targets, local or global scores only ---- */

enum {
    SEARCH_ROWS = 32,
    SEARCH_GROUP = 8,
    SEARCH_THREADS = 128,
    SEARCH_TARGETS = SEARCH_THREADS / SEARCH_GROUP, /* in a task */
    /* Shared memory before the profile: the stages, and the number of the block's next task. */
    SEARCH_FIXED_BYTES = SEARCH_TARGETS * STAGE_BYTES + 128
};

/* What one lane holds of each stack in one tile. */
typedef struct search_lane {
    uint8_t codes[SEARCH_ROWS][2];
    int32_t query[2];   /* or -1 */
    int32_t length[2];  /* of a query that ends in this lane, or 0 */
    uint32_t continues; /* all ones in each half whose query began in an earlier lane */
} search_lane;

typedef struct search_arguments {
    device_scheme scheme;
    const uint8_t *codes;
    const span *targets;
    const uint32_t *order; /* of the targets to score, longest first */
    uint32_t order_count;
    const search_lane *lanes;
    const uint32_t *first_tile; /* of each pair of stacks, and past the last */
    uint32_t stack_pairs; /* task t is stack pair t % stack_pairs on targets t / stack_pairs */
    task_slots slots;
    int32_t *scores; /* [query * target_count + target], raised to the score */
    size_t target_count;
} search_arguments;

BOTH_SIDES size_t search_profile_bytes(int32_t padding)
{
    return (size_t)(padding + 1) * SEARCH_GROUP * SEARCH_ROWS * 4;
}

/* A slot has a boundary row for each target, with room for the steps before and after it. */
BOTH_SIDES size_t search_boundary_cells(int32_t longest_target)
{
    return (size_t)longest_target + 2 * (size_t)SEARCH_GROUP;
}

const void *search_kernel(bool local, bool coarse);

#ifdef __cplusplus
}
#endif
#endif
