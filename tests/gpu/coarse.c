/* The coarse fill of the batch and the search: its bound, and the answers when it rules pairs
 * out. */
#include "core/scoring.h"
#include "gpu/batch.h"
#include "gpu/fixture.h"
#include "gpu/search.h"

#include <string.h>

static int32_t right_score(const gpu_fixture *fixture, size_t query, size_t target)
{
    return (int32_t)lround(fixture_expected(fixture, query, target).score *
                           fixture->cases->scoring->scale);
}

Test(coarse, no_bound_is_below_the_score)
{
    device *gpu = open_gpu(0);
    random_source rng = {273};
    size_t above = 0;
    for (size_t turn = 0; turn < 18 * (size_t)test_scale(); turn++) {
        sample cases = coarse_sample_of(&rng, turn);
        const size_t m = random_between(&rng, 1, turn % 6 ? 130 : 600);
        for (size_t at = 0; at < 24; at++) {
            char *query = add_random(&cases, &cases.queries, m);
            if (at % 2)
                add_bridged(&cases, query, m, random_between(&rng, 1, 130));
            else
                add_related(&cases, &cases.targets, (adiag_sequence){query, m}, at,
                            random_between(&rng, 1, 130));
            add_pair(&cases, at, at);
        }
        gpu_fixture fixture;
        fixture_open(&fixture, gpu, &cases);
        const align_request wanted = fixture_request(&fixture, TASK_SCORE);
        MUST_ON_GPU(align_aside(&fixture.call, true, &wanted));
        for (size_t at = 0; at < wanted.count; at++) {
            const int32_t score = right_score(&fixture, at, at);
            cr_assert_geq(wanted.paths[at].score, score, "turn %zu, pair %zu", turn, at);
            above += wanted.paths[at].score > score;
        }
        fixture_close(&fixture);
    }
    cr_expect_gt(above, 0, "the fill was exact");
    device_close(gpu);
}

/* Each query has one target that just reaches its least score, among unrelated ones, of which the
 * second is too long for the kernels. */
static double check_ranking(device *gpu, sample *cases, size_t queries, bool prune)
{
    enum { TARGETS = 120 };
    while (cases->targets.count < TARGETS - queries)
        add_random(cases, &cases->targets,
                   cases->targets.count == 1 ? 300 : random_between(cases->rng, 10, 50));
    for (size_t query = 0; query < queries; query++) {
        const size_t m = random_between(cases->rng, 60, 128);
        add_bridged(cases, add_random(cases, &cases->queries, m), m, 2 * (m / 3) + 12);
    }
    gpu_fixture fixture;
    fixture_open(&fixture, gpu, cases);
    fixture.call.fewest_coarse_cells = 0;
    fixture.coded.job.prune = prune;
    int32_t *least = scratch(cases, queries, sizeof *least);
    for (size_t query = 0; query < queries; query++)
        least[query] = right_score(&fixture, query, TARGETS - queries + query);
    hit *hits = scratch(cases, queries * TARGETS, sizeof *hits);
    ranking wanted = {
        fixture.coded.queries, queries, fixture.coded.targets, TARGETS, TARGETS, hits, least};
    MUST_ON_GPU(rank_targets(&fixture.call, &wanted));
    uint64_t cells = 0;
    for (size_t at = 0; at < queries * TARGETS; at++) {
        const size_t query = at / TARGETS, target = at % TARGETS;
        const int32_t score = right_score(&fixture, query, target);
        cr_assert(score < least[query] ? hits[at].score < least[query] : hits[at].score == score,
                  "query %zu, target %zu: %d for %d", query, target, hits[at].score, score);
        cells += cases->queries.items[query].length * cases->targets.items[target].length;
    }
    cr_assert_eq(fixture.coded.monitor.done, cells);
    wanted.keep = 1;
    wanted.hits = scratch(cases, queries, sizeof *hits);
    const double share = fixture.call.ruled_out_cells / (double)cells;
    MUST_ON_GPU(rank_targets(&fixture.call, &wanted));
    for (size_t query = 0; query < queries; query++) {
        const hit *best = &hits[query * TARGETS];
        for (const hit *next = best; next < hits + (query + 1) * TARGETS; next++)
            best = next->score > best->score ? next : best;
        cr_assert(wanted.hits[query].target == best->target &&
                  wanted.hits[query].score == best->score);
    }
    fixture_close(&fixture);
    return share;
}

Test(coarse, ranks_are_exact_from_the_least_score_up)
{
    device *gpu = open_gpu(0);
    random_source rng = {274};
    size_t sieved[2] = {0};
    for (size_t turn = 0; turn < 10 * (size_t)test_scale(); turn++) {
        sample cases = coarse_sample_of(&rng, turn);
        const double share = check_ranking(gpu, &cases, turn % 2 ? 1 : 8, turn != 6);
        cr_assert(turn != 6 || share == 0);
        sieved[turn % 2] += share > 0.5;
    }
    cr_expect(sieved[0] > 1 && sieved[1] > 1, "%zu and %zu", sieved[0], sieved[1]);
    device_close(gpu);
}

/* The second pair's bound wraps around 16 bits. With a least score of 2, all pairs pass. */
Test(coarse, pairs_that_reach_their_least_scores_are_aligned_again)
{
    device *gpu = open_gpu(0);
    random_source rng = {275};
    for (int turn = 0; turn < 3; turn++) {
        sample cases = sample_of(&rng, dna_scoring(MODE_LOCAL, 100, 120, 11, 2));
        cases.alphabet = "ACGT";
        for (size_t at = 0; at < 300; at++) {
            memset(add_random(&cases, &cases.queries, at == 1 ? 330 : 50), 'A', at == 1 ? 330 : 20);
            memset(add_random(&cases, &cases.targets, at == 1 ? 330 : 30), 'A', at == 1 ? 330 : 0);
            add_pair(&cases, at, at);
        }
        gpu_fixture fixture;
        fixture_open(&fixture, gpu, &cases);
        fixture.call.fewest_coarse_cells = 0;
        align_request wanted = fixture_request(&fixture, turn ? TASK_END_CELL : TASK_SCORE);
        pair_facts *known = scratch(&cases, wanted.count, sizeof *known);
        for (size_t at = 0; at < wanted.count; at++)
            known[at] = (pair_facts){.least_score = turn == 2 ? 2 : 33000};
        known[9].least_score = ANY_SCORE;
        wanted.known = known;
        MUST_ON_GPU(sieve_any_pairs(&fixture.call, &wanted));
        cr_expect_eq(fixture.call.ruled_out_cells, turn == 2 ? 0 : 298 * 50 * 30);
        for (size_t at = 0; at < wanted.count; at++) {
            const adiag_alignment right = fixture_expected(&fixture, at, at);
            const path *found = &wanted.paths[at];
            cr_assert(right.score < known[at].least_score
                          ? found->score < known[at].least_score
                          : found->score == right.score &&
                                (!turn || (size_t)found->target_end == right.target_end),
                      "pair %zu", at);
        }
        fixture_close(&fixture);
    }
    device_close(gpu);
}
