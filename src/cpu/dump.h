/* Reads part of a matrix out of the tiles. */
#ifndef CPU_DUMP_H
#define CPU_DUMP_H

#include "cpu/workspace.h"

/* The least `budget` that the view needs. */
size_t dump_budget(const view *part);

adiag_status dump_tiles(const pair_problem *task, const view *part, adiag_error *error);

#endif
