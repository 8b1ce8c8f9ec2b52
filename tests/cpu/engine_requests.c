/* What only a direct request can ask of the vector engine: end cells. */
#include "cpu/compare.h"
#include "cpu/cpu.h"
#include "support/coded.h"

static path *ask(sample *cases, const coded *letters, const char *simd, engine_task task)
{
    const adiag_pair *listed = cases->pairs.data;
    pair *pairs = scratch(cases, cases->pair_count, sizeof *pairs);
    for (size_t at = 0; at < cases->pair_count; at++)
        pairs[at] = (pair){letters->queries[listed[at].query], letters->targets[listed[at].target]};
    const align_request wanted = {.task = task,
                                  .pairs = pairs,
                                  .count = cases->pair_count,
                                  .paths = scratch(cases, cases->pair_count, sizeof(path))};
    workers *pool = NULL;
    engine *tested = NULL;
    MUST(workers_create(2, &pool, &error));
    MUST(cpu_engine_create(simd, pool, AMPLE, &tested, &error));
    MUST(tested->align(tested, &letters->job, &wanted, &error));
    tested->destroy(tested);
    workers_free(pool);
    return wanted.paths;
}

Test(engine_requests, end_cells_of_groups_and_of_single_pairs)
{
    random_source source = {21};
    for (size_t turn = 0; turn < 2 * MODE_COUNT * (size_t)test_scale(); turn++) {
        const size_t mode = turn % 2 ? turn / 2 % MODE_COUNT : MODE_LOCAL;
        sample cases = sample_of(&source, random_scoring(&source, mode));
        const size_t m = random_between(&source, 1, 160), n = random_between(&source, 1, 200);
        for (size_t count = 0; count < 70; count++)
            add_random_pair(&cases, m + count % 9, n + count % 23);
        add_mosaic_pair(&cases, 900, 700);
        coded letters;
        encode_sample(&cases, &letters);
        const path *right = ask(&cases, &letters, "scalar", TASK_END_CELL);
        for (size_t set = 0; vector_path(set); set++) {
            const path *found = ask(&cases, &letters, vector_path(set), TASK_END_CELL);
            for (size_t at = 0; at < cases.pair_count; at++)
                if (found[at].score != right[at].score ||
                    found[at].query_end != right[at].query_end ||
                    found[at].target_end != right[at].target_end)
                    fail_test("%s, turn %zu, pair %zu", vector_path(set), turn, at);
        }
        sample_free(&cases);
    }
}
