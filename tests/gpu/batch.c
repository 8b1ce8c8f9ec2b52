/* The batch and search kernels as a full card runs them. */
#include "gpu/batch.h"

#include "gpu/batch_plan.h"
#include "gpu/fixture.h"
#include "gpu/rank.h"

#include <string.h>

static void check_each_task(gpu_fixture *fixture)
{
    for (engine_task task = TASK_SCORE; task <= TASK_PATH; task++) {
        const align_request wanted = fixture_request(fixture, task);
        MUST(align_any_pairs(&fixture->call, &wanted, &error));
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
        const batch_request request = {fixture.coded.job.scheme, 4, fixture.call.model, true,
                                       SIZE_MAX};
        batch_plan plan;
        MUST(plan_batch(&request, fixture.pairs, cases.pair_count, &cases.memory, &plan, &error));
        groups_seen |= (unsigned)plan.tasks->group;
        rows_seen |= 1ULL << plan.launches->rows;
        check_each_task(&fixture);
        fixture_close(&fixture);
    }
    cr_expect_eq(groups_seen, 8 | 16 | 32);
    cr_expect_eq(__builtin_popcountll(rows_seen), BATCH_VARIANTS, "%llx",
                 (unsigned long long)rows_seen);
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

/* The hits are in target order, and no target left out beats one of them. */
static void check_hits(const gpu_fixture *fixture, size_t query, const hit *hits, size_t keep)
{
    hit weakest = {INT32_MAX, 0};
    for (size_t at = 0; at < keep; at++)
        weakest = hits[at].score <= weakest.score ? hits[at] : weakest;
    size_t next = 0;
    for (uint32_t target = 0; target < fixture->cases->targets.count; target++) {
        const int32_t score = (int32_t)fixture_expected(fixture, query, target).score;
        if (next < keep && hits[next].target == target)
            cr_assert_eq(hits[next++].score, score, "query %zu, target %u", query, target);
        else
            cr_assert(score < weakest.score || (score == weakest.score && target > weakest.target));
    }
    cr_assert_eq(next, keep);
}

static void check_ranking(device *gpu, sample *cases, size_t keep)
{
    gpu_fixture fixture;
    fixture_open(&fixture, gpu, cases);
    const ranking wanted = {fixture.coded.queries,
                            cases->queries.count,
                            fixture.coded.targets,
                            cases->targets.count,
                            keep,
                            scratch(cases, cases->queries.count * keep, sizeof(hit))};
    MUST(rank_targets(&fixture.call, &wanted, &error));
    for (size_t query = 0; query < wanted.query_count; query++)
        check_hits(&fixture, query, wanted.hits + query * keep, keep);
    fixture_close(&fixture);
}

Test(search, stacked_queries_keep_to_themselves)
{
    enum { TARGETS = 117 };
    const size_t keeps[] = {1, 10, TARGETS};
    device *gpu = open_gpu(0);
    random_source rng = {10};
    for (size_t turn = 0; turn < COUNT_OF(keeps) * (size_t)test_scale(); turn++) {
        adiag_scoring_options protein = ADIAG_SCORING_OPTIONS_INIT;
        protein.alphabet = ADIAG_ALPHABET_PROTEIN;
        sample cases = sample_of(&rng, turn % 2 ? dna_scoring(MODE_LOCAL, 1, 1, 0, 1)
                                                : scoring_in_mode(protein, MODE_LOCAL));
        const size_t lengths[] = {1, 31, 32, 33, 255, 256, 257, 600, 500};
        for (size_t at = 0; at < (turn % 3 == 1 ? 4 : 1) * COUNT_OF(lengths); at++)
            add_random(&cases, &cases.queries, lengths[at % COUNT_OF(lengths)]);
        for (size_t at = 0; at < TARGETS; at++)
            add_related(&cases, &cases.targets, cases.queries.items[at % COUNT_OF(lengths)], 20,
                        at == 50 ? 700 : random_between(&rng, 1, 70));
        check_ranking(gpu, &cases, keeps[turn % COUNT_OF(keeps)]);
    }
    device_close(gpu);
}

Test(search, a_target_that_could_overflow_is_aligned_apart)
{
    device *gpu = open_gpu(0);
    random_source rng = {11};
    sample cases = sample_of(&rng, dna_scoring(MODE_LOCAL, 120, 3, 5, 2));
    memset(add_random(&cases, &cases.queries, 500), 'A', 500);
    add_random(&cases, &cases.queries, 500);
    for (size_t length = 240; length < 290; length++)
        memset(add_random(&cases, &cases.targets, length), 'A', length);
    check_ranking(gpu, &cases, 30);
    device_close(gpu);
}
