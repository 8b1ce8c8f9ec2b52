/* Ranking as a full card does it: by the search kernel, or for one query by the batch kernel. */
#include "gpu/search.h"
#include "gpu/fixture.h"

#include <string.h>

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
                            scratch(cases, cases->queries.count * keep, sizeof(hit)),
                            NULL};
    MUST_ON_GPU(rank_targets(&fixture.call, &wanted));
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
    for (size_t turn = 0; turn < 2 * COUNT_OF(keeps) * (size_t)test_scale(); turn++) {
        const size_t mode = turn / 3 % 2 ? MODE_GLOBAL : MODE_LOCAL;
        adiag_scoring_options protein = ADIAG_SCORING_OPTIONS_INIT;
        protein.alphabet = ADIAG_ALPHABET_PROTEIN;
        sample cases = sample_of(&rng, turn % 2 ? dna_scoring(mode, 1, 1, 0, 1)
                                                : scoring_in_mode(protein, mode));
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
    for (int global = 0; global < 2; global++) {
        sample cases = sample_of(&rng, global ? dna_scoring(MODE_GLOBAL, 80, 127, 5, 41)
                                              : dna_scoring(MODE_LOCAL, 120, 3, 5, 2));
        memset(add_random(&cases, &cases.queries, 500), 'A', 500);
        memset(add_random(&cases, &cases.queries, 500), 'C', 500);
        for (size_t length = 240; length < 290; length++)
            memset(add_random(&cases, &cases.targets, length), 'A', length);
        check_ranking(gpu, &cases, 30);
    }
    device_close(gpu);
}

/* One target is too long for its turn, and the last turn has enough to fill the selection's list.
 */
Test(search, one_query_in_any_mode)
{
    const size_t modes[] = {MODE_LOCAL, MODE_GLOBAL, 12, MODE_LOCAL};
    device *gpu = open_gpu(0);
    random_source rng = {20};
    for (size_t turn = 0; turn < COUNT_OF(modes); turn++) {
        const bool many = turn + 1 == COUNT_OF(modes);
        sample cases = sample_of(&rng, dna_scoring(modes[turn], 2, 3, 5, 2));
        add_random(&cases, &cases.queries, many ? 9 : random_between(&rng, 200, 300));
        for (size_t at = 0; at < (many ? 16411 : 301); at++)
            add_random(&cases, &cases.targets,
                       at == 50 ? 900 : random_between(&rng, 1, many ? 8 : 70));
        check_ranking(gpu, &cases, turn == 1 ? cases.targets.count : 10);
    }
    device_close(gpu);
}

Test(search, held_targets_take_their_share_of_the_budget_until_they_are_freed)
{
    const size_t budget = 1 << 20;
    device *gpu = open_gpu(budget);
    const uint8_t codes[1] = {0};
    const span target = {0, 1};
    const job work = {.codes = codes, .code_count = 1};
    gpu_targets *held = NULL, *refused = NULL;
    MUST(hold_targets(gpu, &work, &target, 1, budget / 5, &held, &error));
    MUST(hold_targets(gpu, &work, &target, 1, budget / 5, &refused, &error));
    cr_assert(held && !refused);
    cr_expect_lt(device_available(gpu), budget - budget / 5);
    free_held_targets(gpu, held);
    cr_expect_eq(device_available(gpu), budget);
    cr_expect_gt(device_peak(gpu), budget / 5);
    device_close(gpu);
}
