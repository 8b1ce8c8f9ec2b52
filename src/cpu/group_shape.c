#include "cpu/group.h"

enum {
    MOST_ROWS = 16384,         /* beyond which a group's column leaves the second cache */
    MOST_MIXED_ROWS = 512,     /* the same, with a profile for each lane */
    MOST_WATCHED_ROWS = 1024,  /* the same, with a stretch kept to find local ends in */
    KEPT_CELLS = 1 << 17,      /* of a pair whose matrix or band is kept for the traceback */
    KEPT_LIVE_CELLS = 1 << 19, /* the same in a band, for which slabs are slower */
    MOST_SLABBED_ROWS = 2048,  /* above which a tile fills as fast as a group */
    MOST_SLABBED_BAND = 4096,  /* rows, above which a band's checkpoints take too much memory */
    FEWEST_SLABBED_CELLS = 1 << 19, /* below which a tile keeps them all in the second cache */
    THINNEST_SLAB = 128,            /* columns between a group's checkpoints */
    FEWEST_SLABS = 3,
    SQUARE_SLABS = 12, /* the most, unless the path is nearly all gaps */
    LOPSIDED = 4       /* columns for each row, from which it pays to score first, then trace */
};

/* No H of a pair within this size is lower: each is one or two gaps away from a free start. Outside
 * local mode none is as low either, so that a traceback cannot take the floor for a gap. In a band,
 * a score that is dead everywhere serves as well. */
int64_t group_floor(const scoring_scheme *scheme, group_shape shape)
{
    const int64_t down = scheme->open + (int64_t)shape.rows * scheme->extend;
    const int64_t across = scheme->open + (int64_t)shape.columns * scheme->extend;
    if (scheme->local)
        return 0;
    const int64_t gaps = starts_free(scheme, COLUMNS)
                             ? (starts_free(scheme, ROWS) ? MIN(down, across) : down)
                             : (starts_free(scheme, ROWS) ? across : down + across);
    return shape.band.live_rows ? MAX(-1 - gaps, shape.band.dead_score) : -1 - gaps;
}

size_t group_state_bytes(const cpu_call *call, group_shape shape)
{
    return group_vectors(&call->scores, shape.source, shape.rows) * (size_t)call->simd->vector;
}

size_t group_scratch_bytes(const cpu_call *call, group_shape shape, bool keeps_all)
{
    const int32_t watched = call->work->scheme->local && call->task != TASK_END_CELL ? 0 : STRETCH;
    size_t kept = (size_t)(keeps_all ? ROUND_UP(shape.columns, STRETCH) : watched) *
                  column_stride(shape.rows);
    if (keeps_all && shape.band.live_rows)
        kept = MIN(kept, (size_t)most_band_cells(shape));
    return group_state_bytes(call, shape) * (shape.bytes == 1 && !keeps_all ? 2 : 1) +
           kept * (size_t)call->simd->vector;
}

static bool is_wide(group_shape shape)
{
    return shape.columns / LOPSIDED >= shape.rows;
}

bool group_keeps_all(const cpu_call *call, group_shape shape)
{
    const bool banded = shape.band.live_rows && !is_wide(shape);
    const int64_t cells = (int64_t)(banded ? shape.band.live_rows : shape.rows) * shape.columns;
    /* Neither a small job nor long pairs repay the memory of a large band. */
    const int64_t repaid = banded && shape.rows <= MOST_SLABBED_ROWS
                               ? (int64_t)MIN(call->work->code_count, KEPT_LIVE_CELLS)
                               : 0;
    return call->runs && cells <= MAX(repaid, KEPT_CELLS) &&
           group_scratch_bytes(call, shape, true) <= call->scratch / 2;
}

int32_t group_line_spacing(const cpu_call *call, group_shape shape)
{
    /* A wide pair's path lies in a window, or else passes through most slabs in a gap. */
    const bool wide = is_wide(shape), banded = shape.band.live_rows;
    const scoring_scheme *scheme = call->work->scheme;
    const int64_t cells = (int64_t)shape.rows * shape.columns;
    if (!call->runs || shape.rows > (banded ? MOST_SLABBED_BAND : MOST_SLABBED_ROWS) ||
        shape.columns < FEWEST_SLABS * THINNEST_SLAB ||
        (wide ? banded || cells <= KEPT_CELLS ||
                    (starts_free(scheme, COLUMNS) && ends_free(scheme, COLUMNS))
         : banded ? group_keeps_all(call, shape)
                  : cells < FEWEST_SLABBED_CELLS))
        return NO_LINES;
    const int32_t apart =
        wide ? DIVIDE_UP(shape.columns, MOST_SLABS) : shape.columns / SQUARE_SLABS;
    const int32_t spacing = ROUND_UP(MAX(apart, THINNEST_SLAB), STRETCH);
    const size_t lanes = (size_t)(call->simd->vector / shape.bytes);
    const size_t budget = call->line_share - group_pair_budget(call);
    return lanes * checkpoint_bytes(shape, spacing) <= budget ? spacing : NO_LINES;
}

bool group_is_possible(const cpu_call *call, group_shape shape)
{
    const scoring_scheme *scheme = call->work->scheme;
    const int32_t most_rows = shape.source == MIXED                          ? MOST_MIXED_ROWS
                              : scheme->local && call->task == TASK_END_CELL ? MOST_WATCHED_ROWS
                                                                             : MOST_ROWS;
    if (shape.rows > most_rows ||
        MAX(scheme->highest, shape.band.least_score) - group_floor(scheme, shape) >
            call->scores.groups[shape.bytes].range)
        return false;
    return group_keeps_all(call, shape) ||
           ((!call->runs || is_wide(shape) || group_line_spacing(call, shape) != NO_LINES) &&
            group_scratch_bytes(call, shape, false) <= call->scratch / 2);
}

bool group_is_safe(const cpu_call *call, group_shape shape)
{
    const scoring_scheme *scheme = call->work->scheme;
    const int64_t highest = (int64_t)scheme->highest * MIN(shape.rows, shape.columns);
    return highest - group_floor(scheme, shape) <= call->scores.groups[shape.bytes].range;
}
