/* The sequence that several hits divide, and its list of windows.
 *
 * The axis is as a rule the target, and the query under ADIAG_HITS_SPLIT. A window is a
 * part of it that is aligned as if it were a whole sequence. */
#ifndef HITS_HIT_AXIS_H
#define HITS_HIT_AXIS_H

#include "hits/hit_finder.h"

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
    bool beside_hit;   /* a hit left it of another window; while unknown, `best` is that hit */
    bool queued;
    island_list islands;  /* owned: what is left of sifted targets, which count as failed */
    adiag_alignment best; /* in the coordinates of whole sequences; its CIGAR is owned */
    uint64_t failed[];    /* a bit for each of the job's targets that cannot pass */
} hit_window;

typedef struct axis_span {
    size_t start, end;
} axis_span;

static inline axis_span span_of(const hit_axis *axis, const adiag_alignment *found)
{
    return axis->along_query ? (axis_span){found->query_start, found->query_end}
                             : (axis_span){found->target_start, found->target_end};
}

static inline size_t failed_words(const hit_axis *axis)
{
    return (axis->job->count + 63) / 64;
}

/* An axis without windows or regions. */
hit_axis axis_of_job(const call *owner, length_memo *memo, const hit_job *work, bool reverse);

/* Narrows it to its job's regions on its strand, if the job has any. False if it has none there. */
bool take_regions(hit_axis *axis);

typedef LIST(hit_window *) window_list;

/* Starts as zeros but for `protein`. */
typedef struct hit_schedule {
    window_list unknown; /* to be aligned in the next round */
    hit_window *removed; /* a list through `next` */
    size_t horizon;      /* windows that start from here on are left for later */
    bool protein;        /* whose windows often pass a coarse fill by chance, and so start short */
} hit_schedule;

/* Adds an unknown window after `previous`, or with NULL first. It knows what `parent`, which may be
 * NULL, did of its targets. */
adiag_status insert_window(hit_axis *axis, hit_window *previous, const hit_window *parent,
                           axis_span part, hit_window **added, adiag_error *error);

/* The window stays readable, as WINDOW_REMOVED, until the next free_removed. */
void remove_window(hit_schedule *self, hit_window *window);
void free_removed(hit_schedule *self);

/* Cuts an unknown window into the overlapping ones that the next round aligns. */
adiag_status schedule_window(hit_schedule *self, hit_window *window, adiag_error *error);

/* Schedules the part of a dormant window that holds all that overlaps this span. */
adiag_status wake_window(hit_schedule *self, hit_window *window, axis_span part,
                         adiag_error *error);

/* Aligns unknown windows, and leaves each either empty or with its best alignment. */
adiag_status align_windows(const call *owner, hit_window *const *unknown, size_t count,
                           adiag_error *error);

#endif
