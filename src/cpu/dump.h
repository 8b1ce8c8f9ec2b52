/* Reads a rectangle of H, E, F or the moves out of the striped kernel's tiles, for adiag_dump. */
#ifndef CPU_DUMP_H
#define CPU_DUMP_H

#include "cpu/workspace.h"

/* The least `budget` that the rectangle needs. */
size_t dump_budget(const rectangle *part);

adiag_status dump_tiles(const dp_pair *dp, const rectangle *part, adiag_error *error);

#endif
