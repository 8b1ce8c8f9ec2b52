/* Traceback of long pairs: fills again, from checkpoints, only the tiles that a path enters. */
#ifndef GPU_TRACEBACK_H
#define GPU_TRACEBACK_H

#include "core/cigar.h"
#include "gpu/wave.h"

/* One pair's traceback so far. */
typedef struct wave_traceback {
    path_cursor at;
    bool row_known, end_only; /* of the end cell; and whether that is all that is wanted */
    cigar_builder cigar;
    path *result;
} wave_traceback;

/* Regions, each with the traceback that is in it and the tiles that its checkpoints make. */
typedef struct traceback_jobs {
    wave_job *jobs;
    wave_traceback **tracebacks;
    tiling *tiles;
    size_t count;
} traceback_jobs;

adiag_status allocate_traceback_jobs(traceback_jobs *self, size_t count, arena *memory,
                                     adiag_error *error);

/* Gives each job room on the device for its tiling. */
adiag_status allocate_checkpoints(const gpu_call *self, const traceback_jobs *list,
                                  adiag_error *error);

/* Takes each traceback through its region, whose checkpoints are filled. */
adiag_status trace_through(const gpu_call *self, const traceback_jobs *list, adiag_error *error);

#endif
