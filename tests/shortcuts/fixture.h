/* Runs a sample through contexts on which one shortcut is forced, against the scalar engine. */
#ifndef SHORTCUTS_FIXTURE_H
#define SHORTCUTS_FIXTURE_H

#include "runtime/context.h"
#include "support/harness.h"
#include "support/sample.h"

typedef struct shortcut_fixture {
    adiag_context *contexts[8]; /* each vector path of this machine, or the GPU */
    size_t count;
    random_source rng;
    adiag_topology topology;
} shortcut_fixture;

void run_with_fixture(void (*scenario)(shortcut_fixture *), const char *name, bool on_gpu);

/* Becomes the tests cpu/NAME and gpu/NAME, each run ANTIDIAG_TEST_SCALE times. */
#define SHORTCUT_TEST(name)                      \
    static void name(shortcut_fixture *fixture); \
    Test(cpu, name)                              \
    {                                            \
        run_with_fixture(name, #name, false);    \
    }                                            \
    Test(gpu, name)                              \
    {                                            \
        run_with_fixture(name, #name, true);     \
    }                                            \
    static void name(shortcut_fixture *fixture)

/* Every method, with CIGARs and without. Returns the share of the cells that the anchors spared the
 * engines, and frees the sample. */
double check_every_method(shortcut_fixture *fixture, sample *cases, adiag_strand strand,
                          int32_t seed_length);

#endif
