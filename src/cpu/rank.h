/* Ranks with no list of pairs and no plan, which would cost more than the cells of short sequences
 * or of the edit distance. The targets are put in lanes once, for many queries. */
#ifndef CPU_RANK_H
#define CPU_RANK_H

#include "cpu/workspace.h"

/* Does nothing if the sequences do not suit it. */
adiag_status rank_in_lanes(const cpu_call *call, const ranking *wanted, workers *pool,
                           workspace *spaces, size_t budget, bool *done, adiag_error *error);

#endif
