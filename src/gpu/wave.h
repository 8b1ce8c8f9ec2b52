/* Pairs that each spread over many warps: the wavefront kernel's plans, launches and tracebacks.
 *
 *   strip    the rows that one warp fills together
 *   segment  the columns that it fills without a break; only between two can it skip columns or
 *            save one as a checkpoint
 *   panel    one or more segments; a strip across a panel is one task
 *   tile     the cells between neighbouring checkpoints, which the traceback fills again */
#ifndef GPU_WAVE_H
#define GPU_WAVE_H

#include "core/cigar.h"
#include "gpu/call.h"

/* Aligns the chosen ones among a request's pairs, within the device's budget. */
adiag_status align_long_pairs(gpu_call *self, const align_request *wanted, const uint32_t *chosen,
                              size_t count);

/* As engine.dump. */
adiag_status dump_rectangle(const gpu_call *self, const pair *subject, const rectangle *part);

/* ---- Bounds ---- */

/* Whether an end cell is known that is not on the matrix's border. */
static inline bool ends_inside(const pair_facts *known)
{
    return known->has_end && known->query_end > 0 && known->target_end > 0;
}

static inline pair cut_at_end(pair whole, const pair_facts *known)
{
    return ends_inside(known) ? (pair){{whole.query.offset, known->query_end},
                                       {whole.target.offset, known->target_end}}
                              : whole;
}

/* Sets the bound and the band of a job over a whole pair, unless nothing could be pruned. Under
 * WAVE_KNOWN_CELL the path ends in the last cell. `least` may be ANY_SCORE. */
void set_bound(const device_scheme *scheme, int32_t least, wave_job *work);

/* ---- Plans ---- */

typedef struct wave_shape {
    int rows;    /* in a lane */
    bool packed; /* two 16-bit scores in a register, not one of 32 bits */
    int warps;
} wave_shape;

typedef struct wave_launch {
    wave_kind kind;
    wave_shape shape;
    wave_job *jobs; /* with their sequences, regions, goals and checkpoints */
    size_t count;
    uint64_t cells;           /* for the monitor */
    wave_arguments arguments; /* `prune` and `part` are the caller's to set */
    wave_outcome *outcomes;   /* afterwards, on the host: by job */
    adiag_run *runs;          /* which they point into */
} wave_launch;

/* The shape with the fewest rows. Its strips divide those of every other. */
wave_shape base_wave_shape(const gpu_call *self);

/* The fastest shape for filling the jobs' regions together. */
wave_shape plan_wave_shape(const gpu_call *self, const wave_job *jobs, size_t count);

static inline size_t wave_shared_bytes(const wave_shape *shape, int32_t padding)
{
    return WAVE_STAGE_BYTES + profile_bytes(shape->rows, shape->packed, padding);
}

static inline int32_t strip_height(const wave_shape *shape)
{
    return (shape->packed ? 2 : 1) * WARP * shape->rows;
}

/* Bytes on the device for a region: always, also when its cells are stored, and in all. */
size_t handover_bytes(const wave_shape *shape, const wave_region *area);
size_t stored_cell_bytes(const wave_shape *shape, const wave_region *area);
size_t wave_job_bytes(const wave_shape *shape, const wave_region *area, wave_kind kind);

static inline size_t tiling_bytes(const tiling *tiles)
{
    return (tiles->saved_rows + tiles->saved_columns) * sizeof(boundary_word);
}

/* The tiles that trace fastest within so many bytes, which must also hold the fill's hand-over and
 * then one tile's own work. With too few bytes for any checkpoint, the tile is the region. */
tiling plan_tiling(const wave_shape *shape, const wave_region *area, size_t room);

/* Sets the jobs' schedules, and the arguments that number their tasks. */
void plan_tasks(wave_launch *planned);

/* ---- Launches ---- */

/* A job over the whole of a pair, padded to the shape's strips. */
wave_job whole_wave_job(const gpu_call *self, const pair *subject, const wave_shape *shape);

/* Beyond so many bytes, more launches are quicker than more memory. */
#define WAVE_LARGEST_LAUNCH ((size_t)8 << 30)

/* Gives each job room on the device for its tiling. */
adiag_status allocate_checkpoints(const gpu_call *self, wave_job *jobs, size_t count);

/* Of the memory that this takes, only the outcomes and their runs remain. */
adiag_status run_wave(const gpu_call *self, wave_launch *planned);

/* ---- Tracebacks ---- */

typedef struct wave_traceback {
    path_cursor at;
    bool row_known, end_only; /* of the end cell; and whether that is all that is wanted */
    cigar_builder cigar;
    path *result;
} wave_traceback;

/* Takes each region's traceback through it, from checkpoints that are filled. */
adiag_status trace_through(const gpu_call *self, const wave_job *regions, size_t count);

#endif
