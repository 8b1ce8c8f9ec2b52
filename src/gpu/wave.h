/* One launch of the wavefront kernel: lays out its memory, runs it and fetches the outcomes. */
#ifndef GPU_WAVE_H
#define GPU_WAVE_H

#include "gpu/call.h"
#include "gpu/wave_plan.h"

typedef struct wave_launch {
    wave_kind kind;
    wave_shape shape;
    wave_job *jobs; /* with their sequences, regions, goals, schedules and checkpoints */
    size_t count;
    uint64_t cells; /* for the monitor */
    bool prune;
    rectangle part; /* WAVE_DUMP, with its values on the device */
    wave_sharing sharing;
} wave_launch;

/* The outcomes are by job, and their runs point into `runs`. */
typedef struct wave_results {
    wave_outcome *outcomes;
    adiag_run *runs;
} wave_results;

wave_request wave_request_of(const gpu_call *self);

/* A job over the whole of a pair, padded to the shape's strips. */
wave_job whole_wave_job(const gpu_call *self, const pair *subject, const wave_shape *shape);

/* Beyond so many bytes, more launches are quicker than more memory. */
#define WAVE_LARGEST_LAUNCH ((size_t)8 << 30)

/* The most that a launch's wave_job_bytes may add up to now. */
size_t room_for_launch(const gpu_call *self);

/* The results are in `memory`. */
adiag_status run_wave(const gpu_call *self, const wave_launch *planned, arena *memory,
                      wave_results *results, adiag_error *error);

#endif
