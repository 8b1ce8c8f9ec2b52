/* Every vector path against the scalar engine, which reaches sizes that the reference does not. */
#ifndef CPU_COMPARE_H
#define CPU_COMPARE_H

#include "base/numbers.h"
#include "support/harness.h"
#include "support/sample.h"

/* Budgets: one that never binds, and one that leaves the smallest tiles and single checkpoints. */
enum { AMPLE = 1 << 30, SCANT = 700 << 10 };

adiag_context_options cpu_options(const char *simd, int threads, size_t budget);
adiag_context_options oracle_options(void);

/* The paths under test; NULL past the last. */
const char *vector_path(size_t index);

/* Skips the test if there are none. */
void need_vectors(void);

/* Scores and traces the sample's pairs on each path, with 1, 2 or 7 threads, and frees it. */
void compare_with_scalar(sample *cases, size_t budget);

/* A query, and a target made of its stretches: changed, moved, repeated, and with others between.
 */
void add_mosaic_pair(sample *cases, size_t m, size_t n);

#endif
