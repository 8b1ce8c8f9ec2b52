/* The batch kernel as a full card runs it. */
#include "gpu/batch.h"

#include "core/scoring.h"
#include "gpu/fixture.h"

#include <string.h>

static void check_each_task(gpu_fixture *fixture)
{
    for (engine_task task = TASK_SCORE; task <= TASK_PATH; task++) {
        const align_request wanted = fixture_request(fixture, task);
        MUST_ON_GPU(align_any_pairs(&fixture->call, &wanted));
        fixture_check(fixture, &wanted);
    }
}

Test(batch, every_lane_height_in_every_group)
{
#define LIST_ROWS(R) R,
    const int rows[] = {BATCH_ROWS(LIST_ROWS)};
    const size_t counts[] = {151, 71, 7}; /* fewer pairs make wider groups */
    device *gpu = open_gpu(0);
    random_source rng = {8};
    unsigned groups_seen = 0;
    uint64_t rows_seen = 0;
    for (size_t turn = 0; turn < COUNT_OF(rows) * 3 * (size_t)test_scale(); turn++) {
        const size_t height = (size_t)(rows[turn / 3 % COUNT_OF(rows)] * BATCH_MIN_GROUP)
                              << turn % 3;
        const size_t mode = turn % 2 ? MODE_LOCAL : random_between(&rng, 0, MODE_LOCAL - 1);
        sample cases =
            sample_of(&rng, dna_scoring(mode, 2, 3, (double)random_between(&rng, 0, 5), 2));
        cases.alphabet = "ACGT";
        for (size_t at = 0; at < counts[turn % 3]; at++)
            add_random_pair(&cases, height - random_between(&rng, 0, 9),
                            random_between(&rng, 60, 70));
        gpu_fixture fixture;
        fixture_open(&fixture, gpu, &cases);
        batch_plan plan;
        MUST_ON_GPU(
            plan_batch(&fixture.call, fixture.pairs, cases.pair_count, true, SIZE_MAX, &plan));
        groups_seen |= (unsigned)plan.tasks->group;
        for (size_t at = 0; at < BATCH_VARIANTS; at++)
            rows_seen |= plan.launches[at].tasks ? 1ULL << plan.launches[at].rows : 0;
        check_each_task(&fixture);
        fixture_close(&fixture);
    }
    cr_expect_eq(groups_seen, 8 | 16 | 32);
    cr_expect_eq(__builtin_popcountll(rows_seen), BATCH_VARIANTS, "%llx",
                 (unsigned long long)rows_seen);
    device_close(gpu);
}

/* Queries of several tiles, so that the skew passes through boundary rows and several chunks. */
Test(batch, pairs_of_one_query_share_its_profile)
{
    enum { TARGETS = 131 };
    device *gpu = open_gpu(0);
    random_source rng = {17};
    for (size_t turn = 0; turn < 3 * (size_t)test_scale(); turn++) {
        adiag_scoring_options protein = ADIAG_SCORING_OPTIONS_INIT;
        protein.alphabet = ADIAG_ALPHABET_PROTEIN;
        sample cases = sample_of(
            &rng, scoring_in_mode(protein,
                                  turn % 3 ? random_between(&rng, 0, MODE_LOCAL - 1) : MODE_LOCAL));
        for (size_t query = 0; query < 2; query++) {
            add_random(&cases, &cases.queries, random_between(&rng, 1, 100) + 257 * query);
            for (size_t at = 0; at < TARGETS; at++) {
                add_related(&cases, &cases.targets, cases.queries.items[query], 20,
                            random_between(&rng, 1, at % 40 ? 40 : 300));
                add_pair(&cases, query, cases.targets.count - 1);
            }
        }
        gpu_fixture fixture;
        fixture_open(&fixture, gpu, &cases);
        batch_plan plan;
        MUST_ON_GPU(
            plan_batch(&fixture.call, fixture.pairs, cases.pair_count, false, SIZE_MAX, &plan));
        cr_assert(plan.shared_query);
        check_each_task(&fixture);
        fixture_close(&fixture);
    }
    device_close(gpu);
}

/* Scores as high and as low as the planner lets in, in the tallest tile, where the skew is largest.
 */
Test(batch, skewed_scores_fit_at_the_limits_of_their_range)
{
    device *gpu = open_gpu(0);
    random_source rng = {18};
    for (int turn = 0; turn < 2; turn++) {
        sample cases =
            sample_of(&rng, dna_scoring(MODE_GLOBAL, turn ? 30 : 1, 127, 3, turn ? 10 : 20));
        size_t n = 1;
        while (in_batch_range(&cases.scoring->scheme, BATCH_TALLEST_TILE, (int64_t)n + 1))
            n++;
        cr_assert(n > 1 && n < BATCH_TALLEST_TILE);
        memset(add_random(&cases, &cases.queries, BATCH_TALLEST_TILE), 'A', BATCH_TALLEST_TILE);
        memset(add_random(&cases, &cases.targets, n), turn ? 'A' : 'C', n);
        add_pair(&cases, 0, 0);
        gpu_fixture fixture;
        fixture_open(&fixture, gpu, &cases);
        check_each_task(&fixture);
        fixture_close(&fixture);
    }
    device_close(gpu);
}

static uint32_t total_of(char op, const adiag_run *runs, size_t count)
{
    uint32_t total = 0;
    for (size_t at = 0; at < count; at++)
        total += runs[at].op == op ? runs[at].length : 0;
    return total;
}

Test(batch, totals_stand_in_for_cigars)
{
    device *gpu = open_gpu(0);
    random_source rng = {19};
    for (size_t mode = 0; mode < MODE_COUNT; mode += 4) {
        sample cases = sample_of(&rng, dna_scoring(mode, 2, 3, 1, 1));
        for (size_t at = 0; at < 21; at++)
            add_random_pair(&cases, random_between(&rng, 1, 90), random_between(&rng, 1, 90));
        gpu_fixture fixture;
        fixture_open(&fixture, gpu, &cases);
        fixture.coded.job.totals_only = true;
        const align_request wanted = fixture_request(&fixture, TASK_PATH);
        MUST_ON_GPU(align_any_pairs(&fixture.call, &wanted));
        for (size_t at = 0; at < cases.pair_count; at++) {
            const adiag_alignment expected = fixture_expected(&fixture, at, at);
            const path *found = &wanted.paths[at];
            cr_assert(found->run_count <= 4 &&
                      (size_t)found->target_start == expected.target_start);
            for (const char *op = "=XID"; *op; op++)
                cr_assert_eq(total_of(*op, found->runs, found->run_count),
                             total_of(*op, expected.cigar, expected.cigar_length));
        }
        fixture_close(&fixture);
    }
    device_close(gpu);
}

/* Free gaps make a run of nearly every letter, and the budget leaves the pool too few. */
Test(batch, cigars_that_overflow_the_pool_are_traced_again)
{
    device *gpu = open_gpu(300 << 10);
    random_source rng = {9};
    sample cases = sample_of(&rng, dna_scoring(MODE_GLOBAL, 1, 3, 0, 0));
    cases.alphabet = "ACGT";
    for (size_t at = 0; at < 320; at++) {
        add_random(&cases, &cases.queries, 64);
        add_random(&cases, &cases.targets, 64);
        add_pair(&cases, at, at);
    }
    gpu_fixture fixture;
    fixture_open(&fixture, gpu, &cases);
    size_t runs = 0;
    for (size_t at = 0; at < cases.pair_count; at++)
        runs += fixture_expected(&fixture, at, at).cigar_length;
    cr_assert_gt(runs * sizeof(adiag_run), device_available(gpu) / 4,
                 "the pool would hold %zu runs", runs);
    check_each_task(&fixture);
    fixture_close(&fixture);
    device_close(gpu);
}
