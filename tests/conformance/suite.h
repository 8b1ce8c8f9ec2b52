/* One suite over all engines. Each scenario becomes two tests, cpu/NAME over every CPU path of this
 * machine and gpu/NAME, and runs ANTIDIAG_TEST_SCALE times with different seeds. */
#ifndef CONFORMANCE_SUITE_H
#define CONFORMANCE_SUITE_H

#include "base/numbers.h"
#include "base/workers.h"
#include "core/engine.h"
#include "device/device.h"
#include "support/coded.h"
#include "support/harness.h"
#include "support/oracle.h"
#include "support/sample.h"

/* Budgets, in bytes. */
enum { ROOMY = 1 << 30, TIGHT = 1 << 20 };

/* An engine alone, or behind a context of the public API. */
typedef enum test_level { ENGINES, CONTEXTS } test_level;

typedef struct tested_engine {
    char name[64];
    engine *engine;
    workers *pool;
    device *gpu;
    adiag_context *context;
} tested_engine;

typedef struct engine_list {
    tested_engine all[8];
    size_t count;
    random_source rng;
    int round; /* from 0 */
} engine_list;

void run_scenario(void (*scenario)(engine_list *), const char *name, bool on_gpu, test_level kind,
                  size_t budget);

#define SCENARIO(name, kind, budget)                    \
    static void name(engine_list *engines);             \
    Test(cpu, name)                                     \
    {                                                   \
        run_scenario(name, #name, false, kind, budget); \
    }                                                   \
    Test(gpu, name)                                     \
    {                                                   \
        run_scenario(name, #name, true, kind, budget);  \
    }                                                   \
    static void name(engine_list *engines)

/* The local mode half of the time, as in use. */
size_t random_mode(random_source *source);

#endif
