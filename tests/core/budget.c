/* The scalar engine at every depth of recursion, down to the least budget that it takes. */
#include "core/scoring.h"
#include "cpu/cpu.h"
#include "shortcuts/workspace.h"
#include "support/harness.h"
#include "support/oracle.h"
#include "support/sample.h"

#include <string.h>

static bool traces_within(workers *pool, size_t budget, sample *cases,
                          const adiag_alignment *expected)
{
    const adiag_sequence query = cases->queries.items[0];
    const adiag_sequence target = cases->targets.items[0];
    uint8_t codes[1024];
    write_codes(NULL, &cases->scoring->alphabet, whole_slice(&query), codes);
    write_codes(NULL, &cases->scoring->alphabet, whole_slice(&target), codes + query.length);
    monitor silent = {0};
    const job work = {.scheme = &cases->scoring->scheme, .codes = codes, .monitor = &silent};
    const pair whole = {{0, (int32_t)query.length}, {query.length, (int32_t)target.length}};

    engine *scalar = NULL;
    MUST(cpu_engine_create("scalar", pool, budget, &scalar, &error));
    path traced;
    adiag_error error;
    const align_request wanted = {TASK_PATH, &whole, NULL, 1, &traced, &cases->memory};
    const adiag_status status = scalar->align(scalar, &work, &wanted, &error);
    scalar->destroy(scalar);
    if (status != ADIAG_OK) {
        cr_assert(status == ADIAG_ERROR_MEMORY && strstr(error.message, "budget is too small"));
        return false;
    }
    const adiag_alignment found = path_as_alignment(cases->scoring, &traced);
    check_alignment("scalar", cases->scoring, query, target, &found, expected, true);
    return true;
}

Test(scalar_engine, gives_one_path_in_any_budget_or_refuses)
{
    workers *pool = NULL;
    MUST(workers_create(1, &pool, &error));
    random_source source = {3};
    for (size_t turn = 0; turn < 4 * MODE_COUNT; turn++) {
        sample cases = sample_of(&source, random_scoring(&source, turn % MODE_COUNT));
        const size_t m = random_between(&source, 1, 200);
        add_random_pair(&cases, m, random_between(&source, 1, 600));
        const adiag_alignment expected =
            reference_alignment(cases.scoring, cases.queries.items[0], cases.targets.items[0],
                                ADIAG_STRAND_FORWARD, &cases.memory);
        size_t budget = 100000;
        while (traces_within(pool, budget, &cases, &expected))
            budget -= 1 + budget / 6;
        cr_assert_lt(budget, 128 * (m + 2), "%zu rows were refused in %zu bytes", m, budget);
        sample_free(&cases);
    }
    workers_free(pool);
}
