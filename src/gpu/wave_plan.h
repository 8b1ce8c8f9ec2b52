/* The shape of a wavefront launch: rows in a lane, warps, panels and checkpoints.
 *
 *   strip    the rows that one warp fills together
 *   segment  the columns that it fills without a break; only between two can it skip columns or
 *            save one as a checkpoint
 *   panel    one or more segments; a strip across a panel is one task
 *   tile     the cells between neighbouring checkpoints, which the traceback fills again */
#ifndef GPU_WAVE_PLAN_H
#define GPU_WAVE_PLAN_H

#include "gpu/card.h"
#include "gpu/kernels.h"

typedef struct wave_shape {
    int rows;    /* in a lane */
    bool packed; /* two 16-bit scores in a register, not one of 32 bits */
    int warps;
} wave_shape;

typedef struct wave_request {
    const scoring_scheme *scheme;
    int32_t padding; /* the code, which is also the number of letters */
    card model;
} wave_request;

/* The shape with the fewest rows. Its strips divide those of every other. */
wave_shape base_wave_shape(const wave_request *request);

/* The fastest shape for filling the jobs' regions together. */
wave_shape plan_wave_shape(const wave_request *request, const wave_job *jobs, size_t count);

size_t wave_shared_bytes(const wave_shape *shape, int32_t padding);

static inline int32_t strip_height(const wave_shape *shape)
{
    return (shape->packed ? 2 : 1) * WARP * shape->rows;
}

/* Bytes on the device for a region: always, and also when its cells are stored. */
size_t handover_bytes(const wave_shape *shape, const wave_region *area);
size_t stored_cell_bytes(const wave_shape *shape, const wave_region *area);
size_t wave_job_bytes(const wave_shape *shape, const wave_region *area, wave_kind kind);

/* Checkpoints cut a region into tiles that can each be filled again alone. Cell j of
 * saved row k is at k * row_pitch + j, and the columns' likewise. In a band the pitch is less than
 * a whole row, so that the rows overlap where they are dead. */
typedef struct tiling {
    int32_t rows, columns;
    int32_t row_pitch, column_pitch;
    size_t saved_rows, saved_columns; /* boundary words */
} tiling;

static inline size_t tiling_bytes(const tiling *tiles)
{
    return (tiles->saved_rows + tiles->saved_columns) * sizeof(boundary_word);
}

/* The tiles that trace fastest within so many bytes, which must also hold the fill's hand-over and
 * then one tile's own work. With too few bytes for any checkpoint, the tile is the region. */
tiling plan_tiling(const wave_shape *shape, const wave_region *area, size_t room);

/* How a launch's jobs share the warps. Where their strips would take only a few turns, the last
 * turn would leave many warps idle, so all strips go through one short panel before any starts the
 * next. */
typedef enum wave_sharing { WAVE_ALONE, WAVE_SHARED, WAVE_BY_PANEL } wave_sharing;
wave_sharing plan_sharing(const wave_shape *shape, const wave_job *jobs, size_t count);

/* Sets the job's schedule and its spacing of checkpoints; `tiles` is NULL if there are none. */
void plan_schedule(const wave_shape *shape, wave_kind kind, const tiling *tiles,
                   wave_sharing sharing, wave_job *work);

/* The task numbers needed to interleave the scheduled jobs, or 0 if they should go in turn. */
uint32_t interleaved_tasks(const wave_shape *shape, const wave_job *jobs, size_t count);

#endif
