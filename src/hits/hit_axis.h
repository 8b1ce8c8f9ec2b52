/* The sequence that several hits divide, and its list of windows.
 *
 * The axis is as a rule the target, and the query under ADIAG_HITS_SPLIT. A window is a
 * part of it that is aligned as if it were a whole sequence. */
#ifndef HITS_HIT_AXIS_H
#define HITS_HIT_AXIS_H

#include "core/candidate.h"
#include "core/columns.h"
#include "runtime/call.h"

/* The targets that compete for one axis: a split search has all of a query's, in their order, and
 * any other call has one. */
typedef struct hit_job {
    size_t query;
    const candidate *targets;
    size_t count;
    int32_t least_score; /* below which no hit is wanted, or ANY_SCORE */
} hit_job;

typedef struct hit_axis {
    const hit_job *job;
    bool along_query;
    bool reverse;             /* along the target, each strand has an axis of its own */
    size_t length;            /* two laps of a circle */
    size_t other_length;      /* the longest of what is aligned with it */
    int32_t least_score;      /* nothing lower passes */
    size_t shortest, longest; /* bounds on the span, along the axis, of an alignment that passes */
    /* Every hit that passes the filter lies in one of these. With none, it may lie anywhere. */
    const target_region *regions;
    size_t region_count;
    bool opened_at_origin; /* a circle that counts as a line, as long as no hit comes near that */
    bool meets_origin;     /* one has */
    bool closed;           /* a circle that has no hit yet */
    struct hit_window *first;
} hit_axis;

typedef enum window_state {
    WINDOW_UNKNOWN, /* not aligned yet */
    WINDOW_DORMANT, /* outside the regions: aligned only if it may hold a rival to a hit */
    WINDOW_EMPTY,   /* nothing in it passes */
    WINDOW_PASSES,
    WINDOW_REMOVED
} window_state;

/* An axis has a list of them, in which both the starts and the ends ascend. */
typedef struct hit_window {
    struct hit_window *previous, *next;
    hit_axis *axis;
    size_t start, end;
    window_state state;
    bool same_stretch; /* no hit lies between it and the previous one */
    bool
        beside_hit; /* it is what a hit left of another window; while unknown, `best` is that hit */
    bool queued;
    uint64_t *failed;     /* owned: a bit for each of the job's targets that cannot pass, or NULL */
    island_list islands;  /* owned: what is left of sifted targets, which count as failed */
    size_t winner;        /* of the job's targets */
    adiag_alignment best; /* in the coordinates of whole sequences; its CIGAR is owned */
} hit_window;

typedef struct axis_span {
    size_t start, end;
} axis_span;

static inline axis_span span_of(const hit_axis *axis, const adiag_alignment *found)
{
    return axis->along_query ? (axis_span){found->query_start, found->query_end}
                             : (axis_span){found->target_start, found->target_end};
}

/* A row that names the slices which a window aligns with one of its job's targets. */
static inline adiag_alignment row_of_window(const call *owner, const hit_window *window,
                                            size_t place)
{
    const hit_axis *axis = window->axis;
    adiag_alignment row = {.query = axis->job->query,
                           .target = axis->job->targets[place].target,
                           .reverse = axis->reverse};
    const slice part = slice_between(NULL, window->start, window->end, false);
    set_spans(&row, axis->along_query ? part : query_slice(owner, row.query),
              axis->along_query ? target_slice(owner, row.target) : part);
    return row;
}

static inline size_t failed_words(const hit_axis *axis)
{
    return (axis->job->count + 63) / 64;
}

/* An axis without windows or regions. */
hit_axis axis_of_job(const call *owner, length_memo *memo, const hit_job *work, bool reverse);

/* Narrows it to its job's regions on its strand, if the job has any. False if it has none there. */
bool take_regions(hit_axis *axis);

/* Windows are taken from blocks, and used again. Starts as {0}. */
typedef struct window_pool {
    arena blocks;
    size_t block_size;
    hit_window *unused, *removed; /* lists through `next` */
} window_pool;

/* Adds an unknown window after `previous`, or with NULL first. It gets a copy of `failed`. */
adiag_status insert_window(window_pool *pool, hit_axis *axis, hit_window *previous, size_t start,
                           size_t end, const uint64_t *failed, hit_window **added,
                           adiag_error *error);

/* The window stays readable, as WINDOW_REMOVED, until the next reuse_removed. */
void remove_window(window_pool *pool, hit_window *window);
void reuse_removed(window_pool *pool);

#endif
