/* Inter-sequence alignment (Rognes 2011): a group of pairs at once, one to each lane of a vector.
 * This part runs the kernel along the live rows, finds the end cells and starts tracebacks. */
#ifndef CPU_INTER_SEQUENCE_H
#define CPU_INTER_SEQUENCE_H

#include "cpu/group_shape.h"

/* `results` points to each pair's path, and the pointer is set to NULL once that is filled; the
 * other pairs overflowed. */
adiag_status inter_align(const dp_pair *pairs, path **results, int count, group_shape shape,
                         adiag_error *error);

#endif
