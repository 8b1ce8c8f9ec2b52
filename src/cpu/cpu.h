/* The CPU engines, vector and scalar. `budget` is bytes of work space, over all threads. */
#ifndef CPU_CPU_H
#define CPU_CPU_H

#include "base/workers.h"
#include "core/candidate.h"

/* A context keeps one part in so many of its budget for the pairs that it hands to these engines.
 * The scalar engine allows for that when it names a budget that would do. */
enum { CPU_CALLER_DIVISOR = 8 };

typedef struct instruction_set instruction_set;

/* The kernels for a name of adiag_simd_name; NULL for "scalar". */
const instruction_set *instruction_set_named(const char *simd);

/* The engine for one of those names. Borrows the workers. */
adiag_status cpu_engine_create(const char *simd, workers *pool, size_t budget, engine **created,
                               adiag_error *error);

/* Finds a pair's islands and sets `done`, if this is a vector engine and that pays. */
adiag_status cpu_sift(engine *base, const job *work, const sifting *wanted, bool *done,
                      adiag_error *error);

#endif
