/* Tracing back through regions that the wavefront has filled with checkpoints. */
#ifndef GPU_TRACE_H
#define GPU_TRACE_H

#include "core/cigar.h"
#include "gpu/wave.h"

/* One pair's traceback so far. */
typedef struct trail {
    cursor at;
    bool row_known; /* of the end cell */
    cigar_builder cigar;
    path *result;
} trail;

/* Regions, each with the trail that is in it and the tiles that its checkpoints make. */
typedef struct visits {
    wave_job *jobs;
    trail **trails;
    tiling *tiles;
    size_t count;
} visits;

adiag_status take_visits(visits *self, size_t count, arena *memory, adiag_error *error);

/* Gives each job room on the device for its tiling. */
adiag_status allocate_checkpoints(const errand *self, const visits *list, adiag_error *error);

/* Takes each trail through its region, whose checkpoints are filled. */
adiag_status follow_trails(const errand *self, const visits *list, adiag_error *error);

#endif
