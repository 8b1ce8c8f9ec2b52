/* Aligns several pairs at once, one to a lane. */
#ifndef CPU_BUNDLES_H
#define CPU_BUNDLES_H

#include "cpu/workspace.h"

typedef struct bundle_shape {
    int bytes; /* of a lane */
    score_source source;
    int32_t rows, columns; /* the most of any pair */
} bundle_shape;

/* Whether such pairs may share a bundle. They may still overflow its lanes. */
bool bundle_is_possible(const setting *call, bundle_shape shape);

/* What a thread may hold of bundles' checkpoints, out of its room. */
size_t bundle_line_room(const setting *call);

/* Whether they cannot overflow. */
bool bundle_is_safe(const setting *call, bundle_shape shape);

/* `results` points to each pair's path, and the pointer is set to NULL once that is filled; the
 * other pairs overflowed. */
adiag_status bundle_align(const problem *tasks, path **results, int count, bundle_shape shape,
                          adiag_error *error);

#endif
